import { nameInFile } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import type { Format } from '../../algebra/storage';
import { nameKey, nearest } from '../../syntax/names';
import { afterLineEnd, endOfLine, isBlank, recordAt, type Syntax } from './records';

/** How one file holds the format's columns. */
export interface Layout extends Syntax {
  /** How many fields a row has. */
  readonly width: number;
  /** For each column of the format, which field it is. */
  readonly positions: readonly number[];
  /** Where the rows start in the text. */
  readonly start: number;
  /** Whether any line stands above the header. */
  readonly hasTitle: boolean;
}

export const HEADER_WITHIN_LINES = 100;
export const HEADER_WITHIN_CHARACTERS = 500_000;
export const USUAL_DELIMITERS = [',', ';', '\t', '|'];

interface Candidate {
  readonly delimiter: string;
  readonly names: readonly string[];
  readonly positions: readonly number[];
  readonly line: number;
  readonly start: number;
  readonly end: number;
}

/** The header is the first line that names every declared column, split by the declared delimiter or a usual one. */
export function findLayout(
  text: string,
  format: Format,
  file: { readonly name: string; readonly line: number },
): Layout {
  const { quote } = format;
  const columns = format.columns.map(nameInFile);
  if (!format.header) {
    return {
      delimiter: format.delimiter,
      quote,
      width: columns.length,
      positions: columns.map((_, at) => at),
      start: 0,
      hasTitle: false,
    };
  }
  const fail = (line: number, message: string): Failure =>
    new Failure('file_format', `${file.name}:${file.line + line}: ${message}`);
  let best: Candidate | undefined;
  for (const candidate of candidates(text, format)) {
    if (!best || found(candidate) > found(best)) best = candidate;
    if (found(best) === columns.length) break;
  }
  if (!best) throw fail(0, `The file is empty, so it lacks the header with '${columns[0]}'.`);
  const { delimiter, names, positions, line, end } = best;
  if (found(best) < columns.length) throw fail(line, missingColumns(best, format));
  const keys = names.map(headerKey);
  const twice = columns.find((name, at) => keys.lastIndexOf(headerKey(name)) !== positions[at]);
  if (twice !== undefined)
    throw fail(line, `The header has '${twice}' twice. Rename one, or use \`header: false\` with \`skip_rows\`.`);
  const above = [...candidates(text.slice(0, best.start), format)].find((each) => looksLikeRow(each, best));
  if (above) {
    const advice = `If all above it is a title, set \`skip_rows: ${file.line + line - 1}\`.`;
    throw fail(
      above.line,
      `This looks like a row, but the header with all columns is on line ${file.line + line}. ${advice}`,
    );
  }
  return { delimiter, quote, width: names.length, positions, start: afterLineEnd(text, end), hasTitle: line > 0 };
}

/** Line by line, so that an odd quote in a title cannot hide the header. */
function* candidates(text: string, { columns, delimiter: declared, quote }: Format): Generator<Candidate> {
  const wanted = columns.map(nameInFile).map(headerKey);
  for (
    let at = 0, line = 0;
    at < text.length && line < HEADER_WITHIN_LINES;
    at = afterLineEnd(text, endOfLine(text, at)), line++
  ) {
    for (const delimiter of new Set([declared, ...USUAL_DELIMITERS])) {
      const record = recordAt(text, at, { delimiter, quote }, false);
      if (!record || isBlank(record)) continue;
      const keys = record.fields.map(headerKey);
      yield {
        delimiter,
        names: record.fields,
        positions: wanted.map((key) => keys.indexOf(key)),
        line,
        start: at,
        end: record.end,
      };
    }
  }
}

/** A title fills few of the header's fields. Passing over a line that fills most of them might lose data. */
function looksLikeRow({ delimiter, names }: Candidate, header: Candidate): boolean {
  const filled = names.filter((name) => name.trim() !== '').length;
  return (
    delimiter === header.delimiter && names.length === header.names.length && filled > Math.max(1, names.length / 2)
  );
}

function headerKey(name: string): string {
  return nameKey(name.trim().normalize());
}

function found({ positions }: Candidate): number {
  return positions.filter((position) => position >= 0).length;
}

function missingColumns(header: Candidate, { columns }: Format): string {
  const others = header.names.filter((_, at) => !header.positions.includes(at)).map((name) => name.trim());
  const missing = columns
    .filter((_, at) => header.positions[at] === -1)
    .map(nameInFile)
    .map((name) => {
      const near = nearest(name, others);
      return near === undefined ? `'${name}'` : `'${name}' (is it '${near}'?)`;
    });
  const shown = header.names.join(header.delimiter).slice(0, 200);
  const advice = found(header) === 0 ? ' If the file has no header, set `header: false`.' : '';
  return `The header lacks the column${missing.length > 1 ? 's' : ''} ${missing.join(', ')}. It reads: ${shown}.${advice}`;
}
