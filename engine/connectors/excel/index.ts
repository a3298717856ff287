import type { FileConnector } from '../files/connector';
import { parsedBy } from '../files/parsed-rows';
import { parseSheet } from './read';
import { writer } from './write';

export const connector: FileConnector = { ...parsedBy(parseSheet), write: writer };
