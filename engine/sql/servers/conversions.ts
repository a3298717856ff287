import { datePattern } from '../../algebra/date-pattern';
import { isWidening } from '../../algebra/type-rules';
import { BIGINT, INT, isExact, isInteger, typeName, VARCHAR, type Type } from '../../algebra/types';
import { byPattern } from './dates';
import { decline, type ServerDialect } from './dialect';
import { as, asDouble, narrowed, truncated } from './numbers';
import { condition, exact, guarded, keyOf, testOf, type Operand } from './operand';

const ISO_DATE = datePattern('YYYY-MM-DD');
/** Long enough for any exact number. */
const DIGITS: Type = { kind: 'varchar', length: 41 };

export function conversion(value: Operand, to: Type, dialect: ServerDialect): Operand {
  const { type: from, isGiven } = value;
  const made = (sql: string): Operand => ({ sql, type: to, isGiven });
  if (to.kind === 'varchar') return limited(asText(value, dialect), to, dialect);
  if (from.kind === 'varchar') return isInteger(to) ? made(integerOf(value, to, dialect)) : unknown(from, to);
  if (to.kind === 'boolean') return condition(`(${value.sql} <> 0)`, dialect, isGiven);
  if (from.kind === 'boolean') return conversion({ sql: oneOrZero(value, dialect), type: INT, isGiven }, to, dialect);
  if (to.kind === 'double') return made(asDouble(value, dialect));
  if (isWidening(from, to)) return { ...made(as(value, to, dialect)), bare: value.bare ?? value.sql };
  if (isExact(from)) return made(narrowed(isInteger(to) ? truncated(value, 0, dialect) : value.sql, to, dialect));
  return from.kind === 'datetime' ? made(dialect.cast(value.sql, to)) : unknown(from, to);
}

function unknown(from: Type, to: Type): never {
  return decline(`servers have their own rules to convert ${typeName(from)} to ${typeName(to)}`);
}

export function oneOrZero(value: Operand, dialect: ServerDialect): string {
  const test = testOf(value, dialect);
  return `CASE WHEN ${test} THEN 1 WHEN NOT ${test} THEN 0 END`;
}

function asText(value: Operand, dialect: ServerDialect): Operand {
  const { sql, type, isGiven } = value;
  const made = (text: string, length: number): Operand => ({
    sql: text,
    type: { kind: 'varchar', length },
    isGiven,
    isLoose: dialect.text.isLoose,
  });
  if (type.kind === 'varchar') return value;
  if (type.kind === 'date') return made(byPattern(value, ISO_DATE, dialect), 10);
  if (!isExact(type)) return unknown(type, VARCHAR);
  const length = type.kind === 'decimal' ? type.precision + 3 : type.kind === 'int' ? 11 : 20;
  // The value may have fewer decimals than its type.
  return made(dialect.cast(type.kind === 'decimal' ? dialect.cast(sql, type) : sql, DIGITS), length);
}

function limited(text: Operand, to: Type & { kind: 'varchar' }, dialect: ServerDialect): Operand {
  if (isWidening(text.type, to)) return { ...text, type: to };
  const { sql, type, isGiven } = exact(text, dialect);
  const problem = `${dialect.text.length(sql, type)} > ${to.length}`;
  return { sql: guarded(problem, sql, dialect), type: to, isGiven, isLoose: dialect.text.isLoose };
}

/** Only text that is spelt just as the number would be written. */
function integerOf(text: Operand, to: Type, dialect: ServerDialect): string {
  const number = { sql: dialect.cast(text.sql, BIGINT), type: BIGINT };
  const problem = `${keyOf(asText(number, dialect), dialect)} <> ${keyOf(text, dialect)}`;
  return guarded(problem, narrowed(number.sql, to, dialect), dialect);
}
