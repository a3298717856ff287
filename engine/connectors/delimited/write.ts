import iconv from 'iconv-lite';
import { createReadStream, createWriteStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Column } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import type { Format } from '../../algebra/storage';
import { isNumber, VARCHAR, type Type } from '../../algebra/types';
import { identifier } from '../../sql/dialect';
import { cast, raise, share, shown, text } from '../../sql/duckdb/basics';
import { writeText } from '../../sql/duckdb/write-text';
import { stopIfCancelled } from '../duckdb/connection';
import type { Workbench } from '../duckdb/workbench';
import type { FileWriter } from '../files/connector';
import type { PendingFile } from '../files/pending-file';
import { isUtf8Name } from './decode';
import { trimmedSql } from './fields';
import { FileReader } from './file-reader';
import { quotedIfNeeded } from './quoting';
import { countLineEnds } from './records';
import { canTranscribe, Transcriber } from './transcribe';

export async function writer(
  format: Format,
  columns: readonly Column[],
  file: PendingFile,
  bench: Workbench,
): Promise<FileWriter> {
  file.isAddition = file.keptBytes > 0;
  const { encoding, lead } = file.isAddition
    ? await continuation(file, format, columns)
    : { encoding: format.encoding, lead: '' };
  const copy = isUtf8Name(encoding) && lead === '' ? file.draft : file.temporary();
  const hasHeader = format.header && !file.isAddition;
  // DuckDB would also quote a value that holds '#', so the quoting is done in the query.
  const options = [
    `FORMAT csv, QUOTE '', ESCAPE '', NEW_LINE '\\n', COMPRESSION none, USE_TMP_FILE false`,
    `DELIMITER ${text(format.delimiter)}, NULLSTR ${text(format.nullText)}, HEADER ${hasHeader}`,
  ];
  const types = columns.map(({ type }) => type);
  const header = hasHeader ? `${columns.map(({ name }) => headerField(name, format)).join(format.delimiter)}\n` : '';
  return {
    transcribe: canTranscribe(types, format) ? () => new Transcriber(copy, header, types, format) : undefined,
    statement(rows, names) {
      const values = columns.map(
        (column, at) =>
          `${written(names[at] ?? '', column, format)} AS ${identifier(headerField(column.name, format))}`,
      );
      return `COPY (SELECT ${values.join(', ')} FROM ${rows}) TO ${text(copy)} (${options.join(', ')})`;
    },
    earlierRows: 0,
    async finish() {
      if (copy !== file.draft) {
        await pipeline(
          createReadStream(copy, 'utf8'),
          (pieces) => encoded(pieces, file, encoding, lead, bench),
          createWriteStream(file.draft),
        );
      }
    },
  };
}

function headerField(name: string, format: Format): string {
  return format.quote ? quotedIfNeeded(name, { ...format, nullText: '' }) : name;
}

/** The SQL of `quotedIfNeeded`. */
function written(name: string, { name: column, type }: Column, format: Format): string {
  const { delimiter, quote, nullText, spelling } = format;
  const asText = writeText(name, type, spelling);
  // COPY casts faster than the query does.
  if (neverNeedsQuotes(type, format)) return asText === cast(name, VARCHAR) ? name : asText;
  return share([asText], (value) => {
    // Four searches take a third of the time of one regular expression.
    const special = [delimiter, quote, '\n', '\r']
      .filter(Boolean)
      .map((character) => `contains(${value}, ${text(character)})`)
      .join(' OR ');
    if (!quote) {
      const problem = raise`${text(column)} holds ${shown(value)}, which cannot be written without a quote. Set 'quote' in the format.`;
      return `CASE WHEN ${special} OR ${value} = ${text(nullText)} AND ${value} <> '' THEN ${problem} ELSE ${value} END`;
    }
    const blank = `(${value} < '!' AND ${trimmedSql(value)} = '')`;
    const byteOrderMark = `(${value} >= chr(65279) AND ${value} < chr(65280))`;
    const needsQuotes = `${special} OR ${blank} OR ${byteOrderMark}${nullText ? ` OR ${value} = ${text(nullText)}` : ''}`;
    return `CASE WHEN ${needsQuotes} THEN concat(${text(quote)}, replace(${value}, ${text(quote)}, ${text(quote + quote)}), ${text(quote)}) ELSE ${value} END`;
  });
}

function neverNeedsQuotes(type: Type, { delimiter, quote, nullText, spelling }: Format): boolean {
  if (type.kind === 'varchar' || type.kind === 'blob' || nullText !== '' || /[\w .:+-]/.test(delimiter + quote))
    return false;
  const spelt = isNumber(type)
    ? [spelling.decimal, spelling.thousands]
    : [spelling.date?.text, spelling.time?.text, spelling.datetime?.text];
  return !spelt.some((piece) => piece && [delimiter, quote].some((special) => special && piece.includes(special)));
}

/** How to go on with a file: in which byte order, and whether its last line has to be ended first. */
async function continuation(
  file: PendingFile,
  format: Format,
  columns: readonly Column[],
): Promise<{ encoding: string; lead: string }> {
  const declared = { ...format, columns: columns.map((column) => ({ ...column, nullable: true })) };
  const { delimiter, width, positions } = await FileReader.use(file, declared, (reader) => reader.layout());
  if (delimiter !== format.delimiter || width !== columns.length || positions.some((position, at) => position !== at)) {
    const header = columns.map(({ name }) => name).join(format.delimiter);
    throw new Failure('file_format', `Rows cannot be added to ${file.name}, because its header is not ${header}.`);
  }
  const bytesAt = (start: number): Promise<Buffer> => buffer(createReadStream(file.path, { start, end: start + 3 }));
  const isBigEndian = /^utf-?16$/i.test(format.encoding) && (await bytesAt(0))[0] === 0xfe;
  const encoding = isBigEndian ? 'utf-16be' : format.encoding;
  const tail = (await bytesAt(Math.max(0, file.keptBytes - 4))).toString('hex');
  const isEnded = ['\n', '\r'].some((end) =>
    tail.endsWith(iconv.encode(end, encoding, { addBOM: false }).toString('hex')),
  );
  return { encoding, lead: isEnded ? '' : '\n' };
}

/** The encoder writes '?' for what it cannot encode, so each piece is decoded again and compared. */
async function* encoded(
  pieces: AsyncIterable<string>,
  file: PendingFile,
  encoding: string,
  lead: string,
  bench: Workbench,
): AsyncGenerator<Buffer> {
  const encoder = iconv.getEncoder(encoding, file.isAddition ? { addBOM: false } : {});
  const survives = (value: string): boolean =>
    iconv.decode(iconv.encode(`a${value}`, encoding), encoding) === `a${value}`;
  let line = 1;
  yield encoder.write(lead);
  for await (const piece of pieces) {
    stopIfCancelled(bench.options);
    const lost = survives(piece) ? undefined : Array.from(piece).find((character) => !survives(character));
    if (lost !== undefined) {
      line += countLineEnds(piece.slice(0, piece.indexOf(lost)));
      throw new Failure(
        'file_format',
        `Line ${line} for ${file.name} has '${lost}', which ${encoding} lacks. Choose another 'encoding', such as utf-8.`,
      );
    }
    line += countLineEnds(piece);
    yield encoder.write(piece);
  }
  yield encoder.end() ?? Buffer.alloc(0);
}
