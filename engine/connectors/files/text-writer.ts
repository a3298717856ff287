import { appendFileSync, createReadStream, createWriteStream, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { characterLost, iconv, isUtf8Name } from '../../algebra/encodings';
import { Failure } from '../../algebra/failure';
import type { Format } from '../../algebra/storage';
import { text } from '../../sql/duckdb/basics';
import { stopIfCancelled } from '../duckdb/connection';
import type { Workbench } from '../duckdb/workbench';
import type { FileWriter, Transcription } from './connector';
import { END_MARK } from './decode';
import { countLineEnds } from './lines';
import type { PendingFile } from './pending-file';

/** A text that SQL writes, a line for each row. */
export interface Lines {
  /** What stands before the rows and after them, with its line ends. */
  readonly head: string;
  readonly tail?: string;
  /** What ends each row but the last, before its line end. */
  readonly comma?: string;
  /** The SQL for a row's line, from the names of its columns. With `fields`, it is one value for each. */
  values(names: readonly string[]): string[];
  readonly fields?: Pick<Format, 'delimiter' | 'nullText'>;
  transcribe?(path: string, head: string): Transcription;
}

/** Writes lines in the format's encoding, or adds them to the file. */
export async function textWriter(
  format: Format,
  lines: Lines,
  file: PendingFile,
  bench: Workbench,
): Promise<FileWriter> {
  file.isAddition = file.keptBytes > 0;
  const { encoding, lead } = file.isAddition
    ? await continuation(file, format)
    : { encoding: format.encoding, lead: '' };
  const isUtf8 = isUtf8Name(encoding);
  const head = file.isAddition ? lead : `${isUtf8 && format.byteOrderMark ? '\uFEFF' : ''}${lines.head}`;
  const copy = isUtf8 && format.lineEnd ? file.draft : file.temporary();
  const { delimiter = ',', nullText = '' } = lines.fields ?? {};
  const end = format.lineEnd || '\n';
  // DuckDB would also quote a value that holds '#', so any quoting is done in the query.
  const options = [
    `FORMAT csv, QUOTE '', ESCAPE '', HEADER false, COMPRESSION none, USE_TMP_FILE false`,
    `DELIMITER ${text(delimiter)}, NULLSTR ${text(nullText)}, NEW_LINE ${text((lines.comma ?? '') + end)}`,
    ...(head ? [`PREFIX ${text(head)}, SUFFIX ${text(end)}`] : []),
  ];
  return {
    transcribe: lines.transcribe?.bind(lines, copy, head),
    statement: (rows, names) =>
      `COPY (SELECT ${lines.values(names).join(', ')} FROM ${rows}) TO ${text(copy)} (${options.join(', ')})`,
    earlierRows: 0,
    async finish(rows) {
      if (rows === 0) writeFileSync(copy, head);
      appendFileSync(copy, lines.tail ?? '');
      if (copy === file.draft) return;
      const encode = (pieces: AsyncIterable<string>): AsyncIterable<Buffer> =>
        encoded(pieces, file, { ...format, encoding }, bench);
      await pipeline(createReadStream(copy, 'utf8'), encode, createWriteStream(file.draft));
    },
  };
}

/** How to go on with a file: in which byte order, and whether its last line has to be ended first. */
async function continuation(file: PendingFile, format: Format): Promise<{ encoding: string; lead: string }> {
  const bytesAt = (start: number): Promise<Buffer> => buffer(createReadStream(file.path, { start, end: start + 3 }));
  const isBigEndian = /^utf-?16$/i.test(format.encoding) && (await bytesAt(0))[0] === 0xfe;
  const encoding = isBigEndian ? 'utf-16be' : format.encoding;
  const tail = (await bytesAt(Math.max(0, file.keptBytes - 4))).toString('hex');
  const endsIn = (end: string): boolean =>
    tail.endsWith(iconv.encode(end, encoding, { addBOM: false }).toString('hex'));
  if (format.lineEnd && endsIn(END_MARK))
    throw new Failure(
      'file_format',
      `${file.name} ends in Ctrl-Z, after which programs stop reading. Remove that to add rows.`,
    );
  return { encoding, lead: ['\n', '\r'].some(endsIn) ? '' : format.lineEnd };
}

async function* encoded(
  pieces: AsyncIterable<string>,
  file: PendingFile,
  { encoding, lineEnd }: Format,
  bench: Workbench,
): AsyncGenerator<Buffer> {
  const encoder = iconv.getEncoder(encoding, file.isAddition ? { addBOM: false } : {});
  let line = 1;
  for await (const piece of pieces) {
    stopIfCancelled(bench.options);
    if (characterLost(piece, encoding)) {
      const lost = piece.split(/\r\n?|\n/).map((each) => characterLost(each, encoding));
      throw lacking(`Line ${line + lost.findIndex(Boolean)} for ${file.name}`, lost.find(Boolean), encoding);
    }
    line += countLineEnds(piece);
    yield encoder.write(lineEnd ? piece : piece.replaceAll('\n', ''));
  }
  yield encoder.end() ?? Buffer.alloc(0);
}

function lacking(what: string, character: string | undefined, encoding: string): Failure {
  return new Failure(
    'file_format',
    `${what} has ${character}, which ${encoding} lacks. Choose another 'encoding', such as utf-8.`,
  );
}
