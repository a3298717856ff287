import type { Flow } from '../../algebra/dataflow';
import { failureOf, type Failure } from '../../algebra/failure';
import type { Relation } from '../../algebra/relation';
import type { Connection } from '../../connectors/duckdb/connection';
import { needsOf, planFlow } from '../../planner/plan';
import { statement } from '../../sql/duckdb/statement';
import type { FlowInputs } from './inputs';

/** Computes what the dataflow's statement would, and loads nothing. Gives its failure, if it has one. */
export async function dryRun(flow: Flow, inputs: FlowInputs, connection: Connection): Promise<Failure | undefined> {
  const { printer } = inputs;
  const { roots, layout, counted, probes } = planFlow(flow, needsOf(flow), inputs.stored);
  const ask = (node: Relation, columns: Relation['columns']): string =>
    `SELECT max(hash(${['0', ...columns.map((column) => printer.scalars.nameOf(column))].join(', ')})) FROM ${printer.nameOf(node)}`;
  try {
    await inputs.open(roots, layout);
    const queries = [
      ...[...flow.loads.map(({ rows }) => rows), ...probes].map((node) => ask(node, node.columns)),
      ...counted.map((node) => ask(node, [])),
    ];
    if (queries.length > 0) await connection.run(statement(printer.definitions(roots, layout), queries, 1));
    return undefined;
  } catch (error) {
    const failure = failureOf(await inputs.failureOf(error, roots));
    if (!failure || failure.failureClass === 'cancelled') throw failure ?? error;
    return failure;
  }
}
