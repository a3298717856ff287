import { Failure } from '../algebra/failure';
import { aggregate, mappingSite, project, type Mapping, type Relation, type Site } from '../algebra/relation';
import { partsOf } from '../algebra/scalar';
import { scalarsOf } from '../algebra/traversal';
import { DuckDbFailure, type Connection } from '../connectors/duckdb/connection';
import { layoutOf } from '../planner/layout';
import { statement } from '../sql/duckdb/statement';
import { type RelationPrinter } from '../sql/relation-printer';
import type { ScalarPrinter } from '../sql/scalar-printer';

/** The kinds of DuckDB's errors that a value can cause. */
const VALUE_ERRORS = ['Out of Range', 'Conversion', 'Invalid Input', 'Not implemented'];

/** DuckDB words an overflow by its own types, and shows a decimal without its point. */
const REWORDINGS: readonly [RegExp, string][] = [
  [/^.*value (\S+) can't be cast .* type INT64.*/, 'Overflow: $1 does not fit bigint'],
  [/^Failed to cast decimal value (\S+) to type INT64.*/, 'Overflow: $1 does not fit bigint'],
  [
    /^Overflow in (\w+) of (DECIMAL|INT128).*/,
    'Overflow in $1: the result needs over 38 digits, with its decimals. Give the operands fewer with round or cast',
  ],
  [/ of U?INT\d+/, ''],
  [/[!.]?$/, '.'],
];

/** DuckDB's error as the failure of an expression, where it is one. */
export function ownFailure(error: DuckDbFailure, printer: ScalarPrinter): Failure {
  const raised = printer.failureIn(error.message);
  if (raised) return raised;
  if (!VALUE_ERRORS.includes(error.kind)) return error;
  return new Failure(
    'execution',
    REWORDINGS.reduce((text, [old, words]) => text.replace(old, words), error.message),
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
  if (failure.place !== undefined || failure.failureClass !== 'execution') return failure;
  const suspects = printer.nodesOf(roots).flatMap((node) => suspectsIn(node, printer));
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
  // Each stands in a node of its own, since DuckDB refuses a bad constant pattern even in a column that nothing reads.
  const alone = (part: Relation, { column }: Mapping): Suspect => ({
    node: part,
    probe: hashed([column]),
    site: mappingSite(column, node.site),
  });
  const computed = (mappings: readonly Mapping[]): Mapping[] => mappings.filter(({ value }) => 'args' in value);
  const projected = (input: Relation, mappings: readonly Mapping[]): Suspect[] =>
    computed(mappings).map((each) => alone(project(input, [each], node.site), each));
  if (node.kind === 'projection') return projected(node.inputs[0], node.mappings);
  if (node.kind === 'aggregation') {
    const { inputs, keys, aggregates, site } = node;
    return [
      ...projected(inputs[0], keys),
      ...aggregates.map((each) => alone(aggregate(inputs[0], [...keys], [each], site), each)),
    ];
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
      statement(
        printer.definitions(roots, layoutOf(roots.map((relation) => ({ relation, needs: 'values' })))),
        queries,
        1,
      ),
    );
    return undefined;
  } catch (error) {
    if (error instanceof DuckDbFailure) return error;
    throw error;
  }
}
