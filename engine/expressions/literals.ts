import { INVALID, literal, type Scalar } from '../algebra/scalar';
import { BIGINT, decimal, DOUBLE, INT, MAX_PRECISION } from '../algebra/types';

/** A number as it is written: `007` is the int 7, `1.10` a decimal with two places, and only `1e3` is a double. */
export function numberLiteral(text: string): Scalar | undefined {
  const [, sign, digits = '', fraction, exponent] = /^\+?(-?)(?=\.?\d)(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i.exec(text) ?? [];
  if (sign === undefined) return undefined;
  if (exponent) return Number.isFinite(Number(text)) ? literal(String(Number(text)), DOUBLE) : INVALID;
  const whole = digits.replace(/^0+/, '');
  const scale = fraction?.length ?? 0;
  if (whole.length + scale > MAX_PRECISION) return INVALID;
  const value = `${/[1-9]/.test(text) ? sign : ''}${whole || '0'}${fraction ? `.${fraction}` : ''}`;
  const fits = (bits: number): boolean => scale === 0 && BigInt.asIntN(bits, BigInt(value)) === BigInt(value);
  return literal(value, fits(32) ? INT : fits(64) ? BIGINT : decimal(whole.length, scale));
}

/** Whether text is certainly no date, time or number of this kind, so that validation can say so without a database. */
export function cannotBe(text: string, kind: string): boolean {
  if (kind === 'date' || kind === 'datetime') {
    const [, year, month, day] = /^\s*(\d{4})[-./,_ ]+(\d\d?|[a-z]+)[-./,_ ]+(\d\d?)(?!\d)/i.exec(text) ?? [];
    if (!year) return true;
    const date = new Date(Date.UTC(2000 + (Number(year) % 400), Number(month) - 1, Number(day)));
    return /\d/.test(month ?? '') && date.getUTCMonth() + 1 !== Number(month);
  }
  if (kind === 'time') return !/^\s*\d\d?[-.:]\d/.test(text);
  return ['int', 'bigint', 'decimal', 'double'].includes(kind) && !numberLiteral(text.trim().replace(/-$/, ''));
}
