import type { Format } from '../../algebra/storage';
import { BY_HEADER } from '../../sql/duckdb/nested';
import { jsonObject } from '../../sql/duckdb/write-json';
import type { FileConnector } from '../files/connector';
import { parsedBy } from '../files/parsed-rows';
import { TextReader } from '../files/text-reader';
import { textWriter, type Lines } from '../files/text-writer';
import { JsonRows } from './values';
import { walkJson, type JsonVisitor } from './walk';

export const connector: FileConnector = {
  ...parsedBy((file, format, sink) => {
    const rows = new JsonRows(format);
    const visit: JsonVisitor = (value, line, text) =>
      sink.add(rows.rowOf(value, line, sink.wantsText ? text : undefined));
    return TextReader.use(file, format, (reader) => walkJson(reader, sink.wantsMore, visit), sink.onBytes);
  }),
  write: (format, file, bench) => textWriter(format, jsonDocument(format), file, bench),
};

export function jsonDocument({ path, columns, lineEnd }: Format): Lines {
  return {
    head: `${path.map((key) => `{${JSON.stringify(key)}:`).join('')}[${lineEnd}`,
    comma: ',',
    tail: `]${'}'.repeat(path.length)}${lineEnd}`,
    values: (names) => [jsonObject(names, columns, { keyOf: BY_HEADER, isSpelt: true })],
  };
}
