import { Failure } from '../algebra/failure';
import type { Relation, Site } from '../algebra/relation';
import { partsOf } from '../algebra/scalar';
import { nodesOf, scalarsOf } from '../algebra/traversal';
import { DuckDbFailure, type Connection } from '../connectors/duckdb/connection';
import { sharedNodes } from '../planner/plan';
import { mappingSite, type RelationPrinter } from '../sql/relation-printer';
import type { ScalarPrinter } from '../sql/scalar-printer';

/** The kinds of DuckDB's errors that a value can cause. */
const VALUE_ERRORS = ['Out of Range', 'Conversion', 'Invalid Input'];

/** DuckDB's error as the failure of an expression, where it is one. */
export function ownFailure(error: DuckDbFailure, printer: ScalarPrinter): Failure {
  const raised = printer.failureIn(error.message);
  if (raised ?? !VALUE_ERRORS.includes(error.kind)) return raised ?? error;
  const [, total] = /^Type INT128 with value (\S+) can't be cast/.exec(error.message) ?? [];
  if (total) return new Failure('execution', `Overflow: ${total} does not fit bigint.`);
  return new Failure(
    'execution',
    error.message.replace(/ of U?INT\d+| of DECIMAL\(\d+\)|\. You might want to .*/g, '').replace(/[!.]?$/, '.'),
  );
}

interface Suspect {
  readonly node: Relation;
  /** SQL that has to compute the suspect expression. */
  readonly probe: string;
  readonly site: Site;
}

/**
 * The failure of a statement, at its step. An overflow that DuckDB finds by itself names no place. Testing for it in
 * every row would cost more than looking for it afterwards, by halving the list of the expressions that could cause it.
 */
export async function blame(
  error: DuckDbFailure,
  roots: readonly Relation[],
  printer: RelationPrinter,
  connection: Connection,
): Promise<Failure> {
  const failure = ownFailure(error, printer.scalars);
  if (failure.place ?? failure.failureClass !== 'execution') return failure;
  const suspects = nodesOf(roots).flatMap((node) => suspectsIn(node, printer));
  let culprit = failure;
  for (let low = 0, high = suspects.length; low < high;) {
    const middle = (low + high) >> 1;
    const found = await probe(suspects.slice(0, middle + 1), printer, connection);
    const site = suspects[middle]?.site;
    if (found && site) [high, culprit] = [middle, ownFailure(found, printer.scalars).at(site)];
    else low = middle + 1;
  }
  return culprit;
}

function suspectsIn(node: Relation, printer: RelationPrinter): Suspect[] {
  const hashed = (columns: Relation['columns']): string =>
    `max(hash(${columns.map((column) => printer.scalars.nameOf(column)).join(', ')}))`;
  if (node.kind === 'projection' || node.kind === 'aggregation') {
    const mappings = node.kind === 'projection' ? node.mappings : [...node.keys, ...node.aggregates];
    const computed = mappings.filter(({ value }) => 'args' in value);
    return computed.map(({ column }) => ({ node, probe: hashed([column]), site: mappingSite(column, node.site) }));
  }
  const computes = node.inputs.length === 0 || scalarsOf(node).some((scalar) => partsOf(scalar).length > 1);
  return computes ? [{ node, probe: hashed(node.columns), site: node.site }] : [];
}

async function probe(
  suspects: readonly Suspect[],
  printer: RelationPrinter,
  connection: Connection,
): Promise<DuckDbFailure | undefined> {
  const roots = suspects.map(({ node }) => node);
  const queries = suspects.map((suspect) => `SELECT ${suspect.probe} FROM ${printer.nameOf(suspect.node)}`);
  try {
    await connection.run(
      `WITH ${printer.definitions(roots, sharedNodes(roots)).join(', ')} ${queries.join(' UNION ALL ')}`,
    );
    return undefined;
  } catch (error) {
    if (error instanceof DuckDbFailure) return error;
    throw error;
  }
}
