import { createReadStream } from 'node:fs';
import { iconv, isEbcdic, isUtf8Name } from '../../algebra/encodings';
import type { Format } from '../../algebra/storage';
import type { DataFile } from '../files/connector';
import { CUT_OFF, fault, SHORT_LAST_LINE } from '../files/faults';
import type { RowSink } from '../files/parsed-rows';

export const MOST_DESCRIBED_BYTES = 32_760;

/** Reads a record. If it is not `isWhole`, the bytes go on after it, and its own `length` says where the next starts. */
export type RecordVisitor = (
  bytes: Buffer,
  number: number,
  isWhole: boolean,
) => { length: number; accept(): void } | { refusal: string };

export function lineEndsOf({ encoding }: Format): number[] {
  return [...iconv.encode(isEbcdic(encoding) ? '\n\r\x85' : '\n\r', encoding)];
}

/** Cuts a file into records, none of which is longer than `most`. Their numbers stand for lines. */
export async function forEachRecord(
  file: DataFile,
  format: Format,
  most: number,
  sink: RowSink,
  visit: RecordVisitor,
): Promise<void> {
  const [ends, blank] = [lineEndsOf(format), iconv.encode(' ', format.encoding)];
  let [rest, number] = [Buffer.alloc(0) as Buffer, 1];
  const refused = (problem: string): Error => fault(file, number, problem);
  const cutOff = (had: number, length: number): Error =>
    refused(
      `The last record has ${had} of its ${length} bytes. If the file is whole, 'records' or a picture is wrong. ${number > 1 ? CUT_OFF : ''}`.trim(),
    );
  const whole = (bytes: Buffer, taken: number): number => {
    const record = visit(bytes, number, true);
    if ('accept' in record) record.accept();
    return taken;
  };
  // Each gives how many bytes the next record takes, or 0 if it needs more.
  const cutters: Record<Format['records'], (isLast: boolean) => number> = {
    fixed(isLast) {
      if (rest.length < most && isLast) throw cutOff(rest.length, most);
      return rest.length < most ? 0 : whole(rest.subarray(0, most), most);
    },
    rdw(isLast) {
      const length = rest.length < 4 ? 4 : rest.readUInt16BE();
      if (rest.length >= 4 && (length <= 4 || rest.readUInt16BE(2) !== 0))
        throw refused(
          `The bytes ${rest.toString('hex', 0, 4).toUpperCase()} are no record descriptor word. Have the file sent with them, or change 'records'.`,
        );
      if (rest.length < length && isLast) throw cutOff(rest.length, length);
      return rest.length < length ? 0 : whole(rest.subarray(4, length), length);
    },
    varying(isLast) {
      if (rest.length < most && !isLast) return 0;
      const record = visit(rest.subarray(0, most), number, false);
      if ('refusal' in record) throw refused(`${record.refusal}. So it is not known where the next record starts.`);
      if (record.length > rest.length) throw cutOff(rest.length, record.length);
      record.accept();
      return record.length;
    },
    lines(isLast) {
      const found = rest.findIndex((byte) => ends.includes(byte));
      const end = found < 0 ? rest.length : found;
      if (end > most + MOST_DESCRIBED_BYTES)
        throw refused(`This line is far longer than a record of ${most} bytes. Check 'records' and 'encoding'.`);
      if (end >= rest.length - 1 && !isLast) return 0;
      if (found < 0 && end < most) throw refused(`The record has ${end} bytes, not ${most}: ${SHORT_LAST_LINE}.`);
      const taken = Math.min(rest.length, end + (rest[end] === ends[1] && rest[end + 1] === ends[0] ? 2 : 1));
      const used = rest.subarray(0, end).findLastIndex((byte) => byte !== blank[0]) + 1;
      return used === 0
        ? taken
        : whole(Buffer.concat([rest.subarray(0, used), Buffer.alloc(Math.max(0, most - used), blank)]), taken);
    },
  };
  const cut = (isLast: boolean): void => {
    for (let taken; rest.length > 0 && sink.wantsMore() && (taken = cutters[format.records](isLast)) > 0; number++)
      rest = rest.subarray(taken);
  };
  for await (const piece of createReadStream(file.path, { highWaterMark: 1 << 20 }) as AsyncIterable<Buffer>) {
    sink.onBytes?.(piece.length);
    const hasMark =
      number === 1 && rest.length === 0 && isUtf8Name(format.encoding) && piece.toString('utf8', 0, 3) === '\uFEFF';
    rest = Buffer.concat([rest, piece.subarray(hasMark ? 3 : 0)]);
    cut(false);
    if (!sink.wantsMore()) return;
  }
  cut(true);
}
