import { nameInFile } from '../../algebra/column';
import type { Format } from '../../algebra/storage';
import { nameKey, nearest } from '../../syntax/names';
import type { DataFile } from './connector';
import { fault } from './faults';

export const HEADER_WITHIN_LINES = 100;
export const HEADER_WITHIN_CHARACTERS = 500_000;

/** A line that may be the header, split in one way. */
export interface Candidate {
  readonly names: readonly string[];
  readonly delimiter: string;
  readonly line: number;
}

/** For each column of the format, which field it is, or -1. */
type Found<T> = T & { readonly positions: readonly number[] };

export function positionsIn(names: readonly string[], { columns }: Format): number[] {
  const keys = names.map(headerKey);
  return columns.map((column) => keys.indexOf(headerKey(nameInFile(column))));
}

/** The first candidate that names every declared column. They come in the order of their lines. */
export function findHeader<T extends Candidate>(candidates: Iterable<T>, format: Format, file: DataFile): Found<T> {
  const columns = format.columns.map(nameInFile);
  const seen: T[] = [];
  let best: Found<T> | undefined;
  for (const candidate of candidates) {
    const own = { ...candidate, positions: positionsIn(candidate.names, format) };
    if (!best || found(own) > found(best)) best = own;
    if (found(best) === columns.length) break;
    seen.push(candidate);
  }
  if (!best) throw fault(file, format.skipRows + 1, `The file is empty, so it lacks the header with '${columns[0]}'.`);
  const header = best;
  const { names, positions, line } = header;
  if (found(header) < columns.length) throw fault(file, line, missingColumns(header, format));
  const keys = names.map(headerKey);
  const twice = columns.find((name, at) => keys.lastIndexOf(headerKey(name)) !== positions[at]);
  if (twice !== undefined)
    throw fault(
      file,
      line,
      `The header has '${twice}' twice. Rename one, or use \`header: false\` with \`skip_rows\`.`,
    );
  const above = seen.find((each) => each.line < line && looksLikeRow(each, header));
  if (above) throw fault(file, above.line, rowAboveHeader(line));
  return header;
}

export function rowAboveHeader(line: number): string {
  return `This looks like a row, but the header with all columns is on line ${line}. If all above it is a title, set \`skip_rows: ${line - 1}\`.`;
}

/** A title fills few of the header's fields. Passing over a line that fills most of them might lose data. */
function looksLikeRow({ delimiter, names }: Candidate, header: Candidate): boolean {
  const filled = names.filter((name) => name.trim() !== '').length;
  return (
    delimiter === header.delimiter && names.length === header.names.length && filled > Math.max(1, names.length / 2)
  );
}

export function headerKey(name: string): string {
  return nameKey(onOneLine(name).normalize());
}

/** A header may be wrapped to fit its cell. */
export function onOneLine(name: string): string {
  if (!name.includes('\n')) return name.trim();
  return name
    .split('\n')
    .flatMap((line) => line.trim() || [])
    .join(' ');
}

function found({ positions }: Found<Candidate>): number {
  return positions.filter((position) => position >= 0).length;
}

function missingColumns(header: Found<Candidate>, { columns }: Format): string {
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
