import { isNested } from '../../algebra/nested';
import { goesOnAfter } from '../../algebra/build';
import type { Column } from '../../algebra/column';
import {
  canFail,
  INVALID,
  isClosed,
  operandsOf,
  partsOf,
  rewrite,
  someOf,
  type Composite,
  type OperationName,
  type Scalar,
  type Value,
} from '../../algebra/scalar';
import { BIGINT, hasDate, isInteger, isNumber, VARCHAR } from '../../algebra/types';
import { isVolatile } from '../../idioms/attempt';
import { hintFor, isAmong, ordered, same } from './comparisons';
import { conversion } from './conversions';
import { plusDays } from './dates';
import { decline, type ServerDialect } from './dialect';
import { as, numeric } from './numbers';
import { condition, exact, guarded, testOf, type Operand, type Operands, type ServerTranslation } from './operand';

export interface ServerContext {
  readonly dialect: ServerDialect;
  /** Declines a function that has none. */
  translation(name: string): ServerTranslation;
  /** The value of an expression that reads no column, or undefined where it is not known yet. */
  valueOf(scalar: Scalar): Value | undefined;
}

/** An operand may be repeated, so nested expressions grow exponentially. */
const LONGEST = 100_000;
const PER_ROW = new Set<Scalar['kind']>(['column', 'aggregate', 'window', 'outside', 'lifted']);

/** Prints expressions for a server, or declines to. */
export class ServerScalars {
  private readonly dialect: ServerDialect;

  constructor(
    private readonly context: ServerContext,
    private readonly read: (column: Column) => Operand,
  ) {
    this.dialect = context.dialect;
  }

  /** A condition that rows have to meet. */
  term(scalar: Scalar): string {
    const isSame = scalar.kind === 'operation' && scalar.name === 'same' && !isFixed(scalar);
    if (!isSame) return testOf(this.operand(scalar), this.dialect);
    const [a, b] = this.operands(scalar);
    return same(a, b, true, this.dialect);
  }

  /** A condition that holds at least where an equality of texts does, whatever the column's collation. */
  hint(scalar: Scalar): string {
    if (scalar.kind !== 'operation' || (scalar.name !== '=' && scalar.name !== 'in')) decline('it is no equality');
    const [value, ...list] = this.operands(scalar);
    return hintFor(value, list, this.dialect) ?? decline('it compares no column with constants');
  }

  operand(scalar: Scalar): Operand {
    const { type } = scalar;
    if (isNested(type)) decline('only DuckDB has nested values');
    if (type.kind === 'row') decline('it calls lookup or lookup_ext, or a function that needs several values at once');
    if (scalar.kind === 'column') return this.read(scalar.column);
    if (isFixed(scalar)) return this.fixed(scalar);
    if (!('args' in scalar)) decline('a function keeps a value in a loop');
    const operand = this.composite(scalar);
    return operand.sql.length > LONGEST ? decline('an expression would be too long') : operand;
  }

  private fixed(scalar: Scalar): Operand {
    const { type } = scalar;
    const value = scalar.kind === 'literal' ? scalar.value : this.context.valueOf(scalar);
    if (value === undefined)
      return {
        sql: `{${
          partsOf(scalar)
            .flatMap((part) => (part.kind === 'variable' ? [part.name] : []))
            .join(', ') || 'constant'
        }}`,
        type,
      };
    return { sql: this.dialect.literal(value, type), type, value, isGiven: value !== null };
  }

  private operands({ args }: Composite): Operands {
    return args.map((arg) => this.operand(arg)) as unknown as Operands;
  }

  private composite(scalar: Composite): Operand {
    const { dialect } = this;
    const [first = INVALID, second = INVALID] = scalar.args;
    switch (scalar.kind) {
      case 'sited':
        return this.operand(first);
      case 'let':
        if (canFail(first) && !alwaysReads(second, scalar.local))
          decline('a function computes a value that it may not use');
        return this.operand(rewrite(second, (part) => (part === scalar.local ? first : undefined)));
      case 'required': {
        const value = this.operand(first);
        if (value.isGiven) return value;
        const { type, isLoose } = value;
        return { sql: guarded(`${value.sql} IS NULL`, value.sql, dialect), type, isLoose, isGiven: true };
      }
      case 'conversion':
        return conversion(this.operand(first), scalar.type, dialect);
      case 'choice':
        return this.choice(scalar);
      case 'operation':
        return this.operation(scalar.name, this.operands(scalar), scalar);
      case 'call':
      case 'aggregate': {
        const translate = this.context.translation(scalar.name);
        const args = this.operands(scalar).map((arg) => exact(arg, dialect)) as unknown as Operands;
        const isGiven = scalar.name === 'coalesce' ? args.some((arg) => arg.isGiven) : scalar.name === 'count';
        return this.computed(translate(args, scalar.type, dialect), scalar, isGiven);
      }
      case 'attempt':
      case 'fault':
        return decline('only DuckDB can catch the error of one row');
      case 'raise':
        return decline('it raises an error');
      default:
        return decline('a function loops, or keeps several values at once');
    }
  }

  private computed(sql: string, { type }: Scalar, isGiven?: boolean): Operand {
    return { sql, type, isGiven, isLoose: type.kind === 'varchar' && this.dialect.text.isLoose };
  }

  /** A server would compute a branch that always fails before it looks at any row. So the conditions are tested twice. */
  private choice(scalar: Composite): Operand {
    const { args, type } = scalar;
    const isResult = (at: number): boolean => at % 2 === 1 || at === args.length - 1;
    const parts = args.map((arg, at) =>
      isResult(at) && raises(arg) ? undefined : exact(this.operand(arg), this.dialect),
    );
    const chosen = (result: (part: Operand | undefined) => string): string => {
      const words = parts.map((part, at) =>
        part && !isResult(at)
          ? `WHEN ${testOf(part, this.dialect)}`
          : `${at === args.length - 1 ? 'ELSE' : 'THEN'} ${result(part)}`,
      );
      return `CASE ${words.join(' ')} END`;
    };
    const sql = chosen((part) => part?.sql ?? this.dialect.literal(null, type));
    const isGiven = parts.every((part, at) => !isResult(at) || (part?.isGiven ?? !part));
    const problem = `${chosen((part) => (part ? '0' : '1'))} = 1`;
    return this.computed(parts.includes(undefined) ? guarded(problem, sql, this.dialect) : sql, scalar, isGiven);
  }

  private operation(name: OperationName, args: Operands, scalar: Composite): Operand {
    const { dialect } = this;
    const [a, b, c] = args;
    const isGiven = args.every((arg) => arg.isGiven);
    const test = (sql: string, isTwoValued = isGiven): Operand => condition(sql, dialect, isTwoValued);
    switch (name) {
      case 'and':
      case 'or':
        return test(`(${args.map((arg) => testOf(arg, dialect)).join(` ${name.toUpperCase()} `)})`);
      case 'not':
        return test(`(NOT ${testOf(a, dialect)})`);
      case 'is null':
        return test(`(${a.bare ?? a.stored?.sql ?? a.sql} IS NULL)`, true);
      case '=':
      case 'in':
        return test(isAmong(a, args.slice(1), dialect));
      case '!=':
        return test(`(NOT ${isAmong({ ...a, stored: undefined }, [{ ...b, stored: undefined }], dialect)})`);
      case 'same':
        return test(same(a, b, false, dialect), true);
      case '<':
      case '<=':
      case '>':
      case '>=':
        return test(ordered(name, a, b, dialect));
      case 'between':
        return test(`(${ordered('>=', a, b, dialect)} AND ${ordered('<=', a, c, dialect)})`);
      case 'like':
        return test(dialect.text.like(exact(a, dialect).sql, b.value ?? decline('the pattern of like is no constant')));
      case '||': {
        const parts = args.map((arg) => exact(arg, dialect).sql);
        return this.computed(
          dialect.text.concat(parts, scalar.type.kind === 'varchar' ? scalar.type : VARCHAR),
          scalar,
          true,
        );
      }
      case 'negate':
        if (!isNumber(a.type)) decline('servers differ on intervals');
        return this.computed(`(0 - ${as(a, scalar.type, dialect)})`, scalar, isGiven);
      default:
        if (isNumber(a.type) && isNumber(b.type))
          return this.computed(numeric(name, a, b, scalar.type, dialect), scalar, isGiven);
        return this.computed(this.temporal(name, a, b), scalar, isGiven);
    }
  }

  private temporal(name: OperationName, a: Operand, b: Operand): string {
    if (a.type.kind === 'date' && b.type.kind === 'date') return this.dialect.dates.days(b.sql, a.sql);
    const [moment, days] = hasDate(a.type) ? [a, b] : [b, a];
    if (!isInteger(days.type)) decline('servers differ on intervals');
    return plusDays(moment, `(0 ${name} ${as(days, BIGINT, this.dialect)})`, this.dialect);
  }
}

/** Whether it has one value for all rows, which DuckDB can compute beforehand. */
export function isFixed(scalar: Scalar): boolean {
  return !raises(scalar) && !someOf(scalar, (part) => PER_ROW.has(part.kind) || isVolatile(part)) && isClosed(scalar);
}

function raises(scalar: Scalar): boolean {
  return scalar.kind === 'raise' || (scalar.kind === 'sited' && scalar.args.some(raises));
}

/** Whether the local is evaluated whatever the values are. */
function alwaysReads(body: Scalar, local: Scalar): boolean {
  const operands = 'args' in body && goesOnAfter(body) ? body.args.slice(0, 1) : operandsOf(body);
  return body === local || operands.some((operand) => alwaysReads(operand, local));
}
