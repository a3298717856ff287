import { failingAt, Failure, failureOf } from '../../algebra/failure';
import type { Relation, SqlScan, TableScan } from '../../algebra/relation';
import { literal, partsOf, rewrite, sameScalar, type Scalar, type Value } from '../../algebra/scalar';
import type { StoredTable } from '../../algebra/stored';
import { BIGINT } from '../../algebra/types';
import { missingTable, storedColumn } from '../../connectors/drift';
import { noRows } from '../../connectors/duckdb/table-reader';
import { readChanges } from '../../connectors/servers/changes';
import { ServerDatabase } from '../../connectors/servers/database';
import type { Spooled } from '../../connectors/servers/driver';
import { arrivalOf, needsNoConversion, spooledQuery } from '../../connectors/servers/fetched';
import { describeQuery, runQuery } from '../../connectors/servers/query-reader';
import type { Server } from '../../connectors/servers/server';
import { risking } from '../../connectors/servers/setback';
import { spooling, type Follower } from '../../connectors/spool';
import type { Root } from '../../planner/layout';
import type { Phases } from '../../planner/phases';
import {
  NOTHING_PLACED,
  type Errand,
  type Host,
  type Placement,
  type Pushing,
  type Source,
} from '../../planner/placement';
import { place } from '../../planner/placer';
import { emptySource } from '../../planner/scans';
import { decline } from '../../sql/servers/dialect';
import type { FlowInputs, Workplace } from './inputs';
import type { Stopwatch } from './stopwatch';

export interface Placing {
  readonly pushing: Pushing;
  /** Whether the dataflow will change things. Otherwise nothing is made that the login needs rights for. */
  readonly writes: boolean;
  readonly phases?: Phases;
  /** Set where values that are not known are to be shown by their names. */
  readonly isExplained?: boolean;
}

/** Who wants to see a node's rows as they come, if anybody. */
export type Following = (node: Relation) => Follower | undefined;

/** The sources of some relations that are on database servers, and the work that is pushed to those. */
export class ServerInputs {
  /** What came of each node that was fetched. */
  readonly fetched = new Map<Relation, { readonly rows: number; readonly head?: number }>();
  private readonly sources = new Map<Relation, Source>();
  private readonly described = new Map<string, StoredTable | undefined>();
  private readonly folded = new Map<Scalar, Value | Failure>();

  constructor(
    private readonly inputs: FlowInputs,
    private readonly place: Workplace,
    private readonly stopwatch: Stopwatch,
  ) {}

  /** Whether the node is a source on a server, or brings rows to one. */
  readonly isRemote = (node: Relation): boolean => {
    const datastore = datastoreOf(node);
    return datastore !== undefined && this.place.frame.environment.datastore(datastore).settings.type !== 'duckdb';
  };

  /** Decides what runs where. It looks at the sources, and reads no row. */
  async placement(roots: readonly Root[], { pushing, writes, phases, isExplained }: Placing): Promise<Placement> {
    const { inputs, place: workplace } = this;
    const nodes = inputs.pending(roots.map(({ relation }) => relation)).filter(this.isRemote);
    if (nodes.length === 0) return NOTHING_PLACED;
    const written = new Set<Host>();
    const targets = roots.flatMap(({ load }) =>
      load?.kind === 'table' ? [{ datastore: load.table.datastore, site: load.site }] : [],
    );
    for (const { datastore, site } of [...targets, ...nodes.filter((node) => node.kind === 'transfer')]) {
      const database = await failingAt(site, () => this.opened(datastore, 'write'));
      if (database && writes) written.add(database.server);
    }
    for (const node of nodes) {
      if ((node.kind === 'table' || node.kind === 'sql') && !this.sources.has(node))
        this.sources.set(node, await failingAt(node.site, () => this.sourceOf(node)));
    }
    for (;;) {
      const unknown = new Set<Scalar>();
      const placement = place(roots, {
        pushing,
        heads: workplace.heads,
        sourceOf: (node) => this.sources.get(node),
        hostOf: (datastore) => this.databaseOf(datastore)?.server,
        canHold: (host) => written.has(host) || host.dialect.tables.temporary?.needsNoRights === true,
        isComputed: (node) => inputs.isHeld(node),
        phases,
        valueOf: (scalar) => {
          const value = [...this.folded].find(([known]) => sameScalar(known, scalar))?.[1];
          if (value === undefined) unknown.add(scalar);
          // A global is NULL while its job is not running.
          if (
            isExplained &&
            (value instanceof Failure || (value === null && partsOf(scalar).some(({ kind }) => kind === 'variable')))
          )
            return undefined;
          return value instanceof Failure ? decline('a constant in it fails') : value;
        },
      });
      if (unknown.size === 0) return placement;
      for (const scalar of unknown) await this.fold(scalar, roots);
    }
  }

  /** DuckDB computes whatever reads no column, so that a server need not know how. */
  private async fold(scalar: Scalar, [root]: readonly Root[]): Promise<void> {
    const { frame, session } = this.place;
    try {
      const known = rewrite(scalar, (part) =>
        part.kind === 'variable' || part.kind === 'constant'
          ? literal(this.inputs.valueOf(part), part.type)
          : undefined,
      );
      this.folded.set(scalar, root ? await session.evaluator.evaluate(known, frame, root.relation.site) : null);
    } catch (error) {
      const failure = failureOf(error);
      if (!failure || failure.failureClass === 'cancelled') throw error;
      this.folded.set(scalar, failure);
    }
  }

  /** Gives a query for the node's rows if they have come to DuckDB. */
  perform(errand: Errand, followerOf?: Following): Promise<string | undefined> {
    const { node } = errand;
    const server = errand.host as Server;
    const timed = <T>(name: string, work: () => Promise<T>): Promise<T> =>
      failingAt(node.site, () => this.stopwatch.timer(node.site.step)(name, work));
    switch (errand.kind) {
      case 'hold':
        return timed('hold', () => risking(node.site, true, () => this.hold(server, errand.table, errand.sql)));
      case 'transfer':
        return timed('transfer', () => this.transfer(errand, server));
      case 'fetch':
        return timed('fetch', () => this.fetch(errand, server, followerOf));
      case 'query':
        return timed(errand.node.kind === 'sql' ? 'sql' : 'changes', () => this.read(errand.node));
    }
  }

  private async read(node: SqlScan | TableScan): Promise<string> {
    const { bench, subscriptions } = this.place;
    const database = this.databaseOf(datastoreOf(node) ?? '') as ServerDatabase;
    const result =
      node.kind === 'sql'
        ? await runQuery(database, this.inputs.valueOf(node.text) ?? '', node.declared, bench)
        : await readChanges(database, node.table, node.subscription ?? '', subscriptions?.positionOf(node), bench);
    if (node.kind === 'table' && 'reached' in result) subscriptions?.reach(node, result.reached as string | undefined);
    this.fetched.set(node, { rows: result.rows });
    return result.query;
  }

  private async hold(server: Server, table: string, sql: string): Promise<undefined> {
    await server.hold(table, sql);
    for (const tuning of server.dialect.tables.tuning(table)) await server.connection.run(tuning);
    return undefined;
  }

  private async transfer({ node, table, columns }: Errand & { kind: 'transfer' }, server: Server): Promise<undefined> {
    const path = this.place.bench.scratchFile();
    const { spelling } = server.connection.wire;
    const rows = await this.inputs.copy(node.inputs[0] ?? node, (name, nameOf) =>
      spooling(name, columns, columns.map(nameOf), path, true, spelling),
    );
    await server.createScratch(
      table,
      columns.map(({ type }) => type),
    );
    const own = [{ name: 'n', type: BIGINT }, ...columns.map(({ type }, at) => ({ name: `c${at}`, type }))];
    await server.connection.load({ table, columns: own }, path, rows);
    for (const tuning of server.dialect.tables.tuning(table)) await server.connection.run(tuning);
    return undefined;
  }

  private async fetch(
    { node, sql, fields, isPlain, head }: Errand & { kind: 'fetch' },
    server: Server,
    followerOf?: Following,
  ): Promise<string> {
    const columns = node.columns.map((column) => {
      const at = fields.findIndex((field) => field.column === column);
      const field = fields[at];
      return field ? arrivalOf(field, at + 1, node.site.label) : column.type;
    });
    const follow = columns.every(needsNoConversion) ? followerOf?.(node) : undefined;
    const extract = async (): Promise<Spooled> =>
      (await server.transaction()).extract(sql, this.place.bench.scratchFile(), follow);
    const spooled = await (isPlain ? extract() : risking(node.site, true, extract));
    this.fetched.set(node, { rows: spooled.rows, head });
    return spooledQuery(spooled, fields.length + 1, columns);
  }

  private async sourceOf(node: TableScan | SqlScan): Promise<Source> {
    const database = (await this.opened(datastoreOf(node) ?? '', 'read')) as ServerDatabase;
    const { server: host } = database;
    if (node.kind === 'sql') {
      const nested = node.ordered ? undefined : await describeQuery(database, this.inputs.valueOf(node.text) ?? '');
      return { host, reads: '*', stored: { columns: [] }, ...nested };
    }
    const { table } = node;
    if (node.subscription !== undefined) return { host, reads: '*', stored: { columns: [] } };
    const key = database.identityOf(table);
    if (!this.described.has(key)) this.described.set(key, await database.describe(table));
    const stored = this.described.get(key);
    if (!stored && !table.create) throw missingTable(table);
    if (!stored) {
      this.inputs.missingTables.push(table);
      // Not even a query for no rows is the same behind every ODBC driver.
      if (!host.dialect.computes) this.inputs.store(node, noRows(table));
      return emptySource(table, host);
    }
    for (const column of table.columns) storedColumn(table, stored, column);
    return { host, from: host.nameOf(database.pathOf(table)), stored, reads: stored.isView ? '*' : key };
  }

  private async opened(datastore: string, access: 'read' | 'write'): Promise<ServerDatabase | undefined> {
    const database = this.databaseOf(datastore);
    await database?.open(access);
    return database;
  }

  private databaseOf(datastore: string): ServerDatabase | undefined {
    const database = this.place.frame.database(datastore, this.place.bench);
    return database instanceof ServerDatabase ? database : undefined;
  }
}

function datastoreOf(node: Relation): string | undefined {
  return node.kind === 'table'
    ? node.table.datastore
    : node.kind === 'sql' || node.kind === 'transfer'
      ? node.datastore
      : undefined;
}
