import type { FileConnector } from '../files/connector';
import { readWithCare } from './read';
import { skim } from './skim';
import { writer } from './write';

export const connector: FileConnector = { skim, read: readWithCare, write: writer };
