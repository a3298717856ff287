import type { Format } from '../algebra/storage';
import { delimited } from './delimited';
import type { FileConnector } from './files/connector';
import { parquet } from './parquet';

export const FILE_CONNECTORS: Readonly<Record<Format['type'], FileConnector>> = { delimited, parquet };
