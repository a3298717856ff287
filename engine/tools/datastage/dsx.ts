import { iconv } from '../../algebra/encodings';
import { Failure } from '../../algebra/failure';

/** What stands between BEGIN and END. */
export interface Block {
  /** Such as DSJOB, DSRECORD or DSSUBRECORD. */
  readonly kind: string;
  readonly line: number;
  readonly values: ReadonlyMap<string, string>;
  readonly blocks: readonly Block[];
  /** For a subrecord: the key that stands before its run, such as `Columns`. */
  readonly collection: string;
}

interface Open extends Block {
  readonly values: Map<string, string>;
  readonly blocks: Block[];
  lastKey: string;
}

const MOST_LEVELS = 20;
const FENCE = '=+=+=+=';
/** What the compiler has made, and what every installation has. */
const SKIPPED_BLOCKS = new Set(['DSEXECJOB', 'DSSTAGETYPES', 'DSDATATYPES', 'DSBPBINARY', 'DSBINARY']);
const SKIPPED_KEYS = new Set(['OrchestrateCode', 'ParsedDerivation', 'ParsedConstraint', 'ParsedExpression']);
const CHARACTER_SETS: Readonly<Record<string, string>> = { ENGLISH: 'cp1252', NONE: 'cp1252' };

/** The blocks of an export, without its header. `file` is for messages. */
export function readDsx(bytes: Buffer, file: string): Block[] {
  const text = decoded(bytes, file);
  const refuse = (line: number, message: string): never => {
    throw new Failure('file_format', `${file}:${line}: ${message}`);
  };
  const opened = (kind: string, line: number, collection: string): Open => ({
    kind,
    line,
    collection,
    values: new Map(),
    blocks: [],
    lastKey: '',
  });
  const root = opened('', 0, '');
  const open = [root];
  let [at, number, skippedFrom] = [0, 0, Infinity];
  const next = (): string => {
    const end = text.indexOf('\n', at);
    const line = text.slice(at, end < 0 ? undefined : end);
    [at, number] = [end < 0 ? text.length : end + 1, number + 1];
    return line.endsWith('\r') ? line.slice(0, -1) : line;
  };
  while (at < text.length) {
    const [line, block = root] = [next().trim(), open.at(-1)];
    const blank = line.indexOf(' ');
    const [word, rest] = blank < 0 ? [line, ''] : [line.slice(0, blank), line.slice(blank + 1).trim()];
    const isSkipped = open.length > skippedFrom;
    if (word === 'BEGIN') {
      if (open.length > MOST_LEVELS) refuse(number, `Its records are nested over ${MOST_LEVELS} levels deep.`);
      if (SKIPPED_BLOCKS.has(rest) && !isSkipped) skippedFrom = open.length;
      open.push(opened(rest, number, block.lastKey));
    } else if (word === 'END') {
      if (block.kind !== rest || block === root)
        refuse(
          number,
          block === root
            ? 'This END has no BEGIN.'
            : `Expected END ${block.kind}, for the BEGIN on line ${block.line}.`,
        );
      open.pop();
      if (!isSkipped) open.at(-1)?.blocks.push(block);
      if (open.length === skippedFrom) skippedFrom = Infinity;
    } else if (rest === FENCE) {
      const [first, lines] = [number, [] as string[]];
      for (let own = next(); own.trimEnd() !== FENCE; own = next()) {
        if (at >= text.length)
          refuse(number, `The export ends inside the value that starts on line ${first}. Export it again.`);
        if (!isSkipped && !SKIPPED_KEYS.has(word)) lines.push(own);
      }
      block.values.set(word, unescaped(lines.join('\n')));
    } else if (/^".*"$/s.test(rest)) {
      if (!isSkipped && !SKIPPED_KEYS.has(word)) block.values.set(word, unescaped(rest.slice(1, -1)));
      block.lastKey = word;
    } else if (
      line !== '' &&
      line !== '\u001A' &&
      word !== 'COMMENT' &&
      !isSkipped &&
      (at < text.length || block === root)
    )
      refuse(number, 'Expected BEGIN, END, or a name with a value in quotes.');
  }
  const last = open.at(-1) ?? root;
  if (last !== root)
    refuse(number, `The export ends inside the ${last.kind} that starts on line ${last.line}. Export it again.`);
  return root.blocks.filter(({ kind }) => kind !== 'HEADER');
}

function decoded(bytes: Buffer, file: string): string {
  const isWide = bytes[0] === 0xff && bytes[1] === 0xfe;
  const start = iconv.decode(bytes.subarray(0, 4000), isWide ? 'utf-16le' : 'utf-8');
  if (!/^\s*BEGIN (HEADER|DS[A-Z]+)\s/.test(start)) {
    const what = /<DSExport/.test(start)
      ? 'an export in XML'
      : start.startsWith('PK')
        ? 'an archive, such as an ISX'
        : 'no DSX export, which starts with BEGIN HEADER';
    throw new Failure('file_format', `${file}:1: This is ${what}. In the Designer, export with the type dsx.`);
  }
  const named = /^\s*CharacterSet "([^"]*)"/m.exec(start)?.[1] ?? 'ENGLISH';
  const encoding = isWide
    ? 'utf-16le'
    : bytes[0] === 0xef
      ? 'utf-8'
      : (CHARACTER_SETS[named] ?? named.replace(/^MS(?=\d)/i, 'cp'));
  if (!iconv.encodingExists(encoding))
    throw new Failure(
      'file_format',
      `${file}:2: The character set '${named}' is not known. Export with UTF8 or CP1252.`,
    );
  return iconv.decode(bytes, encoding);
}

/** `\(1F)` is a character by its number. */
function unescaped(value: string): string {
  return value.includes('\\')
    ? value.replace(
        /\\(?:\(([\dA-F]{1,4})\)|([\\"]))/g,
        (_, code?: string, own?: string) => own ?? String.fromCharCode(parseInt(code ?? '', 16)),
      )
    : value;
}

export function said(block: Block | undefined, key: string): string {
  return block?.values.get(key) ?? '';
}

export function collection(block: Block | undefined, name: string): Block[] {
  return block?.blocks.filter((each) => each.collection === name) ?? [];
}
