import { createHash } from 'node:crypto';
import { Failure } from '../../algebra/failure';
import type { StoredColumn, StoredForeignKey, StoredTable, TableName } from '../../algebra/stored';
import { VARCHAR, type Type } from '../../algebra/types';
import type { ServerDialect } from '../../sql/servers/dialect';
import type { Spellings } from '../../sql/view-query';
import { nameKey, sameName } from '../../syntax/names';
import {
  schemaOf,
  type Access,
  type Database,
  type DatabaseAddress,
  type ListedTable,
  type Loader,
  type NoteKind,
  type UserResult,
} from '../database';
import type { Workbench } from '../duckdb/workbench';
import type { ServerConnection } from './connection';
import type { Path, Receiver, ResultColumn, ServerSettings } from './driver';
import { ServerLoader } from './loader';
import type { ConnectionPool } from './pool';
import { serverKey, type Server } from './server';
import { Spool } from '../spool';
import { isQuery } from './statements';

/** The name carries the version of the table's format. It is in the default schema, since few logins may make another. */
export function notesTable(kind: NoteKind): TableName {
  return { name: `rowline_${kind}_v1` };
}

/** A name may be too long for a key, and a collation might take two for one. */
export function noteKey(name: string): string {
  return createHash('sha256').update(name).digest('hex');
}

/** A database on a server. Dataflows share the server's connection. A user's own SQL has another, which it may change. */
export class ServerDatabase implements Database {
  readonly address: DatabaseAddress;
  private own?: Promise<ServerConnection>;
  private readonly paths = new Map<string, Path>();

  constructor(
    readonly settings: ServerSettings,
    readonly server: Server,
    private readonly pool: ConnectionPool,
    private readonly bench: Workbench,
  ) {
    this.address = settings.address;
  }

  async open(access: Access): Promise<void> {
    await this.server.open();
    if (access === 'write') this.server.scratchHome ??= this.pathOf({ name: '' });
  }

  /** Where the table is, if it has been described, and otherwise where it would be made. */
  pathOf(table: TableName): Path {
    const { tables } = this.server.dialect;
    const { schema, name } = this.wanted(table);
    const known = this.paths.get(this.identityOf(table));
    return (
      known ?? {
        database: this.settings.database,
        schema: this.paths.get(this.identityOf({ ...table, name: '' }))?.schema ?? tables.newName(schema),
        name: tables.newName(name),
      }
    );
  }

  private wanted(table: TableName): Pick<Path, 'schema' | 'name'> {
    const { settings } = this;
    const home = settings.type === 'mysql' ? settings.database : this.server.connection.wire.schema;
    return { schema: schemaOf(table, settings) ?? home, name: table.name };
  }

  identityOf(table: TableName): string {
    const { settings, server } = this;
    const parts = server.connection.wire.catalog.partsOf({ ...this.wanted(table), database: settings.database });
    return nameKey(JSON.stringify([serverKey({ ...settings, user: undefined }), ...parts]));
  }

  async describe(table: TableName): Promise<StoredTable | undefined> {
    const found = await this.locate(table);
    const { rows, wire } = this.server.connection;
    return found && { ...found, ...(await wire.catalog.describe(rows, this.pathOf(table))) };
  }

  /** Finds out whether the table is there, and how its name is spelt. */
  async locate(table: TableName): Promise<ListedTable | undefined> {
    const { rows, wire } = await this.server.open();
    const [{ database }, wanted] = [this.settings, this.wanted(table)];
    const all = await wire.catalog.tables(rows, database, wanted);
    const [alike] = [
      all.filter(({ schema, name }) => schema === wanted.schema && name === wanted.name),
      all.filter(({ name }) => name === wanted.name),
      all.filter(({ name }) => name === nameKey(name)),
      all,
    ].filter((found) => found.length > 0);
    const [found, other] = alike ?? [];
    if (other)
      throw new Failure(
        'database',
        `${this.address.datastore} has both ${found?.schema}.${found?.name} and ${other.schema}.${other.name}. Spell the name just as one of them.`,
      );
    if (found) this.paths.set(this.identityOf(table), { database, schema: found.schema, name: found.name });
    return found;
  }

  typeOf(column: StoredColumn, wanted?: Type): Type | undefined {
    return this.server.dialect.storedType(column, wanted)?.type;
  }

  async hasSchema(table: TableName): Promise<boolean> {
    const { rows, wire } = await this.server.open();
    const [{ database }, wanted] = [this.settings, this.wanted(table).schema];
    const all = await wire.catalog.schemas(rows, database);
    const schema = all.find((name) => name === wanted) ?? all.find((name) => sameName(name, wanted));
    if (schema !== undefined) this.paths.set(this.identityOf({ ...table, name: '' }), { database, schema, name: '' });
    return schema !== undefined || wanted === '';
  }

  async tables(): Promise<ListedTable[]> {
    const { rows, wire } = await this.server.open();
    const all = await wire.catalog.tables(rows, this.settings.database);
    return all
      .filter(({ name }) => !/^rowline_[a-z]+_(v\d+|[\da-f]{12})$/i.test(name))
      .map((table) => ({ ...table, ...this.named(table) }));
  }

  async foreignKeysOf({ schema = '', name }: StoredTable): Promise<StoredForeignKey[]> {
    const { rows, wire } = await this.server.open();
    const keys = await wire.catalog.foreignKeys(rows, { database: this.settings.database, schema, name });
    return keys.map((key) => ({ ...key, table: this.named(key.table) }));
  }

  /** A stored table as files name it. */
  private named({ schema = '', name }: TableName): TableName {
    const [renamed] = [...this.settings.schemas].find(([, stored]) => sameName(stored, schema)) ?? [];
    return { schema: renamed ?? (sameName(schema, this.wanted({ name }).schema) ? undefined : schema), name };
  }

  isQuery(sql: string): Promise<boolean> {
    return Promise.resolve(isQuery(sql));
  }

  /** The connection for a user's own SQL. */
  async asUser(): Promise<ServerConnection> {
    const known = await this.own?.catch(() => undefined);
    return known && !known.isBroken ? known : (this.own = this.pool.open(this.settings, 'user'));
  }

  async runAsUser(sql: string, access: Access, most = Infinity): Promise<UserResult | undefined> {
    let result: { columns: readonly ResultColumn[]; spool: Spool } | undefined;
    const dialect = await this.receive(sql, access, {
      columns: (columns) => (result = { columns, spool: new Spool(() => this.bench.scratchFile()) }),
      row: (values) => (result && result.spool.rows < most ? result.spool.add(values) : undefined),
    });
    const columns =
      result?.columns.map((column) => ({ name: column.name, type: dialect.storedType(column)?.type ?? VARCHAR })) ?? [];
    return result && { columns, batches: result.spool.batches(), isQuery: true };
  }

  /** Runs a user's SQL, and gives the dialect that its result is in. */
  async receive(sql: string, access: Access, receiver: Receiver): Promise<ServerDialect> {
    const connection = await this.asUser();
    const { begin } = connection.dialect.tables;
    // A function in a query may write too.
    if (access === 'read' && begin) await connection.run(begin);
    try {
      await connection.runAsUser(sql, receiver);
      if (access === 'write' && (await connection.isInTransaction()))
        throw new Failure(
          'database',
          'This SQL begins a transaction and does not commit it, so it was rolled back. End it with COMMIT.',
        );
      return connection.dialect;
    } finally {
      if (await connection.isInTransaction().catch(() => false))
        await connection.runToEnd('ROLLBACK').catch(() => connection.close());
    }
  }

  async makeView(view: TableName, isThere: boolean, query: (spellings: Spellings) => string): Promise<void> {
    const { server } = this;
    const { identifier, tables } = server.dialect;
    const hasSchema = await this.hasSchema(view);
    const path = this.pathOf(view);
    if (!hasSchema)
      await this.runAsUser(tables.createSchema(identifier(path.schema), identifier(path.database)), 'write');
    // SQL Server makes a view only in the connection's own database.
    const name = tables.use ? [path.schema, path.name].map(identifier).join('.') : server.nameOf(path);
    const sql = query({
      table: (table) => server.nameOf(this.pathOf(table)),
      column: (own, table) => identifier(table ? own : tables.newName(own)),
      literal: (value, type) => server.dialect.literal(value, type),
    });
    if (isThere && !tables.replaceView) await this.runAsUser(`DROP VIEW ${name}`, 'write');
    await this.runAsUser(`${tables.replaceView ?? 'CREATE VIEW'} ${name} AS\n${sql}`, 'write');
  }

  async empty({ schema = '', name }: StoredTable): Promise<void> {
    await this.runAsUser(
      `DELETE FROM ${this.server.nameOf({ database: this.settings.database, schema, name })}`,
      'write',
    );
  }

  async readNote(kind: NoteKind, name: string): Promise<string | undefined> {
    return this.noteWhere(kind, 'id', noteKey(name));
  }

  /** The server may still be working on the commit of a process that has died. */
  async hasMarker(token: string): Promise<boolean> {
    const [{ server }, notes] = [this, notesTable('commits')];
    if (!(await this.locate(notes))) return false;
    const waiting = server.dialect.tables.awaitWriters?.(server.nameOf(this.pathOf(notes)));
    if (waiting) await server.connection.run(waiting);
    return (await this.noteWhere('commits', 'note', token)) !== undefined;
  }

  private async noteWhere(kind: NoteKind, column: string, value: string): Promise<string | undefined> {
    const { server } = this;
    if (!(await this.locate(notesTable(kind)))) return undefined;
    const { dialect } = server;
    const nameOf = (own: string): string => dialect.identifier(dialect.tables.newName(own));
    const table = server.nameOf(this.pathOf(notesTable(kind)));
    const rows = await server.connection.rows(
      `SELECT ${nameOf('note')} FROM ${table} WHERE ${nameOf(column)} = ${dialect.literal(value, VARCHAR)}`,
    );
    return rows[0]?.[0] ?? undefined;
  }

  loader(): Loader {
    return new ServerLoader(this, this.bench);
  }

  async close(): Promise<void> {
    const { own } = this;
    this.own = undefined;
    await (await own?.catch(() => undefined))?.close();
    await this.server.close();
  }
}
