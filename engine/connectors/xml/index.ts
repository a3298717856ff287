import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { iconv } from '../../algebra/encodings';
import { Failure } from '../../algebra/failure';
import type { Format } from '../../algebra/storage';
import { namespaceAttributes } from '../../algebra/xml-text';
import { xmlElement } from '../../sql/duckdb/write-xml';
import type { DataFile, FileConnector } from '../files/connector';
import { parsedBy, type RowSink } from '../files/parsed-rows';
import { TextReader, type ByteWatcher } from '../files/text-reader';
import { textWriter, type Lines } from '../files/text-writer';
import { XmlRows } from './rows';

export const connector: FileConnector = {
  ...parsedBy(parseXml),
  async write(format, file, bench) {
    const writer = await textWriter(format, xmlDocument(format), file, bench);
    const [root, inner] = format.path;
    return {
      ...writer,
      finish(rows) {
        if (root === undefined || inner !== undefined || rows === 1) return writer.finish(rows);
        const advice = `For any number of them, name a root too, as in \`path: rows/${root}\`.`;
        throw new Failure('file_format', `${file.name} is one ${root} element, and there are ${rows} rows. ${advice}`);
      },
    };
  },
};

export async function parseXml(file: DataFile, format: Format, sink: RowSink): Promise<void> {
  const rows = new XmlRows(file, format, sink);
  const isWhole = await readXml(file, format, (piece) => (rows.write(piece), sink.wantsMore()), sink.onBytes);
  if (isWhole) rows.end();
}

/** Hands over a document's text while more is wanted, and says whether that was all of it. */
export async function readXml(
  file: DataFile,
  format: Format,
  take: (piece: string) => boolean,
  onBytes?: ByteWatcher,
): Promise<boolean> {
  const read = async (reader: TextReader): Promise<boolean> => {
    for (let isWanted = true; reader.hasMore; isWanted = take(reader.advance(reader.text.length))) {
      if (!isWanted) return false;
      await reader.fill();
    }
    return true;
  };
  return TextReader.use(
    file,
    { ...format, encoding: (await declaredEncoding(file)) ?? format.encoding },
    read,
    onBytes,
  );
}

/** By XML's standard, a document says its own encoding. */
async function declaredEncoding({ path }: DataFile): Promise<string | undefined> {
  const start = (await buffer(createReadStream(path, { end: 200 }))).toString('latin1');
  if (/^(\xff\xfe|\xfe\xff)/.test(start)) return 'utf-16';
  const [, name] = /^<\?xml[^>]* encoding\s*=\s*["']([^"']+)/.exec(start) ?? [];
  // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
  return name && iconv.encodingExists(name) && !/^utf/i.test(name) ? name : undefined;
}

export function xmlDeclaration({ encoding, lineEnd }: Format): string {
  return `<?xml version="1.0" encoding="${encoding}"?>${lineEnd}`;
}

export function xmlDocument(format: Format): Lines {
  const { path, columns, lineEnd } = format;
  const around = path.length > 0 ? path.slice(0, -1) : ['rows'];
  const [attributes, end] = [namespaceAttributes(format), around.length > 0 ? lineEnd : ''];
  return {
    head: `${xmlDeclaration(format)}${around.map((name, at) => `<${name}${at === 0 ? attributes : ''}>`).join('')}${end}`,
    tail: `${around
      .map((name) => `</${name}>`)
      .toReversed()
      .join('')}${end}`,
    values: (names) => [xmlElement(path.at(-1) ?? 'row', names, columns, around.length > 0 ? '' : attributes)],
  };
}
