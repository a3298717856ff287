import { aggregateOf, held, number, onlyIf, or } from '../algebra/build';
import type { Column } from '../algebra/column';
import type { Validation } from '../algebra/dataflow';
import { aggregate, filter, kept, limit, mapping, project, union, type Relation } from '../algebra/relation';
import { columnValue, type Scalar, type Value } from '../algebra/scalar';
import { BIGINT } from '../algebra/types';
import { packed, valuesIn } from '../idioms/samples';
import { namesOf } from '../syntax/names';
import type { RuleFailures } from '../workspace/run-events';
import { together, usesOf } from './demands';
import type { Root } from './layout';

const MOST_COLUMNS = 20;

/** What a run computes to know the failures of a validation step's rules. */
export interface Tally {
  /** Relations of one column of text. */
  readonly probes: readonly Relation[];
  read(valuesOf: (probe: Relation) => readonly Value[]): RuleFailures[];
}

/** A sample has only columns that the `roots` need anyway, since computing another might fail. */
export function talliesOf(validations: readonly Validation[], roots: readonly Root[], sampleRows: number): Tally[] {
  const uses = validations.length > 0 ? usesOf(roots, () => false) : undefined;
  return validations.map((validation) => {
    const needed = together(uses?.get(validation.rows) ?? []).columns;
    const read = new Set(validation.rules.flatMap(({ reads }) => reads));
    const others = validation.columns.filter((column) => needed.has(column)).slice(0, MOST_COLUMNS);
    return tallyOf(
      validation,
      validation.columns.filter((column) => read.has(column) || others.includes(column)),
      sampleRows,
    );
  });
}

function tallyOf({ step, rows, rules }: Validation, columns: readonly Column[], sampleRows: number): Tally {
  const { site } = rows;
  const asProbe = (from: Relation, values: readonly Scalar[]): Relation =>
    project(from, [mapping('', packed(values, site), site)], site);
  const failed = filter(rows, or(...rules.map(({ isBroken }) => isBroken)), site);
  const totals = rules.map(({ isBroken }) => held(aggregateOf('count', BIGINT, onlyIf(isBroken, number(1))), site));
  const counts = asProbe(
    aggregate(failed, [], totals, site),
    totals.map(({ read }) => read),
  );
  const [first, ...others] = rules.map(({ isBroken }, at) =>
    project(
      limit(filter(failed, isBroken, site), number(sampleRows), site),
      [mapping('', number(at), site), ...columns.map(kept)],
      site,
    ),
  );
  const all = first && sampleRows > 0 ? union(first, others, site) : undefined;
  const samples =
    all &&
    asProbe(
      all,
      all.columns.map((column) => columnValue(column)),
    );
  return {
    probes: samples ? [counts, samples] : [counts],
    read(valuesOf) {
      const [numbers = [], ...sampled] = [counts, samples]
        .flatMap((probe) => (probe ? valuesOf(probe) : []))
        .map((text) => valuesIn(text ?? '{}'));
      return rules.map(({ name }, at) => ({
        ...{ step, rule: name, rows: Number(numbers[at]), columns: namesOf(columns) },
        samples: sampled.filter(([rule]) => rule === String(at)).map((values) => values.slice(1)),
      }));
    },
  };
}
