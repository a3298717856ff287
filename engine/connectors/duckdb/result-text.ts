import {
  DuckDBBlobValue,
  DuckDBTimestampTZValue,
  DuckDBTimestampValue,
  DuckDBTypeId,
  type DuckDBResult,
  type DuckDBValue,
} from '@duckdb/node-api';
import type { Value } from '../../algebra/scalar';
import { DOUBLE, VARCHAR, type Type } from '../../algebra/types';
import { floatText } from '../float-text';
import { typeOf } from './stored-types';

export function resultColumns(result: DuckDBResult): { name: string; type: Type }[] {
  return result.columnTypes().map((type, at) => ({
    name: result.columnName(at),
    type: type.typeId === DuckDBTypeId.FLOAT ? DOUBLE : (typeOf(type.toString()) ?? VARCHAR),
  }));
}

/** The rows of any result as text. The driver's value classes keep every digit. */
export async function* textBatches(result: DuckDBResult, limit = Infinity): AsyncGenerator<Value[][]> {
  const isFloat = result.columnTypes().map(({ typeId }) => typeId === DuckDBTypeId.FLOAT);
  for await (const rows of result.yieldRows()) {
    yield rows.slice(0, Math.max(0, limit)).map((row) => row.map((value, at) => textOf(value, isFloat[at])));
    limit -= rows.length;
  }
}

function textOf(value: DuckDBValue, isFloat = false): Value {
  if (value === null) return null;
  if (value instanceof DuckDBBlobValue) return Buffer.from(value.bytes).toString('hex').toUpperCase();
  if (value instanceof DuckDBTimestampTZValue) return `${new DuckDBTimestampValue(value.micros).toString()}+00`;
  return isFloat && typeof value === 'number' ? floatText(value) : String(value);
}
