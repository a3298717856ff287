import type { DeclaredColumn } from '../../algebra/column';
import { holdsNested, spellingOf, type Format } from '../../algebra/storage';
import { isNumber, typeName } from '../../algebra/types';
import { shown, text } from '../../sql/duckdb/basics';
import { withTime } from '../../sql/duckdb/read-text';
import type { Field } from './connector';

/** A field whose `value` is the name of a column that holds it, so that naming it twice costs nothing. */
export interface CheckedField extends Field {
  readonly column: DeclaredColumn;
}

function isBad({ column, value, isGiven }: CheckedField): string {
  return column.nullable ? `CASE WHEN ${value} IS NULL THEN ${isGiven} END` : `${value} IS NULL`;
}

export function hasProblem(field: CheckedField): string {
  return field.problem ? `(${isBad(field)} OR ${field.problem} IS NOT NULL)` : isBad(field);
}

/** A text that names every problem of the row, or NULL. */
export function problemsOf(fields: readonly CheckedField[], format: Format): string {
  const problems = fields.map((field) => {
    const problem = `CASE WHEN ${field.isGiven} THEN concat(${shown(field.text)}, ${unfit(field, format)}) ELSE 'a value is required' END`;
    return `CASE WHEN ${isBad(field)} THEN concat(${text(`${field.column.name}: `)}, ${problem}) ELSE ${field.problem ?? 'NULL'} END`;
  });
  return `nullif(concat_ws('; ', ${problems.join(', ')}), '')`;
}

function unfit({ column, text: value }: CheckedField, format: Format): string {
  const [{ type }, spelling] = [column, spellingOf(column, format)];
  const name = typeName(type);
  if (type.kind === 'varchar') return `' has ', length(${value}), ${text(` characters, too many for ${name}`)}`;
  const message = text(` is no ${name}`);
  if (format.type === 'parquet') return message;
  if (isNumber(type) && !holdsNested(format.type)) {
    const { decimal = '.', thousands } = spelling;
    const advice = ` with the format's decimal '${decimal}' and ${thousands ? `thousands '${thousands}'` : 'no thousands'}`;
    const hints = [
      `WHEN regexp_matches(${value}, '[0-9]E[+][0-9]') THEN ', and a spreadsheet may have rounded it'`,
      `WHEN contains(${value}, ${text(decimal === '.' ? ',' : '.')}) THEN ${text(advice)}`,
    ];
    return `${message}, CASE ${hints.join(' ')} END`;
  }
  const patterns = {
    date: spelling.date?.text ?? 'yyyy-mm-dd',
    time: spelling.time?.text ?? 'hh24:mi:ss',
    datetime: (spelling.datetime ?? withTime(spelling))?.text ?? 'yyyy-mm-dd hh24:mi:ss',
  };
  if (type.kind !== 'date' && type.kind !== 'time' && type.kind !== 'datetime') return message;
  const hasOffset = `${!spelling.offsets} AND regexp_matches(${value}, '[0-9][+-][01][0-9]:[0-5][0-9]$')`;
  const advice = text(" has an offset from UTC, and the format has no 'offsets'");
  return `CASE WHEN ${hasOffset} THEN ${advice} ELSE ${text(` is no ${name} of the pattern ${patterns[type.kind]}`)} END`;
}
