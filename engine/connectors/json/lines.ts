import { jsonDocument } from '.';
import type { FileConnector } from '../files/connector';
import { parsedBy } from '../files/parsed-rows';
import { TextReader } from '../files/text-reader';
import { textWriter } from '../files/text-writer';
import { skim } from './skim';
import { BadJson, parseJson } from './parse';
import { JsonRows } from './values';

const careful = parsedBy((file, format, sink) => {
  const rows = new JsonRows(format);
  const visit = (written: string, line: number): void => {
    const text = sink.wantsText ? written : undefined;
    try {
      if (written.trim() !== '') sink.add(rows.rowOf(parseJson(written), line, text));
    } catch (error) {
      if (!(error instanceof BadJson)) throw error;
      const advice =
        line === 1 && /^\s*(\[|\{\s*$)/.test(written) ? '. If the file is one document, its type is json' : '';
      sink.add({ line, values: [], text, problem: error.message + advice });
    }
  };
  return TextReader.use(file, format, (reader) => reader.forEachLine(sink.wantsMore, visit), sink.onBytes);
});

/** JSON Lines. */
export const connector: FileConnector = {
  skim: async (...given) => (await skim(...given)) ?? careful.skim(...given),
  read: careful.read,
  write: (format, file, bench) =>
    textWriter(format, { ...jsonDocument(format), head: '', comma: '', tail: '' }, file, bench),
};
