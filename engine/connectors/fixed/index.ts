import type { FileConnector } from '../files/connector';
import { parsedBy } from '../files/parsed-rows';
import { parseFixed } from './read';
import { skim } from './skim';
import { writer } from './write';

const careful = parsedBy(parseFixed);

export const connector: FileConnector = {
  skim: async (...given) => (await skim(...given)) ?? careful.skim(...given),
  read: careful.read,
  write: writer,
};
