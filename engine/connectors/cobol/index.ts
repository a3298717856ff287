import { iconv } from '../../algebra/encodings';
import { meaningsIn } from '../../algebra/record-names';
import { widthOfAll } from '../../algebra/record-size';
import type { Format } from '../../algebra/storage';
import { builtWriter, Unwritable } from '../files/built-rows';
import type { FileConnector } from '../files/connector';
import { parsedBy, type Parser } from '../files/parsed-rows';
import type { Texts } from '../files/texts';
import { EarlierValues } from './earlier-values';
import { FieldCodec } from './fields';
import { forEachRecord, lineEndsOf, MOST_DESCRIBED_BYTES } from './framing';
import { RecordReader } from './read';
import { RecordWriter } from './write';

const parseCobol: Parser = (file, format, sink) => {
  const [codec, most] = [new FieldCodec(format.encoding), lengthOf(format)];
  const meanings = meaningsIn(format.columns);
  return forEachRecord(file, format, most, sink, (bytes, line, isWhole) => {
    const reader = new RecordReader(bytes, codec, new EarlierValues(meanings));
    const { values, end: length } = reader.group(format.columns, 0, most);
    const { problems } = reader;
    // A record may end after its last value, or have the full length.
    const isMisfit = isWhole && !reader.isLost && (bytes.length < reader.reached || bytes.length > most);
    if (isMisfit) problems.splice(0, Infinity, `the record has ${bytes.length} bytes, and its columns take ${length}`);
    if (reader.isLost && !isWhole) return { refusal: problems.join('; ') };
    const text = sink.wantsText ? bytes.toString('hex', 0, isWhole ? undefined : length).toUpperCase() : undefined;
    return {
      length,
      accept: () => sink.add({ line, values, text, problem: problems.slice(0, 10).join('; ') || undefined }),
    };
  });
};

export const connector: FileConnector = {
  ...parsedBy(parseCobol),
  write(format, file, bench) {
    const [codec, most] = [new FieldCodec(format.encoding), lengthOf(format)];
    const meanings = meaningsIn(format.columns);
    const row = (values: readonly Texts[]): Buffer => {
      const writer = new RecordWriter(Buffer.alloc(most, codec.blank), codec, new EarlierValues(meanings));
      const length = writer.group(format.columns, values, 0, most);
      return framed(format.records === 'fixed' ? writer.bytes : writer.bytes.subarray(0, length), format);
    };
    return builtWriter(format, { row }, file, bench);
  },
};

function lengthOf({ recordLength, columns }: Format): number {
  return recordLength ?? widthOfAll(columns);
}

function framed(record: Buffer, format: Format): Buffer {
  if (format.records === 'lines') {
    if (lineEndsOf(format).some((end) => record.includes(end)))
      throw new Unwritable("It has a byte that ends a line. Choose another kind of 'records'.");
    return Buffer.concat([record, iconv.encode(format.lineEnd, format.encoding)]);
  }
  if (format.records !== 'rdw') return record;
  const descriptor = Buffer.alloc(4);
  if (record.length + 4 > MOST_DESCRIBED_BYTES) throw new Unwritable('It is too long for a record descriptor word.');
  descriptor.writeUInt16BE(record.length + 4);
  return Buffer.concat([descriptor, record]);
}
