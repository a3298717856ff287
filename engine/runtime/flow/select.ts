import type { DuckDBMaterializedResult } from '@duckdb/node-api';
import { number } from '../../algebra/build';
import { limit, type Relation } from '../../algebra/relation';
import type { Value } from '../../algebra/scalar';
import { textBatches } from '../../connectors/duckdb/result-text';
import { checksOf, layoutOf, type Root } from '../../planner/layout';
import { fetchedIn } from '../../planner/placement';
import { statement } from '../../sql/duckdb/statement';
import { writeText } from '../../sql/duckdb/write-text';
import type { Frame } from '../frame';
import type { Session } from '../session';
import { FlowInputs, type Workplace } from './inputs';

/** What to take of a relation's rows. The functions are given the SQL names of its columns. */
export interface Selection extends Pick<Workplace, 'heads'> {
  /** The first has to be text or NULL. */
  values(names: readonly string[]): string[];
  ending(names: readonly string[]): string;
  /** What stands before the query, to keep its result. */
  readonly lead?: string;
  /** A query for each node whose rows are in a table already. */
  readonly stored?: ReadonlyMap<Relation, string>;
}

/** It reads only what feeds the relation, changes nothing, and has let go of every database when it is done. */
export function select(
  relation: Relation,
  selection: Selection,
  frame: Frame,
  session: Session,
): Promise<{ result: DuckDBMaterializedResult; isCut: boolean }> {
  return session.withBench(async (bench) => {
    const { sql, inputs, roots } = await selecting(relation, selection, {
      frame: frame.with({ bench }),
      session,
      bench,
    });
    try {
      const result = await bench.connection.run((selection.lead ?? '') + sql);
      inputs.confirm();
      return { result, isCut: inputs.isCut };
    } catch (error) {
      throw await inputs.failureOf(error, roots);
    }
  });
}

/** Opens the relation's sources, and gives the statement for its rows. */
export async function selecting(
  relation: Relation,
  selection: Selection,
  place: Workplace,
): Promise<{ sql: string; inputs: FlowInputs; roots: Relation[] }> {
  const checks = checksOf([relation]);
  const roots = [relation, ...checks];
  const wanted = roots.map((root): Root => ({ relation: root, needs: 'order' }));
  const inputs = new FlowInputs({ ...place, heads: selection.heads });
  for (const [node, query] of selection.stored ?? []) inputs.store(node, query);
  await inputs.addConstants(roots);
  const layout = await inputs.patiently(async ({ pushing }) => {
    const placement = await inputs.servers.placement(wanted, { pushing, writes: false });
    const own = layoutOf(wanted, fetchedIn(placement));
    await inputs.fetch(placement, own);
    return own;
  });
  await inputs.open(roots, layout);
  const { printer } = inputs;
  const names = relation.columns.map((column) => printer.scalars.nameOf(column));
  const values = selection.values(names).map((value) => printer.scalars.sited(value, relation.site));
  const queries = [
    `SELECT ${values.join(', ')} FROM ${printer.nameOf(relation)} ${selection.ending(names)}`,
    ...checks.map((check) => `SELECT *${', NULL'.repeat(values.length - 1)} FROM ${printer.nameOf(check)}`),
  ];
  return { sql: statement(printer.definitions(roots, layout), queries, values.length), inputs, roots };
}

/** The first rows of a relation, as text. */
export async function selectRows(
  relation: Relation,
  most: number,
  frame: Frame,
  session: Session,
): Promise<DuckDBMaterializedResult> {
  const values = (names: readonly string[]): string[] =>
    relation.columns.map(({ type }, at) => writeText(names[at] ?? '', type));
  return (await select(limit(relation, number(most), relation.site), { values, ending: () => '' }, frame, session))
    .result;
}

export async function selectValue(relation: Relation, frame: Frame, session: Session): Promise<Value> {
  for await (const [row] of textBatches(await selectRows(relation, 1, frame, session))) return row?.[0] ?? null;
  return null;
}
