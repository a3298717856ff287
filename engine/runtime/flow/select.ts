import type { DuckDBMaterializedResult } from '@duckdb/node-api';
import type { Relation } from '../../algebra/relation';
import type { Value } from '../../algebra/scalar';
import { textBatches } from '../../connectors/duckdb/result-text';
import { checksOf, layoutOf } from '../../planner/layout';
import { statement } from '../../sql/duckdb/statement';
import { writeText } from '../../sql/duckdb/write-text';
import type { Frame } from '../frame';
import type { Session } from '../session';
import { FlowInputs } from './inputs';

/** The first rows of a relation, as text. It reads only what feeds them, and changes nothing. */
export function selectRows(
  relation: Relation,
  limit: number,
  frame: Frame,
  session: Session,
): Promise<DuckDBMaterializedResult> {
  return session.withBench(async (bench) => {
    const checks = checksOf([relation]);
    const roots = [relation, ...checks];
    const layout = layoutOf(roots.map((root) => ({ relation: root, needs: 'order' })));
    const inputs = await FlowInputs.open(roots, layout, { frame: frame.with({ bench }), session, bench });
    const { printer } = inputs;
    const values = relation.columns.map((column) => writeText(printer.scalars.nameOf(column), column.type));
    const queries = [
      `SELECT ${values.join(', ')} FROM ${printer.nameOf(relation)} LIMIT ${limit}`,
      ...checks.map((check) => `SELECT *${', NULL'.repeat(values.length - 1)} FROM ${printer.nameOf(check)}`),
    ];
    try {
      const result = await bench.connection.run(statement(printer.definitions(roots, layout), queries, values.length));
      inputs.confirm();
      return result;
    } catch (error) {
      throw await inputs.failureOf(error, roots);
    }
  });
}

export async function selectValue(relation: Relation, frame: Frame, session: Session): Promise<Value> {
  for await (const [row] of textBatches(await selectRows(relation, 1, frame, session))) return row?.[0] ?? null;
  return null;
}
