import type { TargetOptions } from '.';
import { sourceColumn } from '../../algebra/column';
import type { TableLoad } from '../../algebra/dataflow';
import {
  copied,
  extend,
  join,
  kept,
  mapping,
  project,
  sort,
  type Mapping,
  type Refusals,
} from '../../algebra/relation';
import { columnValue, operation } from '../../algebra/scalar';
import { BIGINT, VARCHAR } from '../../algebra/types';
import { Computation } from '../../idioms/computation';
import { merged } from '../../idioms/merge';
import { ascending, numbered } from '../../idioms/ordering';
import { mapRows, withRows } from '../../idioms/stream';
import { Rejects } from '../rejects';
import { unknownRows, type Input, type NamedOutput, type Result, type Step } from '../step';

/** The rows of a load that rejects. Its `rejects` are the rows that do not fit the table's file, and those that the database refuses. */
export function rejecting(
  input: Input,
  mappings: readonly Mapping[],
  step: Step,
): Pick<TableLoad, 'rows' | 'rejects'> & { named: NamedOutput[] } {
  const { site } = step;
  const computation = new Computation(input.relation, site, true);
  const values = computation.map(mappings);
  const early = new Rejects(input, step);
  early.takeFrom(computation);

  const { relation: offered, value: position } = numbered(extend(computation.rows, values, site), site);
  const [number, error] = [
    sourceColumn({ name: '', type: BIGINT, origin: site }),
    sourceColumn({ name: '', type: VARCHAR, origin: site }),
  ];
  const refusals: Refusals = { kind: 'refusals', columns: [number, error], inputs: [], ordered: false, site };
  const pairs = join('inner', [offered, refusals], operation('=', [position, columnValue(number)]), site);
  const shown = [...input.columns.map((column) => copied(column)), mapping('error', columnValue(error), site)];
  const refused = mapRows(withRows(input, sort(pairs, ascending([position]), site)), shown, site);
  const stream = merged(
    refused,
    early.outputs().map((output) => output.stream),
    refused.columns,
    site,
  );
  return {
    rows: project(
      offered,
      values.map(({ column }) => kept(column)),
      site,
    ),
    rejects: { offered, refusals },
    named: [{ name: 'rejects', stream, turnedAway: 'bad' }],
  };
}

/** A faulty target still has its output, so that the steps which read it get no error of their own. */
export function faultyRejects({ on_error: onError }: TargetOptions, step: Step): Result {
  return onError === 'reject' ? { named: [{ name: 'rejects', stream: unknownRows(step.site) }] } : {};
}
