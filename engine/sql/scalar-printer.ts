import { shown } from '../algebra/build';
import type { Column } from '../algebra/column';
import { Failure } from '../algebra/failure';
import { flattened } from '../algebra/flatten';
import type { Site } from '../algebra/relation';
import { canFail, literal, type Composite, type Local, type Scalar, type Value } from '../algebra/scalar';
import { typeName, VARCHAR } from '../algebra/types';
import { MESSAGE_END, SITE, sqlOf, type Dialect, type Operand, type Operands, type Translation } from './dialect';

export interface PrintContext {
  readonly dialect: Dialect;
  /** How a built-in function is written. */
  translation(name: string): Translation;
  /** The value of a `variable` or `constant` node. */
  valueOf(scalar: Scalar): Value;
}

/** Prints the expressions of one statement, and remembers where each came from for the errors that it raises. */
export class ScalarPrinter {
  private readonly sites: Site[] = [];
  private readonly names = new Map<Column | Local, string>();

  constructor(private readonly context: PrintContext) {}

  /** A name that no other column of the statement has, so that none needs a qualifier. */
  nameOf(column: Column | Local): string {
    let name = this.names.get(column);
    if (!name)
      this.names.set(column, (name = `${plainName('name' in column ? column.name : 'local')}_${this.names.size + 1}`));
    return name;
  }

  print(scalar: Scalar, site: Site): string {
    try {
      return this.sited(this.operand(flattened(scalar)).sql, site);
    } catch (error) {
      throw error instanceof Failure ? error.at(site) : error;
    }
  }

  /** Fills in the site of the errors that this SQL can raise. */
  sited(sql: string, site: Site): string {
    return sql.includes(SITE) ? sql.replaceAll(SITE, this.markOf(site)).replaceAll(MESSAGE_END, '') : sql;
  }

  /** The failure behind a database's message, if this statement raised it. Of several sites the last is the innermost. */
  failureIn(message: string): Failure | undefined {
    const [, number, cause, text = ''] =
      /^[^<]*(?:<site (\d+)>)+(?:<(raised|limit)>)?([^]*?)(?:<end>[^]*)?$/.exec(message) ?? [];
    const site = this.sites[Number(number)];
    return site && new Failure(cause === 'raised' || cause === 'limit' ? cause : 'execution', text).at(site);
  }

  private markOf(site: Site): string {
    return `'<site ${this.sites.push(site) - 1}>'`;
  }

  private operand(scalar: Scalar): Operand {
    const { type } = scalar;
    if (scalar.kind === 'column') return { sql: this.nameOf(scalar.column), type };
    if (scalar.kind === 'local') return { sql: this.nameOf(scalar), type };
    if (scalar.kind === 'literal' || scalar.kind === 'variable' || scalar.kind === 'constant') {
      const value = scalar.kind === 'literal' ? scalar.value : this.context.valueOf(scalar);
      return { sql: this.context.dialect.literal(value, type), type, value };
    }
    if (scalar.kind === 'fault') return { sql: this.fault(scalar.args[0]), type };
    const args = argumentsOf(scalar).map((arg) => this.operand(arg));
    const translate = this.translation(scalar);
    if (UNSHARED.has(scalar.kind)) return { sql: translate(asOperands(args), type), type };
    const sql = this.context.dialect.share(sqlOf(args), (...names) =>
      translate(asOperands(args.map((arg, at) => ({ ...arg, sql: names[at] ?? arg.sql }))), type),
    );
    return { sql, type };
  }

  private fault(failing: Scalar | undefined): string {
    if (!failing || !('args' in failing)) return this.operand(literal(null, VARCHAR)).sql;
    const { procedures } = this.context.dialect;
    const bound: [string, string][] = [];
    const args = failing.args.map((arg): Scalar => {
      if (!('args' in arg) || arg.kind === 'constant') return arg;
      const local: Local = { kind: 'local', type: arg.type };
      bound.push([this.nameOf(local), this.operand(arg).sql]);
      return local;
    });
    const own = { ...failing, args };
    return procedures.bind(bound, procedures.fault(this.operand(own).sql, this.operand(refusalOf(own)).sql));
  }

  private translation(scalar: Composite): Translation {
    const { dialect } = this.context;
    const { procedures } = dialect;
    switch (scalar.kind) {
      case 'call':
      case 'aggregate':
        return this.context.translation(scalar.name);
      case 'conversion':
        return ([value], type) => dialect.conversion(value, type, scalar.cast ?? false);
      case 'required':
        return ([value]) => dialect.required(value, scalar.subject);
      case 'constant':
        return ([value]) => value.sql;
      case 'choice':
        return choice;
      case 'window':
        return (args) =>
          `${scalar.name.replace('running_', '')}(${sqlOf(args).join(', ') || (scalar.name === 'count' ? '*' : '')})`;
      case 'raise': {
        const cause = dialect.literal(scalar.cause === 'execution' ? '' : `<${scalar.cause}>`, VARCHAR);
        return ([message], type) =>
          `CAST(${procedures.raise(`${cause}, ${message.sql}`, scalar.cause === 'limit')} AS ${dialect.typeName(type)})`;
      }
      case 'sited':
        return ([value]) => value.sql.replaceAll(SITE, `${SITE}, ${this.markOf(scalar.site)}`);
      case 'let':
        return ([value, body]) => procedures.bind([[this.nameOf(scalar.local), value.sql]], body.sql);
      case 'loop':
        return ([first, condition, next]) =>
          procedures.loop(this.nameOf(scalar.local), first.sql, condition.sql, next.sql);
      case 'row':
        return (args) => procedures.row(sqlOf(args));
      case 'field':
        return ([row]) => procedures.field(row.sql, scalar.at);
      case 'attempt':
        return ([value]) => procedures.attempt(value.sql);
      case 'fault':
      case 'lifted':
      case 'outside':
        throw new Error(`A scalar of the kind ${scalar.kind} has no translation`);
      case 'operation': {
        const plain = dialect.operators[scalar.name];
        return isGuard(scalar) ? shortCircuit(scalar.name === 'or' ? 'TRUE' : 'FALSE', plain) : plain;
      }
    }
  }
}

/** The operands of these must stay where they stand. */
const UNSHARED = new Set<Scalar['kind']>(['aggregate', 'window', 'sited', 'let', 'loop', 'attempt']);

/** What to say where the database refuses an operation in words of its own, which a query cannot read. */
function refusalOf(scalar: Composite): Scalar {
  const words = (text: string): Scalar => literal(text, VARCHAR);
  const listed = (between: string): Scalar[] => scalar.args.flatMap((arg) => [words(between), shown(arg)]).slice(1);
  const args =
    scalar.kind === 'call'
      ? [words(`${scalar.name}(`), ...listed(', '), words(') cannot be computed.')]
      : [
          words('Overflow: '),
          ...listed('name' in scalar ? ` ${scalar.name} ` : ''),
          words(` does not fit ${typeName(scalar.type)}.`),
        ];
  return { kind: 'operation', name: '||', args, type: VARCHAR };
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
