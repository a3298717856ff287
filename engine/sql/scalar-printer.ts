import type { Column } from '../algebra/column';
import { Failure } from '../algebra/failure';
import type { Site } from '../algebra/relation';
import { canFail, type Composite, type Scalar, type Value } from '../algebra/scalar';
import { SITE, sqlOf, type Dialect, type DialectName, type Operand, type Operands, type Translation } from './dialect';

export interface PrintContext {
  readonly dialect: Dialect;
  /** How a built-in function is written in a dialect. */
  translation(name: string, dialect: DialectName): Translation;
  /** The value of a `variable` or `constant` node. */
  valueOf(scalar: Scalar): Value;
}

/** Prints the expressions of one statement, and remembers where each came from for the errors that it raises. */
export class ScalarPrinter {
  private readonly sites: Site[] = [];
  private readonly names = new Map<Column, string>();

  constructor(private readonly context: PrintContext) {}

  /** A name that no other column of the statement has, so that none needs a qualifier. */
  nameOf(column: Column): string {
    let name = this.names.get(column);
    if (!name) this.names.set(column, (name = `${plainName(column.name)}_${this.names.size + 1}`));
    return name;
  }

  print(scalar: Scalar, site: Site): string {
    try {
      return this.sited(this.operand(scalar).sql, site);
    } catch (error) {
      throw error instanceof Failure ? error.at(site) : error;
    }
  }

  /** Fills in the site of the errors that this SQL can raise. */
  sited(sql: string, site: Site): string {
    return sql.includes(SITE) ? sql.replaceAll(SITE, `'<site ${this.sites.push(site) - 1}>'`) : sql;
  }

  /** The failure behind a database's message, if it is one that this statement raised. */
  failureIn(message: string): Failure | undefined {
    const [, number, text = ''] = /^[^<]*<site (\d+)>([^]*)/.exec(message) ?? [];
    const site = this.sites[Number(number)];
    return site && new Failure('execution', text).at(site);
  }

  private operand(scalar: Scalar): Operand {
    const { type } = scalar;
    if (scalar.kind === 'column') return { sql: this.nameOf(scalar.column), type };
    if (scalar.kind === 'literal' || scalar.kind === 'variable' || scalar.kind === 'constant') {
      const value = scalar.kind === 'literal' ? scalar.value : this.context.valueOf(scalar);
      return { sql: this.context.dialect.literal(value, type), type, value };
    }
    const args = argumentsOf(scalar).map((arg) => this.operand(arg));
    const translate = this.translation(scalar);
    if (scalar.kind === 'aggregate') return { sql: translate(asOperands(args), type), type };
    const sql = this.context.dialect.share(sqlOf(args), (...names) =>
      translate(asOperands(args.map((arg, at) => ({ ...arg, sql: names[at] ?? arg.sql }))), type),
    );
    return { sql, type };
  }

  private translation(scalar: Composite): Translation {
    const { dialect } = this.context;
    switch (scalar.kind) {
      case 'call':
      case 'aggregate':
        return this.context.translation(scalar.name, dialect.name);
      case 'conversion':
        return ([value], type) => dialect.conversion(value, type, scalar.cast ?? false);
      case 'required':
        return ([value]) => dialect.required(value, scalar.subject);
      case 'constant':
        return ([value]) => value.sql;
      case 'choice':
        return choice;
      case 'operation': {
        const plain = dialect.operators[scalar.name];
        return isGuard(scalar) ? shortCircuit(scalar.name === 'or' ? 'TRUE' : 'FALSE', plain) : plain;
      }
    }
  }
}

export function plainName(name: string): string {
  return name
    .replace(/\W+/g, '_')
    .replace(/^(?![a-z])/i, 'c')
    .slice(0, 24);
}

function asOperands(args: Operand[]): Operands {
  return args as unknown as Operands;
}

function choice(args: Operands): string {
  const words = sqlOf(args).map((sql, at) => `${at === args.length - 1 ? 'ELSE' : at % 2 ? 'THEN' : 'WHEN'} ${sql}`);
  return `CASE ${words.join(' ')} END`;
}

/** SQL may evaluate both sides of `x != 0 and 1 / x > 2`. The language stops at the first operand that decides. */
function isGuard(scalar: Composite): boolean {
  return scalar.kind === 'operation' && ['and', 'or'].includes(scalar.name) && scalar.args.slice(1).some(canFail);
}

/** A guard names its first operand twice, which makes that eager. So it may have only two. */
function argumentsOf(scalar: Composite): readonly Scalar[] {
  if (scalar.args.length <= 2 || !isGuard(scalar)) return scalar.args;
  const middle = scalar.args.length >> 1;
  const halves = [scalar.args.slice(0, middle), scalar.args.slice(middle)];
  return halves.flatMap((args) => (args.length === 1 ? args : [{ ...scalar, args }]));
}

function shortCircuit(decisive: 'TRUE' | 'FALSE', plain: Translation): Translation {
  return (args, type) => `CASE WHEN ${args[0].sql} IS ${decisive} THEN ${decisive} ELSE ${plain(args, type)} END`;
}
