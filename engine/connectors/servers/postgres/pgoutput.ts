/** Stands for a long value that an update has left as it was. */
export const UNCHANGED = Symbol('unchanged');

export type Tuple = readonly (string | null | typeof UNCHANGED)[];

/** What matters of version 1 of the logical replication protocol. A position is 16 hexadecimal digits. */
export type Message =
  | { readonly kind: 'begin'; readonly commit: string }
  | { readonly kind: 'commit'; readonly end: string }
  | {
      readonly kind: 'relation';
      readonly relation: number;
      readonly schema: string;
      readonly name: string;
      readonly columns: string[];
    }
  | { readonly kind: 'truncate'; readonly relations: number[] }
  | {
      readonly kind: 'change';
      readonly relation: number;
      readonly isInsert: boolean;
      /** The row's earlier key, with NULL in the other columns. */
      readonly key?: Tuple;
      readonly old?: Tuple;
      readonly row?: Tuple;
    };

export function messageIn(bytes: Buffer): Message | undefined {
  let at = 0;
  const next = (count: number): Buffer => bytes.subarray(at, (at += count));
  const letter = (): string => next(1).toString('latin1');
  const number = (size: 2 | 4): number => next(size).readUIntBE(0, size);
  const position = (): string => next(8).toString('hex').toUpperCase();
  const name = (): string =>
    next(bytes.indexOf(0, at) + 1 - at)
      .toString('utf8')
      .slice(0, -1);
  const tuple = (): Tuple =>
    Array.from({ length: number(2) }, () => {
      const form = letter();
      return form === 'n' ? null : form === 'u' ? UNCHANGED : next(number(4)).toString('utf8');
    });
  const kind = letter();
  switch (kind) {
    case 'B':
      return { kind: 'begin', commit: position() };
    case 'C':
      next(1 + 8);
      return { kind: 'commit', end: position() };
    case 'R': {
      const head = { relation: number(4), schema: name(), name: name() };
      next(1);
      const column = (): string => [next(1), name(), next(8)][1] as string;
      return { kind: 'relation', ...head, columns: Array.from({ length: number(2) }, column) };
    }
    case 'T': {
      const length = number(4);
      next(1);
      return { kind: 'truncate', relations: Array.from({ length }, () => number(4)) };
    }
    case 'I':
    case 'U':
    case 'D': {
      const relation = number(4);
      const tuples = new Map<string, Tuple>();
      while (at < bytes.length) tuples.set(letter(), tuple());
      return {
        kind: 'change',
        relation,
        isInsert: kind === 'I',
        key: tuples.get('K'),
        old: tuples.get('O'),
        row: tuples.get('N'),
      };
    }
    default:
      return undefined;
  }
}
