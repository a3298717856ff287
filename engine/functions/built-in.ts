import type { DeclaredColumn } from '../algebra/column';
import type { Flow } from '../algebra/dataflow';
import { parseDatePattern, whyUnreadable, type DatePattern } from '../algebra/date-pattern';
import { Failure } from '../algebra/failure';
import type { NullRule, Scalar } from '../algebra/scalar';
import type { Format, Table } from '../algebra/storage';
import type { Type } from '../algebra/types';
import type { Stream } from '../idioms/stream';
import type { Operand, Translation } from '../sql/dialect';
import type { ServerTranslation } from '../sql/servers/operand';
import type { Expression } from '../syntax/ast';
import { sameName } from '../syntax/names';

/** One built-in function: its signature, help, tested examples and meaning. */
export type BuiltIn = Description & (Translated | Expanded | Effect | Listed);

interface Description {
  readonly name: string;
  readonly takes: readonly Parameter[];
  readonly help: string;
  /** An expression and the text of its value, or null. Each is a test, and a line of the manual. */
  readonly examples: readonly (readonly [string, string | null])[];
  /** An aggregate's examples run over a column `x` that holds 1, 2, 2, 5 and NULL. */
  readonly aggregate?: boolean;
  /** By default `passes`. */
  readonly nulls?: NullRule;
  /** The most characters that its result can have, where its type does not tell. */
  readonly longest?: (args: Arguments) => number;
}

type Returns = Type | ((args: Arguments) => Type);

/** Written for DuckDB, and for database servers if they can do it with the language's meaning. */
interface Translated {
  readonly returns: Returns;
  readonly duckdb: Translation;
  readonly server?: ServerTranslation;
}

/** Stands for other parts of the algebra, so no dialect needs to know it. */
interface Expanded {
  expand(args: Arguments, site: CallSite): Scalar;
}

/** Takes tables, columns or lists, and so reads its arguments itself. */
interface Listed {
  read(args: readonly Expression[], site: CallSite): Scalar;
}

/** Does something outside the query, and so is performed by the runtime. */
interface Effect {
  readonly returns: Returns;
  /** One that only `reads` needs no second call for the same arguments, and is made in previews too. */
  readonly effect: 'reads' | 'changes';
}

/** What a function may ask about the place where it is called. A lookup that fails has reported why. */
export interface CallSite {
  /** The rows that the call is made for. A script has none. */
  readonly rows?: Stream;
  /** Binds an argument, for a column or a setting of this type if one is given. */
  value(argument: Expression, type?: Type): Scalar;
  /** Gives a column's value and an argument one type. */
  alike(column: Scalar, argument: Expression): Scalar[];
  table(argument: Expression): Table | undefined;
  format(argument: Expression): Format | undefined;
  columnOf(table: Table, argument: Expression): DeclaredColumn | undefined;
  checkDatastore(name: string): void;
  checkScorecard(name: string): void;
  /** Says that the call numbers rows for this column. */
  numbers(table: Table, column: string): void;
  /** Says that the call wants a link's number of rows. A name that is left out may be any. */
  counts(dataflow: string | undefined, link: string | undefined): void;
  /** Left out where it is too faulty to tell. `part` is the link or label that the call asks about. */
  dataflow(name: string, part?: string): Flow | undefined;
}

/** The binder has checked how many there are, so a function takes the ones that it needs by position. */
export type Arguments = readonly [Scalar, Scalar, Scalar, ...Scalar[]];

/**
 * What an argument has to be. `date` is a date or a datetime, and `temporal` a time too. All the `alike` arguments of a
 * call get one type.
 */
export type Accepts =
  'text' | 'integer' | 'number' | 'date' | 'time' | 'temporal' | 'interval' | 'condition' | 'alike' | 'any';

export interface Parameter {
  readonly name: string;
  readonly accepts: Accepts;
  readonly optional?: boolean;
  /** The parameters that repeat do so together, and stand in a row. */
  readonly repeats?: boolean;
  /** Set where the value has to be the same for all rows. It throws a failure for a value that will not do. */
  readonly setting?: (value: string) => unknown;
  readonly choices?: readonly string[];
}

/** Parameters in short: `start: integer`, `length?: integer` if it is optional, `value...: alike` if it repeats. */
export function takes(...parameters: (`${string}: ${Accepts}` | Parameter)[]): Parameter[] {
  return parameters.map((parameter) => {
    if (typeof parameter !== 'string') return parameter;
    const [name = '', accepts] = parameter.split(': ') as [string, Accepts];
    return {
      name: name.replace(/[?.]+$/, ''),
      accepts,
      optional: name.endsWith('?'),
      repeats: name.includes('...'),
    };
  });
}

export function signatureOf({ name, takes: parameters }: BuiltIn): string {
  return `${name}(${parameters.map(parameterText).join(', ')})`;
}

export function parameterText({ name, repeats, optional }: Parameter): string {
  const word = repeats ? `${name}…` : name;
  return optional ? `[${word}]` : word;
}

/** A text argument that shapes the SQL itself, such as a pattern or a unit. */
export interface Setting<T> extends Parameter {
  /** What it says, or undefined where it is left out or NULL. */
  of(argument: Operand | Scalar | undefined): T | undefined;
  /** The same, for a setting that the function cannot do without. */
  needed(argument: Operand): T;
}

export function setting<T>(name: string, parse: (value: string) => T): Setting<T> {
  const of = (argument: Operand | Scalar | undefined): T | undefined =>
    argument && 'value' in argument && typeof argument.value === 'string' ? parse(argument.value) : undefined;
  const bare = name.replace('?', '');
  const needed = (argument: Operand): T => of(argument) ?? refuse(`The ${bare} is NULL.`);
  return { name: bare, accepts: 'text', optional: name.endsWith('?'), setting: parse, of, needed };
}

export function refuse(message: string): never {
  throw new Failure('execution', message);
}

/** A setting that is one of a few words. */
export function oneOf<T>(name: string, choices: Readonly<Record<string, T>>): Setting<T> {
  const parsed = setting(name, (value) => {
    const chosen = Object.entries(choices).find(([word]) => sameName(word, value.trim()));
    const words = Object.keys(choices)
      .map((word) => `'${word}'`)
      .join(', ');
    return chosen ? chosen[1] : refuse(`'${value}' is no ${name.replace('?', '')} here. Choose from ${words}.`);
  });
  return { ...parsed, choices: Object.keys(choices) };
}

export function patternOf(value: string): DatePattern {
  const pattern = parseDatePattern(value);
  return typeof pattern === 'string' ? refuse(pattern) : pattern;
}

export function readablePatternOf(value: string): DatePattern {
  const pattern = patternOf(value);
  const problem = whyUnreadable(pattern);
  return problem ? refuse(problem) : pattern;
}

/** A call that the runtime performs. */
export function outside(name: string, args: readonly Scalar[], type: Type, pure: boolean): Scalar {
  return { kind: 'outside', name, args, type, pure };
}

/** The text of an argument that is written as a constant. */
export function constantText(argument: Scalar | undefined): string | undefined {
  return (argument?.kind === 'literal' ? argument.value : undefined) ?? undefined;
}

export const firstType = ([first]: Arguments): Type => first.type;

/** An optional operand's SQL, or this where it is left out. */
export function sqlOr(operand: Operand | undefined, fallback: string): string {
  return operand?.sql ?? fallback;
}

export function oneOrZero(condition: string): string {
  return `CAST(coalesce(${condition}, false) AS INTEGER)`;
}

/** The sections of the reference. */
export const GROUPS = [
  'Text',
  'Date',
  'Conversion',
  'Math',
  'Choice',
  'Aggregate',
  'Row',
  'Nested',
  'Database',
  'Run',
  'System',
] as const;
export type Group = (typeof GROUPS)[number];

export function inGroup(group: Group, functions: readonly BuiltIn[]): { group: Group; functions: readonly BuiltIn[] } {
  return { group, functions };
}
