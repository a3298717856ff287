import type { Flow, Load } from '../algebra/dataflow';
import type { Relation } from '../algebra/relation';
import type { Value } from '../algebra/scalar';
import { DuckDbFailure } from '../connectors/duckdb/connection';
import type { Workbench } from '../connectors/duckdb/workbench';
import { planFlow, type Plan } from '../planner/plan';
import { statement } from '../sql/duckdb/statement';
import type { RelationPrinter } from '../sql/relation-printer';
import type { LinkCount } from '../workspace/run-events';
import type { Evaluator } from './evaluator';
import { databaseOf, FlowInputs } from './flow-inputs';
import { FlowOutputs } from './flow-outputs';
import type { Frame } from './frame';
import { entryOf } from './entry-of';
import { blame } from './statement-failure';

export interface FlowResult {
  readonly links: readonly LinkCount[];
  readonly warnings: readonly string[];
}

/** Runs a dataflow as one statement, which feeds every target and counts every link. It is all or nothing. */
export async function runFlow(flow: Flow, frame: Frame, evaluator: Evaluator, bench: Workbench): Promise<FlowResult> {
  const plan = planFlow(flow);
  const outputs = new FlowOutputs(frame, bench);
  try {
    for (const load of flow.loads) await outputs.add(load, evaluator);
    const inputs = await FlowInputs.open(
      flow.links.map(({ relation }) => relation),
      frame,
      evaluator,
      bench,
    );
    for (const { datastore } of inputs.missingTables) await databaseOf(datastore, frame, bench).open('write');
    const connection = await outputs.begin((database, table) => inputs.mayRead(database, table));
    let counts: Value[][];
    try {
      counts =
        plan.roots.length > 0 ? await connection.rows(await statementOf(flow, plan, inputs.printer, outputs)) : [];
    } catch (error) {
      outputs.rollBack();
      inputs.confirm();
      if (!(error instanceof DuckDbFailure)) throw error;
      throw outputs.violation(error) ?? (await blame(error, plan.roots, inputs.printer, bench.connection));
    }
    inputs.confirm();
    await outputs.commit(inputs.missingTables);
    return { links: linkCounts(flow, plan, counts, inputs, outputs), warnings: inputs.warnings };
  } finally {
    outputs.close();
  }
}

function linkCounts(
  { links, loads }: Flow,
  plan: Plan,
  rows: Value[][],
  inputs: FlowInputs,
  outputs: FlowOutputs,
): LinkCount[] {
  const counters = [...loads, ...plan.counted];
  const counts = new Map(rows.map(([at, count]) => [counters[Number(at)], Number(count)]));
  const countOf = (counter: Load | Relation | undefined): number => {
    if (!counter) return 1;
    if ('rows' in counter) return entryOf(counts, counter) - outputs.earlierRowsOf(counter);
    return counter.kind === 'file' ? inputs.rowsOf(counter) : entryOf(counts, counter);
  };
  return links.map((link) => {
    const load = loads.find(({ step }) => step === link.name);
    return { link: link.name, rows: countOf(plan.counterOf(link)), target: load && outputs.nameOf(load) };
  });
}

/** Its rows are a number and a count: first for each load, then for each counted node. */
async function statementOf(
  { loads }: Flow,
  plan: Plan,
  printer: RelationPrinter,
  outputs: FlowOutputs,
): Promise<string> {
  const definitions = printer.definitions(plan.roots, plan.shared);
  const counts: string[] = [];
  for (const load of loads) {
    const names = load.rows.columns.map((column) => printer.scalars.nameOf(column));
    const { body, count } = await outputs.statementFor(load, printer.nameOf(load.rows), names);
    definitions.push(`load${counts.length} AS (\n  ${printer.scalars.sited(body, load.site)}\n)`);
    counts.push(`SELECT ${counts.length}, ${count} FROM load${counts.length}`);
  }
  for (const node of plan.counted) counts.push(`SELECT ${counts.length}, count(*) FROM ${printer.nameOf(node)}`);
  return statement(definitions, counts, 2);
}
