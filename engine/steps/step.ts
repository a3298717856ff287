import { unknownColumns } from '../algebra/column';
import type { Load } from '../algebra/dataflow';
import { series, type Relation, type Site } from '../algebra/relation';
import { INVALID } from '../algebra/scalar';
import type { Format, Table } from '../algebra/storage';
import type { NamedColumns, Scope } from '../expressions/scope';
import type { Report } from '../syntax/diagnostics';
import type { Located, Place, Span } from '../syntax/place';
import { record, required, type Field, type Fields, type Values } from '../syntax/schema';
import { description, name } from '../syntax/values';
import type { YamlNode } from '../syntax/yaml-tree';

/** A type of dataflow step. Its keys drive validation and the manual. */
export interface StepType {
  readonly name: string;
  readonly help: string;
  readonly keys: Fields;
  /** Gives undefined where the step is too faulty to tell what its outputs are. */
  compile(node: YamlNode, step: Step): Result | undefined;
}

export interface Result {
  /** What other steps read as `Step`. */
  readonly output?: Relation;
  /** What they read as `Step.name`. */
  readonly named?: readonly { readonly name: string; readonly relation: Relation }[];
  readonly load?: Load;
}

/** A step's view of its dataflow and project. A lookup that fails has reported why. */
export interface Step {
  readonly name: string;
  readonly site: Site;
  readonly report: Report;
  /** Sees variables, and no columns. */
  readonly scope: Scope;
  input(reference: Located<string>): Input;
  format(reference: Located<string>): Format | undefined;
  table(reference: Located<string>): Table | undefined;
  /** The table that this step recreates: as its file declares it, or else a template table with these columns. */
  recreatedTable(reference: Located<string>, columns: Table['columns']): Table | undefined;
}

export interface Input extends NamedColumns {
  readonly relation: Relation;
}

interface Definition<F extends Fields> {
  readonly name: string;
  readonly help: string;
  readonly keys: F;
  bind(options: Values<F>, step: Step): Result | undefined;
}

export function stepType<F extends Fields>(definition: Definition<F>): StepType {
  const schema = record({ type: required(name, 'The type of the step.'), description, ...definition.keys });
  return {
    ...definition,
    compile(node, step) {
      const options = schema.read(node, step.report);
      return options && definition.bind(options, step);
    },
  };
}

export const from: Field<Located<string>> = required(
  name,
  'The step whose rows it reads. A named output is `Step.output`.',
);

export function placeIn(step: Step, span: Span): Place {
  return { file: step.site.file, span };
}

/** The step's site, narrowed to one of its keys. */
export function siteIn(step: Step, key: string, span: Span): Site {
  return { ...placeIn(step, span), label: `${step.site.label}, ${key}` };
}

/** Stands for the rows of something faulty. */
export function unknownRows(site: Site): Relation {
  return series(unknownColumns(site), INVALID, site);
}

/** Reports those of these keys that are given, and says whether there were any. */
export function refuseKeys<K extends string>(
  options: { readonly keySpans: { readonly [P in K]?: Span } },
  keys: K[],
  why: string,
  step: Step,
): boolean {
  const given = keys.flatMap((key) => {
    const span = options.keySpans[key];
    return span ? [{ key, span }] : [];
  });
  for (const { key, span } of given) step.report('conflicting-keys', span, `'${key}' ${why}.`);
  return given.length > 0;
}
