import { coalesce } from '../algebra/build';
import { Failure } from '../algebra/failure';
import { aggregate, mapping, mappingSite, project, type Mapping, type Relation, type Site } from '../algebra/relation';
import { operandsOf, partsOf, type Scalar, type Value } from '../algebra/scalar';
import { scalarsOf } from '../algebra/traversal';
import { DuckDbFailure, type Connection } from '../connectors/duckdb/connection';
import { errorOf } from '../idioms/attempt';
import { layoutOf } from '../planner/layout';
import { statement } from '../sql/duckdb/statement';
import { type RelationPrinter } from '../sql/relation-printer';
import type { ScalarPrinter } from '../sql/scalar-printer';

/** The kinds of DuckDB's errors that a value can cause. */
const VALUE_ERRORS = ['Out of Range', 'Conversion', 'Invalid Input', 'Not implemented'];

const FEWER_DIGITS = 'Give the operands fewer digits with round or cast';

/** DuckDB words an overflow by its own types, and shows a decimal without its point. */
const REWORDINGS: readonly [RegExp, string][] = [
  [/^.*value (\S+) can't be cast .* type INT64.*/, 'Overflow: $1 does not fit bigint'],
  [/^Failed to cast decimal value (\S+) to type INT64.*/, 'Overflow: $1 does not fit bigint'],
  [
    /^Overflow in (\w+) of (DECIMAL|INT128).*/,
    `Overflow in $1: the result needs over 38 digits, with its decimals. ${FEWER_DIGITS}`,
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
  /** What it computes from each row of its one input. */
  readonly values: readonly Scalar[];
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
  let culprit: readonly [Suspect, DuckDbFailure] | undefined;
  for (let low = 0, high = suspects.length; low < high;) {
    const middle = (low + high) >> 1;
    const [found, suspect] = [await probe(suspects.slice(0, middle + 1), printer, connection), suspects[middle]];
    if (found instanceof DuckDbFailure && suspect) [high, culprit] = [middle, [suspect, found]];
    else low = middle + 1;
  }
  if (!culprit) return failure;
  const [suspect, found] = culprit;
  const own = ownFailure(found, printer.scalars);
  const operation = own.place ? undefined : await failingOperation(suspect, printer, connection);
  return (operation ? new Failure('execution', explained(operation, own.message)) : own).at(suspect.site);
}

/** DuckDB's words often leave the values out. This names them, as the error of a rejected row would. */
async function failingOperation(
  { node, values, site }: Suspect,
  printer: RelationPrinter,
  connection: Connection,
): Promise<string | undefined> {
  const [[input], [value, ...others]] = [node.inputs, values];
  if (!input || !value) return undefined;
  const error = mapping('', coalesce(errorOf(value), ...others.map(errorOf)), site);
  const asked = { node: project(input, [error], site), probe: `any_value(${printer.scalars.nameOf(error.column)})` };
  const answer = await probe([asked], printer, connection);
  return (answer instanceof DuckDbFailure ? undefined : answer) ?? undefined;
}

/** Adds what DuckDB's message says beyond the values, unless that is only the names of its own types. */
function explained(operation: string, message: string): string {
  if (message.endsWith(`${FEWER_DIGITS}.`)) return `${operation} ${FEWER_DIGITS}.`;
  if (operation.startsWith('Overflow')) return operation;
  return `${operation} ${/overflow|out of range|INT\d/i.test(message) ? 'The result overflows.' : message}`;
}

function suspectsIn(node: Relation, printer: RelationPrinter): Suspect[] {
  const hashed = (columns: Relation['columns']): string =>
    `max(hash(${columns.map((column) => printer.scalars.nameOf(column)).join(', ')}))`;
  // Each stands in a node of its own, since DuckDB refuses a bad constant pattern even in a column that nothing reads.
  const alone = (part: Relation, { column, value }: Mapping): Suspect => ({
    node: part,
    probe: hashed([column]),
    site: mappingSite(column, node.site),
    values: value.kind === 'aggregate' ? operandsOf(value) : [value],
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
  const values = node.kind === 'filter' ? scalarsOf(node) : [];
  return computes ? [{ node, probe: hashed(node.columns), site: node.site, values }] : [];
}

/** Gives the first answer, or the error. */
async function probe(
  suspects: readonly Pick<Suspect, 'node' | 'probe'>[],
  printer: RelationPrinter,
  connection: Connection,
): Promise<DuckDbFailure | Value> {
  const roots = suspects.map(({ node }) => node);
  const queries = suspects.map((suspect) => `SELECT ${suspect.probe} FROM ${printer.nameOf(suspect.node)}`);
  try {
    const [first] = await connection.rows(
      statement(
        printer.definitions(roots, layoutOf(roots.map((relation) => ({ relation, needs: 'values' })))),
        queries,
        1,
      ),
    );
    return first?.[0] ?? null;
  } catch (error) {
    if (error instanceof DuckDbFailure) return error;
    throw error;
  }
}
