import { unknownColumns, type DeclaredColumn } from '../algebra/column';
import type { Flow, Load, Sample, Validation } from '../algebra/dataflow';
import { mapping, series, type Mapping, type Site } from '../algebra/relation';
import { INVALID, type Scalar } from '../algebra/scalar';
import type { Format, Table } from '../algebra/storage';
import type { Category } from '../cleansing/vocabulary';
import { declares, declaresColumn, type Entity } from '../expressions/notes';
import type { Scope } from '../expressions/scope';
import { streamOf, type Stream } from '../idioms/stream';
import type { Expression } from '../syntax/ast';
import type { Report } from '../syntax/diagnostics';
import type { Located, Place, Span } from '../syntax/place';
import {
  record,
  required,
  type Field,
  type Fields,
  type Forms,
  type Named,
  type Values,
  type Variant,
} from '../syntax/schema';
import { description, link, name } from '../syntax/values';
import type { YamlNode } from '../syntax/yaml-tree';
import type { ChangeLog } from './changes/change-log';

/** A type of dataflow step. Its keys drive validation, the diagram's form and the manual. */
export interface StepType extends Variant {
  /** The name of a codicon. */
  readonly icon: string;
  /** The keys that a new step starts with in the diagram, as YAML. */
  readonly starter?: string;
  readonly keys: Fields;
  /** Where it needs one of several sets of keys beside the required ones: those sets. */
  readonly forms?: Forms;
  /** Gives undefined where the step is too faulty to tell what its outputs are. */
  compile(node: YamlNode, step: Step): Result | undefined;
}

export interface Result {
  /** What other steps read as `Step`. */
  readonly output?: Output;
  /** What they read as `Step.name`. */
  readonly named?: readonly NamedOutput[];
  readonly load?: Load;
  readonly sample?: Sample;
  readonly validation?: Validation;
  /** What a container holds. */
  readonly inner?: Parts;
  /** A name under which `output` can be read too. */
  readonly alias?: NamedOutput;
  /** The columns that a target may be given. */
  readonly takes?: readonly DeclaredColumn[];
}

/** What the steps of a dataflow or container come to. */
export interface Parts extends Omit<Flow, 'audit'> {
  /** The table columns that they number rows for. */
  readonly numbered: readonly string[];
}

export interface Output extends Stream {
  /** Set by a comparison that feeds a history step, which is then the only one that may read it. */
  readonly history?: { readonly reader: string; readonly log: ChangeLog };
}

export interface NamedOutput {
  readonly name: string;
  /** Where the user names it. Left out where the type of the step does. */
  readonly place?: Place;
  readonly stream: Stream;
  /**
   * Set for rows that the step turns away. Rows that are `bad` are counted in the run's summary even if a step reads them,
   * and an output that is `unlikely` to get rows may stay unread without a warning at validation.
   */
  readonly turnedAway?: 'bad' | 'other' | 'unlikely';
}

/** A step's view of its dataflow and project. A lookup that fails has reported why. */
export interface Step {
  readonly name: string;
  /** Its name in logs: `Outer/Inner` inside a container. */
  readonly link: string;
  /** As it is written. */
  readonly node: YamlNode;
  readonly site: Site;
  readonly report: Report;
  /** Sees variables, and no columns. */
  readonly scope: Scope;
  input(reference: Located<string>): Input;
  /** The first step of this type whose `from` is this step. */
  follower(type: string): Named<YamlNode> | undefined;
  format(reference: Located<string>): Format | undefined;
  table(reference: Located<string>): Table | undefined;
  /** The table that this step recreates: as its file declares it, or else a template table with these columns. */
  recreatedTable(reference: Located<string>, columns: Table['columns']): Table | undefined;
  container(
    reference: Located<string>,
    args: readonly Named<Expression>[],
    inputs: readonly Named<GivenInput>[],
  ): Result | undefined;
  /** The arguments are bound in this scope. */
  rule(reference: Located<string>, args: readonly Named<Expression>[], scope: Scope): Judgement | undefined;
  cleansing(reference: Located<string>): readonly Category[] | undefined;
}

/** What a rule asks of a row: the `expression` has to be true wherever the `filter` is. */
export interface Judgement {
  readonly filter?: Scalar;
  readonly expression: Scalar;
}

export interface Input extends Output {
  readonly name: string;
  /** What its name stands for. */
  readonly entity?: Entity;
}

/** An input of a container, with the place of the link that feeds it. */
export interface GivenInput extends Input {
  readonly link: Span;
}

interface Definition<F extends Fields> extends Pick<StepType, 'name' | 'help' | 'icon' | 'starter'> {
  readonly keys: F;
  readonly forms?: readonly (readonly (keyof F & string)[])[];
  bind(options: Values<F>, step: Step): Result | undefined;
}

export function stepType<F extends Fields>(definition: Definition<F>): StepType {
  const schema = record(
    { type: required(name, 'The type of the step.'), description, ...definition.keys },
    definition.forms,
  );
  return {
    ...definition,
    schema,
    compile(node, step) {
      const options = schema.read(node, step.report);
      return options && definition.bind(options, step);
    },
  };
}

export const from: Field<Located<string>> = required(
  link,
  'The step whose rows it reads. A named output is `Step.output`.',
);

/** The scope of expressions that a `Computation` evaluates for each row of the first input. */
export function rowScope(step: Step, first: Input, ...others: Input[]): Scope {
  return { inputs: [first, ...others], rows: first, ...step.scope };
}

export function placeIn(step: Step, span: Span): Place {
  return { file: step.site.file, span };
}

/** The input under the name that `as` gives it. */
export function aliased(input: Input, alias: Located<string> | undefined, step: Step): Input {
  if (!alias) return input;
  const entity: Entity = { kind: 'alias', name: alias.value, place: placeIn(step, alias.span) };
  step.scope.observe?.({ ...declares(entity), rows: input });
  return { ...input, name: alias.value, entity };
}

/** A new column, whose name the user has written at this span. */
export function namedMapping(name: Located<string>, value: Scalar, step: Step): Mapping {
  const made = mapping(name.value, value, placeIn(step, name.span));
  step.scope.observe?.(declaresColumn(made.column));
  return made;
}

/** For a second look at names that stand for something else in the first place. */
export function unobserved(step: Step): Step {
  return { ...step, scope: { ...step.scope, observe: undefined } };
}

/** The step's site, narrowed to one of its keys. */
export function siteIn(step: Step, key: string, span: Span): Site {
  const { file, label, step: name } = step.site;
  return { file, span, label: `${label}, ${key}`, step: name };
}

/** Stands for the rows of something faulty. It claims an order, so that no warning follows from the fault. */
export function unknownRows(site: Site): Stream {
  return streamOf(series(unknownColumns(site), INVALID, site));
}

/** Reports those of these keys that are given, and says whether there were any. */
export function refuseKeys<K extends string>(
  options: { readonly keySpans: { readonly [P in K]?: Span } },
  keys: K[],
  why: string,
  step: Step,
): boolean {
  const given = keys.filter((key) => options.keySpans[key]);
  for (const key of given) step.report('conflicting-keys', options.keySpans[key] ?? step.site.span, `'${key}' ${why}.`);
  return given.length > 0;
}

/** `what` says what depends on the order. */
export function warnIfUnordered(input: Input, span: Span | undefined, what: string, step: Step): void {
  if (input.relation.ordered) return;
  step.report(
    'unordered',
    span ?? step.site.span,
    `The rows of ${input.name} have no order, so ${what} is chance. Sort them first.`,
  );
}
