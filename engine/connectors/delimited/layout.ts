import type { Format } from '../../algebra/storage';
import { findHeader, HEADER_WITHIN_LINES, type Candidate } from '../files/header';
import { afterLineEnd, firstLines } from '../files/lines';
import type { TextReader } from '../files/text-reader';
import { isBlank, recordAt, type Syntax } from './records';

/** How one file holds the format's columns. */
export interface Layout extends Syntax {
  /** How many fields a row has. */
  readonly width: number;
  /** For each column of the format, which field it is. */
  readonly positions: readonly number[];
  /** Whether any line stands above the header. */
  readonly hasTitle: boolean;
}

export const USUAL_DELIMITERS = [',', ';', '\t', '|'];

/** Reads up to the first row. The header is split by the declared delimiter or by a usual one. */
export async function readLayout(reader: TextReader): Promise<Layout> {
  const { format, file } = reader;
  const { quote, escape, comment, columns } = format;
  const [text, top] = [await reader.top(), reader.line];
  if (!format.header) {
    const positions = columns.map((_, at) => at);
    return { delimiter: format.delimiter, quote, escape, comment, width: columns.length, positions, hasTitle: false };
  }
  const { delimiter, names, positions, line, end } = findHeader(candidates(text, top, format), format, file);
  reader.advance(afterLineEnd(text, end));
  return { delimiter, quote, escape, comment, width: names.length, positions, hasTitle: line > top };
}

/** Line by line, so that an odd quote in a title cannot hide the header. */
function* candidates(text: string, top: number, format: Format): Generator<Candidate & { readonly end: number }> {
  for (const { start, line } of firstLines(text, HEADER_WITHIN_LINES)) {
    for (const delimiter of new Set([format.delimiter, ...USUAL_DELIMITERS])) {
      const record = recordAt(text, start, { ...format, delimiter }, false);
      if (record && !isBlank(record)) yield { delimiter, names: record.fields, line: top + line, end: record.end };
    }
  }
}
