import type { DuckDBResult, DuckDBValue } from '@duckdb/node-api';
import { DuckDBTypeId } from '@duckdb/node-api/lib/DuckDBTypeId';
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
  const { DuckDBBlobValue, DuckDBTimestampTZValue, DuckDBTimestampValue } = await import('./library');
  const isFloat = result.columnTypes().map(({ typeId }) => typeId === DuckDBTypeId.FLOAT);
  const textOf = (value: DuckDBValue, at: number): Value => {
    if (value === null) return null;
    // The driver prints some infinities as far-off dates.
    if (typeof value === 'object' && 'isFinite' in value && !value.isFinite)
      return /^-|BC/.test(String(value)) ? '-infinity' : 'infinity';
    if (value instanceof DuckDBBlobValue) return Buffer.from(value.bytes).toString('hex').toUpperCase();
    if (value instanceof DuckDBTimestampTZValue) return `${new DuckDBTimestampValue(value.micros).toString()}+00`;
    return isFloat[at] && typeof value === 'number' ? floatText(value) : String(value);
  };
  for await (const rows of result.yieldRows()) {
    yield rows.slice(0, Math.max(0, limit)).map((row) => row.map(textOf));
    limit -= rows.length;
  }
}
