import { BIGINT, decimal, INT, MAX_PRECISION, type Type } from './types';

export const USAGES = ['display', 'comp', 'comp-3', 'comp-5'] as const;
export const SIGNS = ['trailing', 'leading', 'trailing separate', 'leading separate'] as const;
export type Usage = (typeof USAGES)[number];
export type Sign = (typeof SIGNS)[number];

/** What COBOL's clauses PICTURE, USAGE and SIGN say of a field. */
export type Picture = { readonly bytes: number } & ({ readonly kind: 'text' } | NumberPicture);

export interface NumberPicture {
  readonly kind: 'number';
  readonly bytes: number;
  readonly usage: Usage;
  readonly digits: number;
  /** How many of the digits follow the point, which is not stored. */
  readonly scale: number;
  /** Left out where it has none. */
  readonly sign?: Sign;
}

const MOST_BYTES = 1_000_000;
const MOST_BINARY_DIGITS = 18;

/** The picture, or a sentence that says what is wrong with it. One that is edited for printing is text. */
export function parsePicture(written: string, usage: Usage = 'display', sign: Sign = 'trailing'): Picture | string {
  const pieces = [...written.toUpperCase().matchAll(/([^])(?:\((\d+)\))?/g)];
  if (pieces.reduce((sum, [, , times = 1]) => sum + Number(times), 0) > MOST_BYTES)
    return `A field may have ${MOST_BYTES.toLocaleString('en')} bytes, and ${written} has more.`;
  const symbols = pieces.map(([, symbol = '', times = 1]) => symbol.repeat(Number(times))).join('');
  const [, signed, whole = '', fraction = ''] = /^(?=.*9)(S?)(9*)(?:V(9*))?$/.exec(symbols) ?? [];
  if (signed === undefined) {
    if (!/^[-AXB9Z0/,.+*$]+(CR|DB)?$/.test(symbols) || usage !== 'display')
      return `Rowline cannot read the picture ${written} as ${usage}. Give its bytes as X(n), with \`type: blob\`.`;
    return { kind: 'text', bytes: symbols.length };
  }
  const digits = whole.length + fraction.length;
  const most = usage === 'comp' || usage === 'comp-5' ? MOST_BINARY_DIGITS : MAX_PRECISION;
  if (digits > most) return `A ${usage} number has up to ${most} digits, and ${written} has ${digits}.`;
  const own = signed ? sign : undefined;
  return { kind: 'number', usage, digits, scale: fraction.length, sign: own, bytes: bytesOf(usage, digits, own) };
}

function bytesOf(usage: Usage, digits: number, sign: Sign | undefined): number {
  if (usage === 'display') return digits + Number(sign?.endsWith('separate') ?? false);
  if (usage === 'comp-3') return (digits >> 1) + 1;
  return digits <= 4 ? 2 : digits <= 9 ? 4 : 8;
}

/** The type that holds each of its values. */
export function typeOfPicture(picture: Picture): Type {
  if (picture.kind === 'text') return { kind: 'varchar', length: picture.bytes };
  // COMP-5 uses all of its bits, whatever its picture says.
  const digits = picture.usage === 'comp-5' ? String(2n ** BigInt(8 * picture.bytes)).length : picture.digits;
  if (picture.scale > 0 || digits > 18) return decimal(digits - picture.scale, picture.scale);
  return digits > 9 ? BIGINT : INT;
}
