import type { Flow, Load } from '../algebra/dataflow';
import type { Relation } from '../algebra/relation';
import type { Table } from '../algebra/storage';
import { nodesOf } from '../algebra/traversal';
import { DuckDbFailure } from '../connectors/duckdb/connection';
import type { Database } from '../connectors/duckdb/database';
import type { Workbench } from '../connectors/duckdb/workbench';
import { isGivingUp } from '../connectors/files/file-source';
import { planFlow, type Plan } from '../planner/plan';
import type { RelationPrinter } from '../sql/relation-printer';
import { sameName } from '../syntax/names';
import type { LinkCount } from '../workspace/run-events';
import type { Evaluator } from './evaluator';
import { databaseOf, FlowInputs } from './flow-inputs';
import { FlowOutputs } from './flow-outputs';
import type { Frame } from './frame';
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
    const inputs = await FlowInputs.open(plan.roots, frame, evaluator, bench);
    for (const { datastore } of inputs.missingTables) await databaseOf(datastore, frame, bench).open('write');
    const mayBeRead = (database: Database, table: Table): boolean =>
      inputs.readsViews ||
      nodesOf(plan.roots).some(
        (node) =>
          node.kind === 'table' &&
          sameName(databaseOf(node.table.datastore, frame, bench).nameOf(node.table), database.nameOf(table)),
      );

    const counts = await inputs.attempt(async (printer) => {
      const counters = [...flow.loads, ...plan.counted];
      const connection = await outputs.begin(mayBeRead);
      try {
        const rows = counters.length > 0 ? await connection.rows(await statementOf(flow, plan, printer, outputs)) : [];
        return new Map<Load | Relation | undefined, number>(
          rows.map(([at, count]) => [counters[Number(at)], Number(count)]),
        );
      } catch (error) {
        outputs.rollBack();
        if (!(error instanceof DuckDbFailure) || isGivingUp(error)) throw error;
        throw outputs.violation(error) ?? (await blame(error, plan.roots, printer, bench.connection));
      }
    });
    await outputs.commit(inputs.missingTables);

    for (const load of flow.loads) counts.set(load, (counts.get(load) ?? 0) - outputs.earlierRowsOf(load));
    const links = flow.links.map((link): LinkCount => {
      const load = flow.loads.find(({ step }) => step === link.name);
      return { link: link.name, rows: counts.get(plan.counterOf(link)) ?? 1, target: load && outputs.nameOf(load) };
    });
    const warnings = inputs.rejections.map(
      ({ scan, rows }) => `${scan.site.label}: ${rows} bad row${rows === 1 ? '' : 's'} went to the output 'rejects'.`,
    );
    return { links, warnings };
  } finally {
    outputs.close();
  }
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
  return `WITH ${definitions.join(',\n')}\n${counts.join('\nUNION ALL ')}`;
}
