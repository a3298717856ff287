import { appendFileSync, writeFileSync } from 'node:fs';
import type { DeclaredColumn } from '../../algebra/column';
import { spellingOf, type Format } from '../../algebra/storage';
import type { Type } from '../../algebra/types';
import type { Transcription } from '../files/connector';
import { valueOfField } from '../spool';
import { fieldText } from './quoting';

// A server's rows that go straight into a file are nearly its lines already. They can be respelt while the server is still
// sending, which DuckDB would have to wait for.

const LINE_FEED = 10;
const BACKSLASH = 92;
/** Past this share of lines that need care, DuckDB is quicker. */
const MOST_CARE = 0.25;
const DATE = String.raw`(?!0000)\d{4}-\d\d-\d\d`;
const TIME = String.raw`(?!24)\d\d:\d\d:\d\d(?:\.\d{0,5}[1-9])?`;

/** The fields that are just what Rowline would write. Undefined for a type that servers spell in ways of their own. */
function shapeOf(type: Type): string | undefined {
  switch (type.kind) {
    case 'int':
    case 'bigint':
      return String.raw`0|-?[1-9]\d*`;
    case 'decimal': {
      const { precision, scale } = type;
      const whole = precision > scale ? String.raw`(?:0|[1-9]\d{0,${precision - scale - 1}})` : '0';
      return String.raw`(?:-(?![0.]*[\t\n]))?${whole}${scale > 0 ? String.raw`\.\d{${scale}}` : ''}`;
    }
    case 'varchar':
      return String.raw`[^\t\n]*`;
    case 'date':
      return DATE;
    case 'time':
      return TIME;
    case 'datetime':
      return `${DATE} ${TIME}`;
    default:
      return undefined;
  }
}

/** Whether the format keeps to what a spool file has, apart from its delimiter and its quotes. */
export function canTranscribe(format: Format): boolean {
  const { columns, delimiter, quote, escape, comment, lineEnd, nullText, spelling } = format;
  return (
    /^[,;|^~\t]["']\n$/.test(delimiter + quote + escape + comment + lineEnd + nullText) &&
    !format.guardsFormulas &&
    Object.values(spelling).every((part) => part === undefined || part === '.') &&
    spelling.thousands === undefined &&
    columns.every((column) => shapeOf(column.type) && spellingOf(column, format) === spelling)
  );
}

/** Writes the rows of a spool file, whose lines start with a field that is no column. */
export class Transcriber implements Transcription {
  /** Both match a line's bytes, read as Latin-1. A plain line has no text that needs quotes, or has an escape. */
  private readonly sound: RegExp;
  private readonly plain: RegExp;
  private readonly respelling = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  private lines = 0;
  private caredFor = 0;
  /** The start of a line. Undefined once the rows are left to DuckDB, as at a value that is not of its type. */
  private rest: Buffer[] | undefined = [];

  constructor(
    private readonly path: string,
    header: string,
    private readonly format: Format,
  ) {
    writeFileSync(path, header);
    const { delimiter, quote } = format;
    const types = format.columns.map(({ type }) => type);
    const plainText = (length?: number): string =>
      String.raw`(?! +[\t\n]|\xEF\xBB\xBF)[^\t\n\r\\${quote}${delimiter}]{1,${length ?? ''}}`;
    const lineOf = (shapes: (string | undefined)[]): RegExp =>
      new RegExp(`0${shapes.map((shape) => String.raw`\t(?:${shape}|\\N)`).join('')}\n`, 'y');
    this.sound = lineOf(types.map(shapeOf));
    this.plain = lineOf(types.map((type) => (type.kind === 'varchar' ? plainText(type.length) : shapeOf(type))));
    this.respelling['\t'.charCodeAt(0)] = delimiter.charCodeAt(0);
  }

  readonly follow = (piece: Buffer): void => {
    const end = piece.lastIndexOf(LINE_FEED) + 1;
    if (this.rest && end > 0) {
      const written = this.respell(Buffer.concat([...this.rest, piece.subarray(0, end)]));
      if (written) appendFileSync(this.path, written);
      this.rest = written && [];
    }
    this.rest?.push(piece.subarray(end));
  };

  get rows(): number | undefined {
    return this.rest && this.lines;
  }

  private respell(lines: Buffer): Buffer | undefined {
    const { plain, sound } = this;
    const bytes = lines.toString('latin1');
    const parts: Buffer[] = [];
    for (let start = 0; start < lines.length; start = sound.lastIndex) {
      let end = (plain.lastIndex = start);
      for (; plain.test(bytes); end = plain.lastIndex) this.lines++;
      parts.push(respeltInPlace(lines.subarray(start, end), this.respelling));
      if (end === lines.length) break;
      sound.lastIndex = end;
      const line = sound.test(bytes) ? this.withCare(lines.toString('utf8', end, sound.lastIndex - 1)) : undefined;
      if (line === undefined || ++this.caredFor > 10_000 + MOST_CARE * this.lines) return undefined;
      this.lines++;
      parts.push(Buffer.from(line));
    }
    return Buffer.concat(parts);
  }

  /** Gives undefined where a text is too long for its column. */
  private withCare(line: string): string | undefined {
    const values = line.split('\t').slice(1).map(valueOfField);
    const isTooLong = ({ type }: DeclaredColumn, at: number): boolean => {
      const [value, most] = [values[at] ?? '', (type.kind === 'varchar' && type.length) || Infinity];
      return value.length > most && Array.from(value).length > most;
    };
    if (this.format.columns.some(isTooLong)) return undefined;
    const fields = values.map((value) => (value === null ? '' : fieldText(value, this.format)));
    return `${fields.join(this.format.delimiter)}\n`;
  }
}

/** Takes out each line's first field and each `\N`, and respells the other bytes. */
function respeltInPlace(lines: Buffer, respelling: Uint8Array): Buffer {
  let size = 0;
  for (let at = 2; at < lines.length; at++) {
    const byte = lines[at] as number;
    if (byte === BACKSLASH) at++;
    else lines[size++] = respelling[byte] as number;
    if (byte === LINE_FEED) at += 2;
  }
  return lines.subarray(0, size);
}
