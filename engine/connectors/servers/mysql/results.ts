import type { FieldPacket } from 'mysql2';
import type { Value } from '../../../algebra/scalar';
import { withoutZeros } from '../driver';

const NAMES: Readonly<Record<number, string>> = {
  0: 'decimal',
  1: 'tinyint',
  2: 'smallint',
  3: 'int',
  4: 'float',
  5: 'double',
  7: 'timestamp(6)',
  8: 'bigint',
  9: 'mediumint',
  10: 'date',
  11: 'time(6)',
  12: 'datetime(6)',
  13: 'year',
  16: 'bit',
  245: 'json',
  246: 'decimal',
  255: 'geometry',
};
const [BINARY_CHARSET, UNSIGNED] = [63, 32];

function nameOf({ columnType = 0, characterSet }: FieldPacket): string {
  return NAMES[columnType] ?? (characterSet === BINARY_CHARSET ? 'longblob' : 'longtext');
}

export function sqlTypeOf(field: FieldPacket): string {
  const { decimals, columnLength = 0, flags } = field;
  const [name, isUnsigned] = [nameOf(field), (Number(flags) & UNSIGNED) !== 0];
  // Its length counts a point and a sign.
  if (name === 'decimal')
    return `decimal(${Math.max(decimals, columnLength - Math.sign(decimals) - Number(!isUnsigned))},${decimals})`;
  if (name === 'bit' || (name === 'tinyint' && columnLength === 1)) return `${name}(${columnLength})`;
  return isUnsigned && name.endsWith('int') ? `${name} unsigned` : name;
}

export function textOf(bytes: Buffer | null, field: FieldPacket): Value {
  if (bytes === null) return null;
  switch (nameOf(field)) {
    case 'longblob':
    case 'geometry':
      return bytes.toString('hex').toUpperCase();
    case 'bit':
      return BigInt(`0x0${bytes.toString('hex')}`).toString();
    case 'timestamp(6)':
    case 'datetime(6)':
    case 'time(6)':
      return withoutZeros(bytes.toString('latin1'));
    default:
      return bytes.toString('utf8');
  }
}
