import { characterLost, iconv, isEbcdic, isUtf8Name } from '../../algebra/encodings';
import type { NumberPicture, Picture } from '../../algebra/picture';
import { isNumber, isTemporal, type Type } from '../../algebra/types';
import { Unwritable } from '../files/built-rows';

/** The digits 0 to 9 with a sign punched over them. The last are what compilers for ASCII write. */
const POSITIVE = '{ABCDEFGHI';
const NEGATIVE = '}JKLMNOPQR';
const NEGATIVE_ASCII = 'pqrstuvwxy';

interface Signed {
  readonly isNegative: boolean;
  readonly digits: string;
}

/** Turns the bytes of a field into its value's text, and back. */
export class FieldCodec {
  readonly blank: number;
  private readonly isEbcdic: boolean;
  /** What digits and their signs are in. The national pages of EBCDIC have other letters for some of those bytes. */
  private readonly zones: string;
  private readonly decoder: ReturnType<typeof iconv.getDecoder>;

  constructor(private readonly encoding: string) {
    [this.isEbcdic, this.decoder] = [isEbcdic(encoding), iconv.getDecoder(encoding, { stripBOM: false })];
    [this.blank, this.zones] = this.isEbcdic ? [0x40, 'cp037'] : [0x20, 'latin1'];
  }

  /** Undefined where the bytes are no value of the picture. */
  read(bytes: Buffer, picture: Picture, type: Type): string | null | undefined {
    if (type.kind === 'blob') return bytes.toString('hex').toUpperCase();
    const isBinary = picture.kind === 'number' && (picture.usage === 'comp' || picture.usage === 'comp-5');
    // A field that was never filled has blanks or low values.
    if (!isBinary && (bytes.every((byte) => byte === this.blank) || bytes.every((byte) => byte === 0))) return null;
    if (picture.kind === 'text') {
      const text =
        this.decoder.write(bytes.subarray(0, bytes.findLastIndex((byte) => byte !== this.blank && byte !== 0) + 1)) +
        (this.decoder.end() ?? '');
      return text.includes('\uFFFD')
        ? undefined
        : text === '' || (type.kind !== 'time' && isTemporal(type) && /^0+$/.test(text))
          ? null
          : text;
    }
    const number = isBinary
      ? binary(bytes, picture)
      : picture.usage === 'comp-3'
        ? packed(bytes, picture)
        : this.zoned(bytes, picture);
    if (!number || (number.isNegative && !picture.sign)) return undefined;
    return numberText(number, picture, type);
  }

  write(text: string | null, picture: Picture, type: Type): Buffer {
    const { bytes } = picture;
    if (type.kind === 'blob' && text !== null) {
      if (text.length !== 2 * bytes) throw new Unwritable(`has ${text.length / 2} bytes, and not ${bytes}.`);
      return Buffer.from(text, 'hex');
    }
    if (picture.kind === 'text') return this.textBytes(text ?? '', bytes);
    const value = text ?? (type.kind !== 'time' && isTemporal(type) ? '0' : undefined);
    if (value === undefined && picture.usage.match(/^comp(-5)?$/))
      throw new Unwritable('is NULL, which a binary number cannot be. Give it a value with nvl.');
    if (value === undefined) return Buffer.alloc(bytes, this.blank);
    const number = digitsOf(value, picture);
    if (picture.usage === 'display') return iconv.encode(zonedText(number, picture), this.zones);
    return picture.usage === 'comp-3' ? packedBytes(number, picture) : binaryBytes(number, picture);
  }

  private textBytes(text: string, width: number): Buffer {
    const lost = /^[\w ]*$/.test(text) || isUtf8Name(this.encoding) ? undefined : characterLost(text, this.encoding);
    if (lost) throw new Unwritable(`has ${lost}, which ${this.encoding} lacks.`);
    const bytes = iconv.encode(text, this.encoding);
    if (bytes.length > width)
      throw new Unwritable(`holds '${text.slice(0, 80)}', which is too long for its ${width} bytes.`);
    return Buffer.concat([bytes, Buffer.alloc(width - bytes.length, this.blank)]);
  }

  private zoned(bytes: Buffer, { sign = 'trailing' }: NumberPicture): Signed | undefined {
    const text = iconv.decode(bytes, this.zones);
    const [mark, others] = sign.startsWith('leading')
      ? [text.charAt(0), text.slice(1)]
      : [text.slice(-1), text.slice(0, -1)];
    if (!/^ *\d*$/.test(others)) return undefined;
    const rest = others.replaceAll(' ', '0');
    if (sign.endsWith('separate'))
      return /[-+ ]/.test(mark) && /\d/.test(others) ? { isNegative: mark === '-', digits: rest } : undefined;
    const row = ['0123456789', POSITIVE, NEGATIVE, this.isEbcdic ? '' : NEGATIVE_ASCII].find((each) =>
      each.includes(mark),
    );
    const digit = row?.indexOf(mark);
    return row
      ? {
          isNegative: row === NEGATIVE || row === NEGATIVE_ASCII,
          digits: sign === 'leading' ? `${digit}${rest}` : `${rest}${digit}`,
        }
      : undefined;
  }
}

function packed(bytes: Buffer, { digits: most }: NumberPicture): Signed | undefined {
  const [, digits, sign] = /^(\d+)([a-f])$/.exec(bytes.toString('hex')) ?? [];
  // An even number of digits leaves half a byte over, which has to be zero.
  return digits && (digits.length === most || digits.startsWith('0'))
    ? { isNegative: sign === 'b' || sign === 'd', digits: digits.slice(-most) }
    : undefined;
}

function binary(bytes: Buffer, { sign, digits: most, usage }: NumberPicture): Signed | undefined {
  const unsigned = BigInt(`0x${bytes.toString('hex')}`);
  const value = sign ? BigInt.asIntN(8 * bytes.length, unsigned) : unsigned;
  const digits = String(value < 0n ? -value : value).padStart(most, '0');
  // Blanks would pass for 16448.
  return usage === 'comp' && digits.length > most ? undefined : { isNegative: value < 0n, digits };
}

/** A date or a code keeps its first zeros. */
function numberText({ isNegative, digits }: Signed, { scale }: NumberPicture, type: Type): string | null {
  const isZero = !/[1-9]/.test(digits);
  if (isTemporal(type) && type.kind !== 'time' && isZero) return null;
  const whole = digits.slice(0, digits.length - scale);
  const shown = isNumber(type) ? whole.replace(/^0+/, '') || '0' : whole;
  return `${isNegative && !isZero ? '-' : ''}${shown}${scale > 0 ? `.${digits.slice(-scale)}` : ''}`;
}

function digitsOf(text: string, { digits: most, scale, sign, usage, bytes }: NumberPicture): Signed {
  const [, minus, whole, fraction = ''] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  const digits = `${whole}${fraction.replace(/0+$/, '').padEnd(scale, '0')}`.replace(/^0+/, '');
  const limit = usage === 'comp-5' ? 2n ** BigInt(8 * bytes - (sign ? 1 : 0)) + (minus ? 1n : 0n) : 10n ** BigInt(most);
  if (whole === undefined || fraction.replace(/0+$/, '').length > scale || (minus && !sign) || BigInt(digits) >= limit)
    throw new Unwritable(`holds ${text.slice(0, 80)}, which does not fit its picture.`);
  return { isNegative: minus === '-', digits: digits.padStart(most, '0') };
}

function zonedText({ isNegative, digits }: Signed, { sign }: NumberPicture): string {
  const punched = (digit: string): string => (isNegative ? NEGATIVE : POSITIVE).charAt(Number(digit));
  if (sign === 'trailing') return digits.slice(0, -1) + punched(digits.slice(-1));
  if (sign === 'leading') return punched(digits.charAt(0)) + digits.slice(1);
  const mark = isNegative ? '-' : '+';
  return !sign ? digits : sign === 'leading separate' ? mark + digits : digits + mark;
}

function packedBytes({ isNegative, digits }: Signed, { bytes, sign }: NumberPicture): Buffer {
  return Buffer.from(`${digits}${!sign ? 'f' : isNegative ? 'd' : 'c'}`.padStart(2 * bytes, '0'), 'hex');
}

function binaryBytes({ isNegative, digits }: Signed, { bytes }: NumberPicture): Buffer {
  const value = BigInt.asUintN(8 * bytes, isNegative ? -BigInt(digits) : BigInt(digits));
  return Buffer.from(value.toString(16).padStart(2 * bytes, '0'), 'hex');
}
