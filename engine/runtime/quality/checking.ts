import { aggregateOf, and, held, holds, not, onlyIf, TRUE } from '../../algebra/build';
import { Failure } from '../../algebra/failure';
import { aggregate, filter, kept, project, type Relation } from '../../algebra/relation';
import { columnValue, rewrite, type Scalar } from '../../algebra/scalar';
import { BIGINT } from '../../algebra/types';
import type { Tally } from '../../analysis/scores';
import { textBatches } from '../../connectors/duckdb/result-text';
import { Computation } from '../../idioms/computation';
import type { Binding } from '../../project/bindings';
import type { ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import { findNamed, nameKey, namesOf, suggestion } from '../../syntax/names';
import { selectRows } from '../flow/select';
import type { Frame } from '../frame';
import { declareVariables, Launched, runnableOf, settingsKnownTo } from '../launch';
import { frameOf } from '../preview';
import type { Session } from '../session';

export function bindingOf(project: Project, rule: ObjectFile, name: string): Binding {
  const { bindings = [] } = project.compile(rule);
  const binding = findNamed(bindings, name);
  if (binding) return binding;
  throw new Failure('execution', `${rule.name} has no binding '${name}'.${suggestion(name, namesOf(bindings))}`);
}

/** All bindings to the same rows are counted in one query, which is pushed to their database where it can be. */
export async function talliesOf(
  bindings: readonly Binding[],
  outer: Frame,
  session: Session,
): Promise<Map<Binding, Tally>> {
  const bySource = new Map<string, Binding[]>();
  for (const binding of new Set(bindings)) {
    const key = binding.rows.kind === 'file' ? binding.title : nameKey(binding.title);
    bySource.set(key, [...(bySource.get(key) ?? []), binding]);
  }
  const tallies = new Map<Binding, Tally>();
  for (const [first, ...others] of bySource.values()) {
    if (!first) continue;
    const computation = new Computation(first.rows, first.site);
    const counts = [first, ...others].flatMap((binding) =>
      judged(binding, first.rows, computation).map((condition) =>
        held(
          condition === TRUE ? aggregateOf('count', BIGINT) : aggregateOf('count', BIGINT, onlyIf(condition, TRUE)),
          binding.site,
        ),
      ),
    );
    const frame = await frameFor(first, outer, session);
    const result = await selectRows(aggregate(computation.rows, [], counts, first.site), 1, frame, session);
    for await (const [row = []] of textBatches(result)) {
      for (const [at, binding] of [first, ...others].entries())
        tallies.set(binding, { rows: Number(row[2 * at]), failed: Number(row[2 * at + 1]) });
    }
  }
  return tallies;
}

export function failedRowsOf(binding: Binding): Relation {
  const { rows, site } = binding;
  const computation = new Computation(rows, site);
  const [, isFailed] = judged(binding, rows, computation);
  return project(filter(computation.rows, isFailed, site), rows.columns.map(kept), site);
}

/** A link sees the globals of its job if that is the one that is running. */
export async function frameFor({ dataflow }: Binding, outer: Frame, session: Session): Promise<Frame> {
  if (!dataflow) return outer;
  const { launch, evaluator } = session;
  if (!outer.job || outer.job.file !== launch.project.jobOf(dataflow)?.file)
    return frameOf(new Launched({ ...launch, set: settingsKnownTo(launch, dataflow) }, dataflow), session);
  const runnable = runnableOf(launch.project, dataflow, outer.job);
  const frame = outer.enter(runnable, outer.job);
  await declareVariables(runnable.variables, new Map(), frame, evaluator);
  return frame;
}

/** `rows` have the binding's columns in the same order. */
function judged(binding: Binding, rows: Relation, computation: Computation): [applies: Scalar, isFailed: Scalar] {
  const own = (condition: Scalar): Scalar =>
    rewrite(condition, (part) => {
      const column = part.kind === 'column' ? rows.columns[binding.rows.columns.indexOf(part.column)] : undefined;
      return column && columnValue(column);
    });
  const applies = binding.filter ? computation.hold(holds(own(binding.filter)), binding.site) : TRUE;
  const isBroken = computation.hold(not(holds(own(binding.expression))), binding.site, applies);
  return [applies, and(applies, isBroken)];
}
