import type { ColumnMetadata } from 'tedious/lib/token/colmetadata-token-parser';
import { Failure } from '../../../algebra/failure';
import type { Value } from '../../../algebra/scalar';
import { floatText } from '../../float-text';
import { withoutZeros } from '../driver';
import { valueParser } from './library';

const DAY = 86_400;
const FIRST_DAY = Date.parse('0001-01-01T00:00:00Z');

/** The text of a value's bytes, without their length. The forms are those of the TDS specification. */
const EXACT: Readonly<Record<string, (bytes: Buffer, scale: number) => string>> = {
  DecimalN: decimal,
  NumericN: decimal,
  Money: money,
  MoneyN: money,
  SmallMoney: money,
  Time: (bytes, scale) => moment(0, bytes, scale, 0).slice('0001-01-01 '.length),
  DateTime2: (bytes, scale) => moment(bytes.readUIntLE(bytes.length - 3, 3), bytes.subarray(0, -3), scale, 0),
  DateTimeOffset(bytes, scale) {
    const minutes = bytes.readInt16LE(bytes.length - 2);
    const offset = [Math.floor(Math.abs(minutes) / 60), Math.abs(minutes) % 60]
      .map((part) => String(part).padStart(2, '0'))
      .join(':');
    return `${moment(bytes.readUIntLE(bytes.length - 5, 3), bytes.subarray(0, -5), scale, minutes)} ${minutes < 0 ? '-' : '+'}${offset}`;
  },
};
const WITHOUT_LENGTH = ['Money', 'SmallMoney'];

// The driver passes decimals through a double and times through a Date, and has no setting against it. A cast in the query
// would help Rowline's own SQL, but not a user's query or a procedure.
const { readValue } = valueParser;
Object.assign(valueParser, {
  readValue: ((buffer, offset, metadata, options) => {
    const result = readValue(buffer, offset, metadata, options);
    const { name } = metadata.type;
    const exact = result.value === null ? undefined : EXACT[name];
    if (exact)
      result.value = exact(
        buffer.subarray(offset + Number(!WITHOUT_LENGTH.includes(name)), result.offset),
        metadata.scale ?? 0,
      );
    return result;
  }) satisfies typeof readValue,
});

function scaled(digits: bigint, scale: number): string {
  const text = (digits < 0n ? -digits : digits).toString().padStart(scale + 1, '0');
  return `${digits < 0n ? '-' : ''}${scale > 0 ? `${text.slice(0, -scale)}.${text.slice(-scale)}` : text}`;
}

function decimal(bytes: Buffer, scale: number): string {
  const digits = BigInt(`0x0${Buffer.from(bytes.subarray(1)).reverse().toString('hex')}`);
  return scaled(bytes[0] === 0 ? -digits : digits, scale);
}

function money(bytes: Buffer): string {
  const high = BigInt(bytes.readInt32LE(0));
  return scaled(bytes.length === 4 ? high : (high << 32n) + BigInt(bytes.readUInt32LE(4)), 4);
}

function moment(days: number, time: Buffer, scale: number, minutes: number): string {
  const [units, perSecond] = [time.readUIntLE(0, time.length), 10 ** scale];
  const seconds = days * DAY + Math.floor(units / perSecond) + minutes * 60;
  const whole = new Date(FIRST_DAY + seconds * 1000).toISOString().slice(0, 19).replace('T', ' ');
  return withoutZeros(`${whole}.${String(units % perSecond).padStart(scale, '0')}`);
}

const BY_LENGTH: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  IntN: { 1: 'tinyint', 2: 'smallint', 4: 'int', 8: 'bigint' },
  FloatN: { 4: 'real', 8: 'float' },
  MoneyN: { 4: 'smallmoney', 8: 'money' },
  DateTimeN: { 4: 'smalldatetime', 8: 'datetime' },
};
const NO_LIMIT = 0xffff;

export function sqlTypeOf({ type, dataLength = NO_LIMIT, precision, scale }: ColumnMetadata): string {
  const name = BY_LENGTH[type.name]?.[dataLength] ?? type.name.replace(/N$/, '').toLowerCase();
  if (name === 'decimal' || name === 'numeric') return `${name}(${precision},${scale})`;
  if (['time', 'datetime2', 'datetimeoffset'].includes(name)) return `${name}(${scale})`;
  if (!/^n?(var)?char$/.test(name)) return name === 'variant' ? 'sql_variant' : name === 'udt' ? 'varbinary' : name;
  return `${name}(${dataLength >= NO_LIMIT ? 'max' : name.startsWith('n') ? dataLength / 2 : dataLength})`;
}

export function textOf(value: unknown, sqlType: string): Value {
  if (value === null || value === undefined) return null;
  if (typeof value === 'string') return /^n?char/.test(sqlType) ? value.replace(/ +$/, '') : value;
  if (Buffer.isBuffer(value)) return value.toString('hex').toUpperCase();
  if (sqlType === 'sql_variant' && typeof value !== 'boolean' && !Number.isSafeInteger(value))
    throw new Failure(
      'database',
      'A sql_variant holds a number or a date that cannot be read exactly. Convert it in the query.',
    );
  if (value instanceof Date)
    return sqlType === 'date'
      ? value.toISOString().slice(0, 10)
      : withoutZeros(value.toISOString().slice(0, -1).replace('T', ' '));
  return sqlType === 'real' ? floatText(value as number) : (value as number | boolean).toString();
}
