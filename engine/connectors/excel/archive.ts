import { createReadStream, statSync } from 'node:fs';
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl';
import { failureOf } from '../../algebra/failure';
import { localName } from '../../algebra/xml-text';
import { nameKey } from '../../syntax/names';
import type { DataFile } from '../files/connector';
import { fault, MOST_LEVELS, MOST_ROW_CHARACTERS, TOO_DEEP, tooLong } from '../files/faults';
import { refuseBomb } from '../files/gzip';
import type { ByteWatcher } from '../files/text-reader';
import { childrenNamed, xmlParser, xmlTree, type XmlElement, type XmlHandler } from '../xml/parser';
import { Shortcut } from '../xml/shortcut';

const MOST_PARTS = 100_000;
const MOST_SMALL_PART_BYTES = 50_000_000;
/** What an .xls file starts with, and a workbook that has a password. */
const COMPOUND_FILE = 'd0cf11e0';

/** Reads a part that is mostly a list of one element, the `item`. */
export interface PartHandler extends XmlHandler {
  readonly item: string;
  /** Reads an item as it is usually written, and gives where it ends, or -1. */
  take(text: string, at: number): number;
}

export interface Relationship {
  readonly id: string;
  /** Such as `worksheet`. */
  readonly type: string;
  readonly part: string;
}

/** The zip file that a workbook is. Its parts are XML. */
export class Archive {
  private constructor(
    readonly file: DataFile,
    private readonly zip: ZipFile,
    private readonly parts: ReadonlyMap<string, Entry>,
    private readonly onBytes?: ByteWatcher,
  ) {}

  static async use<T>(file: DataFile, work: (archive: Archive) => Promise<T>, onBytes?: ByteWatcher): Promise<T> {
    if ((await buffer(createReadStream(file.path, { end: 3 }))).toString('hex') === COMPOUND_FILE)
      throw fault(file, undefined, 'It is an old .xls workbook, or has a password. Save it as .xlsx without one.');
    const zip = await unzipping(file, () =>
      promisify<string, Options, ZipFile>(yauzl.open)(file.path, { autoClose: false, lazyEntries: true }),
    );
    try {
      const parts = await unzipping(file, () => partsOf(zip));
      refuseBomb(
        file,
        statSync(file.path).size,
        [...parts.values()].reduce((sum, each) => sum + each.uncompressedSize, 0),
      );
      return await work(new Archive(file, zip, parts, onBytes));
    } finally {
      zip.close();
    }
  }

  /** Gives the handler the part's elements while they are wanted. */
  async parse(part: string, handler: PartHandler, isWanted: () => boolean = () => true): Promise<void> {
    const file = { name: `${this.file.name}, part ${part}` };
    // What is held in memory starts at `start`: the open item, or else all since the latest tag.
    let [depth, itemDepth, start] = [0, 0, 0];
    const open: XmlHandler['open'] = (tag) => {
      if (++depth > MOST_LEVELS) throw fault(file, undefined, TOO_DEEP);
      if (itemDepth === 0) [itemDepth, start] = [localName(tag.name) === handler.item ? depth : 0, parser.position];
      handler.open(tag);
    };
    const close: XmlHandler['close'] = (tag) => {
      if (depth-- === itemDepth) itemDepth = 0;
      if (itemDepth === 0) start = parser.position;
      handler.close(tag);
      if (tag.name === handler.item) shortcut.closed(tag.name);
    };
    const parser = xmlParser(file, { open, text: handler.text.bind(handler), close });
    const shortcut = new Shortcut(parser, handler.take.bind(handler));
    for await (const piece of this.textOf(part)) {
      shortcut.write(piece);
      if (shortcut.fed - start > MOST_ROW_CHARACTERS) throw tooLong(file, undefined);
      if (!isWanted()) return;
    }
    parser.close();
  }

  /** A part that is small enough to be read whole. */
  async tree(part: string): Promise<XmlElement> {
    if (this.entry(part).uncompressedSize > MOST_SMALL_PART_BYTES)
      throw fault(
        this.file,
        undefined,
        `Its part ${part} is too large. It may have ${MOST_SMALL_PART_BYTES / 1e6} MB.`,
      );
    let text = '';
    for await (const piece of this.textOf(part)) text += piece;
    return xmlTree({ name: `${this.file.name}, part ${part}` }, text);
  }

  /** The parts that this one refers to. The whole file's are those of ''. */
  async relationships(part: string): Promise<Relationship[]> {
    const { dir, base } = posix.parse(part);
    return childrenNamed(await this.tree(posix.join(dir, '_rels', `${base}.rels`)), 'Relationship').map(
      ({ attributes: { Id: id = '', Type = '', Target = '' } }) => ({
        id,
        type: posix.basename(Type),
        part: posix.resolve('/', dir, Target).slice(1),
      }),
    );
  }

  private entry(part: string): Entry {
    const entry = this.parts.get(nameKey(part));
    if (!entry) throw fault(this.file, undefined, `It is no .xlsx workbook, since it lacks the part ${part}.`);
    return entry;
  }

  private async *textOf(part: string): AsyncGenerator<string> {
    const [entry, decoder] = [this.entry(part), new TextDecoder('utf-8', { fatal: true })];
    let sum = 0;
    try {
      const stream = await promisify<Entry, NodeJS.ReadableStream>(this.zip.openReadStream.bind(this.zip))(entry);
      for await (const piece of stream as AsyncIterable<Buffer>) {
        this.onBytes?.((piece.length * entry.compressedSize) / entry.uncompressedSize);
        sum = crc32(piece, sum);
        yield decoder.decode(piece, { stream: true });
      }
      if (sum !== entry.crc32) throw new Error(`the checksum of ${part} is wrong`);
    } catch (error) {
      throw damaged(this.file, error);
    }
  }
}

function partsOf(zip: ZipFile): Promise<Map<string, Entry>> {
  const parts = new Map<string, Entry>();
  return new Promise((resolve, reject) => {
    if (zip.entryCount > MOST_PARTS) return reject(new Error(`it has ${zip.entryCount} parts`));
    zip.on('entry', (entry: Entry) => {
      parts.set(nameKey(entry.fileName), entry);
      zip.readEntry();
    });
    zip.on('end', () => resolve(parts)).on('error', reject);
    zip.readEntry();
  });
}

function unzipping<T>(file: DataFile, work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => Promise.reject(damaged(file, error)));
}

function damaged(file: DataFile, error: unknown): Error {
  const cause = (error as Error).message.replace(/\. .*|\.$/s, '');
  return failureOf(error) ?? fault(file, undefined, `It is no .xlsx workbook, or it is cut off or damaged (${cause}).`);
}
