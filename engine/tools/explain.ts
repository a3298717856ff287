import { isView, storedColumnsOf, type Flow, type Link, type TableLoad } from '../algebra/dataflow';
import { Failure, failureOf } from '../algebra/failure';
import type { Relation } from '../algebra/relation';
import { tableName, type Table } from '../algebra/storage';
import type { ServerDatabase } from '../connectors/servers/database';
import { translationOf } from '../functions';
import { placeOffline } from '../planner/offline';
import { phasesOf } from '../planner/phases';
import { fetchedIn, type Errand, type Placement, type PushedLoad } from '../planner/placement';
import { needsOf, planFlow, type Needs } from '../planner/plan';
import { stepPlacesOf, type StepPlace } from '../planner/step-places';
import type { ObjectFile } from '../project/object-files';
import { FlowInputs } from '../runtime/flow/inputs';
import { Launched, type Launch } from '../runtime/launch';
import { previewing } from '../runtime/preview';
import { withoutSecretValues } from '../runtime/reports/secrets';
import { duckdb } from '../sql/duckdb';
import { identifier } from '../sql/dialect';
import { literal } from '../sql/duckdb/basics';
import { RelationPrinter } from '../sql/relation-printer';
import { viewQuery } from '../sql/view-query';
import { sameName } from '../syntax/names';

export interface Explanation {
  readonly steps: readonly StepPlace[];
  readonly statements: readonly Statement[];
  readonly notes: readonly string[];
}

export interface Statement {
  /** A datastore, or `DuckDB`. */
  readonly runsIn: string;
  readonly purpose: string;
  readonly sql?: string;
}

/** What a run of the dataflow would do where. It looks at the servers' tables, and changes nothing. */
export async function explain(launch: Launch, dataflow: ObjectFile): Promise<Explanation> {
  const launched = new Launched(launch, dataflow);
  const { steps, statements, notes } = await explained(launch, launched, dataflow);
  const shown = (text: string): string => withoutSecretValues(text, launched.settings.environment);
  return {
    steps,
    statements: statements.map((each) => (each.sql ? { ...each, sql: shown(each.sql) } : each)),
    notes: notes.map(shown),
  };
}

async function explained(launch: Launch, launched: Launched, dataflow: ObjectFile): Promise<Explanation> {
  const { runnable } = launched;
  if (runnable.kind !== 'dataflow')
    throw new Failure('execution', `${runnable.name} is a ${runnable.kind}. Only a dataflow has SQL.`);
  const { flow } = runnable;
  if (flow.loads.some(isView))
    return { steps: [], statements: flow.loads.filter(isView).map(viewStatement), notes: [] };
  const pushing = launch.pushdown === false ? 'nothing' : 'all';
  const asked = launch.project.linksCountedBy(launch.project.jobOf(dataflow) ?? dataflow);
  const isWanted = ({ name }: Link): boolean =>
    launch.countLinks === true ||
    asked.some(
      ({ dataflow: own = dataflow.name, link = name }) => sameName(own, dataflow.name) && sameName(link, name),
    );
  try {
    return await previewing(launch, launched, undefined, (frame, session) =>
      session.withBench(async (bench) => {
        const inputs = new FlowInputs({ frame: frame.with({ bench }), session, bench });
        const needs = needsOf(flow, { isRemote: inputs.servers.isRemote, isWanted });
        const roots = needs.roots.map(({ relation }) => relation);
        await inputs.addConstants(roots, true);
        const placement = await inputs.servers.placement(needs.roots, {
          pushing,
          writes: true,
          phases: phasesOf(flow, roots),
          isExplained: true,
        });
        const storedName = (table: Table): string => {
          const database = frame.database(table.datastore, bench) as ServerDatabase;
          return database.server.nameOf(database.pathOf(table));
        };
        return explanationOf(flow, needs, placement, { inputs, storedName });
      }),
    );
  } catch (error) {
    const failure = failureOf(error);
    if (!failure?.isCaughtBy(['connection', 'database'])) throw error;
    const { needs, placement } = placeOffline(flow, launched.settings.environment, pushing, isWanted);
    const note = `This goes by the tables' files alone, so a run's SQL may differ. ${failure.message}`;
    return { ...explanationOf(flow, needs, placement), notes: [note] };
  }
}

/** What is known only where the servers could be asked. */
interface Online {
  readonly inputs?: FlowInputs;
  readonly storedName?: (table: Table) => string;
}

function explanationOf(
  flow: Flow,
  needs: Needs,
  placement: Placement,
  { inputs, storedName }: Online = {},
): Explanation {
  const loads = flow.loads.flatMap((load): Statement[] => {
    const pushed = placement.loads.get(load);
    return load.kind === 'table' && pushed ? [pushedLoad(load, pushed, storedName?.(load.table))] : [];
  });
  const statements = [...placement.errands.map(statementOf), ...inDuckDb(flow, needs, placement, inputs), ...loads];
  return { steps: stepPlacesOf(flow, needs, placement), statements, notes: [] };
}

function viewStatement({ table, rows, site }: TableLoad): Statement {
  const nameOf = ({ schema, name }: Table): string => [schema ?? [], name].flat().map(identifier).join('.');
  const purpose = `${site.label}: ${tableName(table)} becomes a view of this query, in the database's own spelling.`;
  return { runsIn: table.datastore, purpose, sql: viewQuery(rows, { table: nameOf, column: identifier, literal }) };
}

function statementOf(errand: Errand): Statement {
  const [runsIn, { label }] = [errand.host.name, errand.node.site];
  switch (errand.kind) {
    case 'fetch':
      return { runsIn, purpose: `${label}: its rows are fetched into DuckDB.`, sql: errand.sql };
    case 'hold':
      return { runsIn, purpose: `${label}: its rows are kept in a scratch table.`, sql: errand.sql };
    case 'transfer':
      return { runsIn, purpose: `${label}: its rows are bulk-loaded from DuckDB into ${errand.table}.` };
    case 'query':
      return {
        runsIn,
        purpose: `${label}: ${errand.node.kind === 'sql' ? 'its SQL runs as it is written' : 'the changes are read'}, and the rows are fetched into DuckDB.`,
      };
  }
}

function pushedLoad(load: TableLoad, pushed: PushedLoad, storedName: string | undefined): Statement {
  const { name: runsIn, dialect } = pushed.host;
  const [{ label }, table] = [load.site, tableName(load.table)];
  if (load.changes) {
    const purpose = `${label}: these rows go into a scratch table, and from there into ${table} by set-based deletes, updates and inserts.`;
    return { runsIn, purpose, sql: pushed.numbered };
  }
  const nameOf = (name: string): string => dialect.identifier(dialect.tables.newName(name));
  const own = storedName ?? [load.table.schema ?? [], load.table.name].flat().map(nameOf).join('.');
  const query = pushed.select((values) => values.map(({ sql }) => sql));
  const first = load.mode === 'replace' ? 'emptied and ' : load.mode === 'recreate' ? 'made anew and ' : '';
  return {
    runsIn,
    purpose: `${label}: ${table} is ${first}loaded.`,
    sql: `INSERT INTO ${own} (${storedColumnsOf(load)
      .map(({ name }) => nameOf(name))
      .join(', ')})\n${query}`,
  };
}

function inDuckDb(flow: Flow, needs: Needs, placement: Placement, inputs: FlowInputs | undefined): Statement[] {
  const { roots, layout } = planFlow(flow, needs, undefined, placement);
  const fetched = fetchedIn(placement);
  const isGiven = (node: Relation): boolean =>
    fetched.has(node) || node.kind === 'outside' || (node.inputs.length === 0 && node.kind !== 'series');
  const printer = new RelationPrinter({
    dialect: duckdb,
    translation: translationOf,
    valueOf: (scalar) =>
      scalar.kind === 'literal' ? scalar.value : (unlessUnknown(() => inputs?.valueOf(scalar)) ?? null),
    heldRows: (node) =>
      isGiven(node)
        ? `FROM ${fetched.has(node) ? 'fetched' : node.kind === 'outside' ? 'called' : 'read'}_rows`
        : undefined,
  });
  if (roots.length === 0) return [];
  const loaded = flow.loads.filter((load) => !placement.loads.has(load));
  const queries = loaded.map(({ step, rows }) => `-- ${step} gets\nSELECT * FROM ${printer.nameOf(rows)}`);
  const sql = unlessUnknown(() => [`WITH ${printer.definitions(roots, layout).join(',\n')}`, ...queries].join('\n'));
  const purpose = `The rest is one statement${loaded.length > 0 ? `, which feeds ${loaded.map(({ step }) => step).join(', ')}` : ''}.`;
  return [{ runsIn: 'DuckDB', purpose: sql ? purpose : `${purpose} Its SQL depends on values that are not set.`, sql }];
}

function unlessUnknown<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** As a file of SQL, with comments. */
export function explanationText({ steps, statements, notes }: Explanation): string {
  const width = Math.max(...steps.map(({ step }) => step.length));
  const places = steps.map(
    ({ step, server = 'DuckDB', reason }) => `${step.padEnd(width)}  ${server}${reason ? `, because ${reason}` : ''}`,
  );
  const comment = (line: string): string => `-- ${line.replace(/\s*[\r\n]\s*/g, ' ')}`;
  const blocks = statements.map(({ runsIn, purpose, sql }) =>
    [comment(`In ${runsIn}. ${purpose}`), ...(sql ? [`${indented(sql)};`] : [])].join('\n'),
  );
  return `${[...notes.map(comment), places.map(comment).join('\n'), ...blocks].join('\n\n')}\n`;
}

/** A query within brackets starts and ends a line. */
function indented(sql: string): string {
  let depth = 0;
  const lines = sql.split('\n').map((line) => {
    if (line.startsWith(')')) depth = Math.max(0, depth - 1);
    const placed = '  '.repeat(depth) + line.replace(/^ {2}(?!AND)/, '');
    if (line.endsWith('(')) depth++;
    return placed;
  });
  return lines.join('\n');
}
