import type { TableLoad } from '../../algebra/dataflow';
import { Failure } from '../../algebra/failure';
import { tableName, type Table } from '../../algebra/storage';
import type { StoredTable } from '../../algebra/stored';
import { VARCHAR, type Type } from '../../algebra/types';
import { groupKeyOf, exact } from '../../sql/servers/operand';
import { ownValue } from '../../sql/servers/stored-values';
import type { Intake, Loader, NoteKind, Way } from '../database';
import { checkLoad, duplicateKey, sameKeys } from '../drift';
import type { Workbench } from '../duckdb/workbench';
import { listed } from '../staged-rows';
import { ServerFailure } from './connection';
import { noteKey, notesTable, type ServerDatabase } from './database';
import { intakeFor } from './intake';
import { freeName, type Server } from './server';
import { endsTransaction } from './statements';
import { canStore, definitionOf, storingOf } from './storing';

/** A table as a load finds it: its name in SQL, and its columns. */
export interface Destination {
  readonly name: string;
  readonly stored: StoredTable;
}

export class ServerLoader implements Loader {
  readonly server: Server;
  /** The tables that are built under another name, by their own. */
  private readonly rebuilt = new Map<
    string,
    { readonly table: Table; readonly name: string; readonly isNew: boolean }
  >();
  private readonly destinations = new Map<string, Destination>();

  constructor(
    readonly database: ServerDatabase,
    readonly bench: Workbench,
  ) {
    this.server = database.server;
  }

  check(load: TableLoad, stored: StoredTable | undefined): void {
    const { dialect } = this.server;
    const { table, mode, before } = load;
    checkLoad(load, stored, (_, declared) =>
      canStore(storingOf(table, stored as StoredTable, declared.name, dialect).stored, declared),
    );
    if (!stored || mode === 'recreate') definitionOf(table, dialect);
    if (stored?.referrer !== undefined && this.isRebuilt(load))
      throw new Failure(
        'database',
        `${tableName(table)} cannot be recreated, because ${stored.referrer} has a foreign key to it. Use another mode.`,
      );
    if (before && this.isRebuilt(load))
      throw new Failure(
        'database',
        `${dialect.title} builds ${tableName(table)} under another name, so 'before' has no moment to run. Move it to a script.`,
      );
  }

  /** Where definitions cannot be undone, a table is recreated by building another, which then takes its name. */
  isRebuilt({ mode }: TableLoad): boolean {
    const { undoesDefinitions, rename } = this.server.dialect.tables;
    return mode === 'recreate' && !undoesDefinitions && rename !== undefined;
  }

  async prepareNotes(kind: NoteKind): Promise<string | undefined> {
    const { database, server } = this;
    if (!server.dialect.tables.begin) return `${server.dialect.title} has no transactions`;
    if (await database.locate(notesTable(kind))) return undefined;
    const column = (name: string, type: Type): Table['columns'][number] => ({
      name,
      type,
      nullable: false,
      isKey: name === 'id',
      origin: NOWHERE,
    });
    const columns = [
      column('id', { kind: 'varchar', length: 64 }),
      column('name', VARCHAR),
      column('note', { kind: 'varchar', length: 200 }),
    ];
    const table = { ...notesTable(kind), datastore: server.name, columns, keys: ['id'], create: true, template: false };
    try {
      await database.hasSchema(table);
      await server.connection.run(
        `CREATE TABLE ${server.nameOf(database.pathOf(table))} ${definitionOf(table, server.dialect)}`,
      );
      return undefined;
    } catch (error) {
      if (!(error instanceof ServerFailure) || error.kind === 'connection') throw error;
      // Another run may have made it just now.
      return (await database.describe(table))
        ? undefined
        : `the table ${table.name} cannot be made there. ${error.message}`;
    }
  }

  intake(load: TableLoad, stored: StoredTable | undefined, way: Way): Promise<Intake> {
    return Promise.resolve(intakeFor(load, load.mode === 'recreate' ? undefined : stored, way, this));
  }

  /** To be asked once the table is there. */
  async destinationOf(table: Table, known: StoredTable | undefined): Promise<Destination> {
    const { database, server } = this;
    const key = database.identityOf(table);
    let destination = this.destinations.get(key);
    if (!destination) {
      const place = { ...table, name: this.rebuilt.get(key)?.name ?? table.name };
      const stored = known ?? (await database.describe(place));
      if (!stored) throw new Failure('database', `${tableName(table)} was made, but ${server.name} does not show it.`);
      this.destinations.set(key, (destination = { name: server.nameOf(database.pathOf(place)), stored }));
    }
    return destination;
  }

  async create(table: Table): Promise<void> {
    if (this.clearsFirst(table)) await this.define(table);
  }

  private async define(table: Table): Promise<void> {
    const { database, server } = this;
    const { dialect } = server;
    if (!(await database.hasSchema(table))) {
      const path = database.pathOf(table);
      await server.define(
        dialect.tables.createSchema(dialect.identifier(path.schema), dialect.identifier(path.database)),
      );
    }
    const name = server.nameOf(database.pathOf(table));
    await server.define(`CREATE TABLE ${name} ${definitionOf(table, dialect)}`);
    if (!dialect.tables.undoesDefinitions) server.onRollBack(`DROP TABLE ${name}`);
  }

  async clear(load: TableLoad): Promise<number> {
    const { database, server } = this;
    const { table, mode } = load;
    if (mode === 'apply' || mode === 'upsert') return 0;
    // Where it is the first to, the load itself empties a table that no transaction protects.
    if (mode === 'replace' && !server.dialect.tables.begin) return 0;
    if (!this.clearsFirst(table)) return 0;
    const name = server.nameOf(database.pathOf(table));
    if (mode === 'replace') return (await server.transaction()).run(`DELETE FROM ${name}`);
    const isNew = !(await database.describe(table));
    if (this.isRebuilt(load)) {
      const built = freeName('new');
      this.rebuilt.set(database.identityOf(table), { table, name: built, isNew });
      await this.define({ ...table, name: built });
      return 0;
    }
    if (!isNew) await server.define(`DROP TABLE ${name}`);
    await this.define(table);
    return 0;
  }

  clearsFirst(table: Table): boolean {
    const [{ cleared }, key] = [this.server, this.database.identityOf(table)];
    return !cleared.has(key) && cleared.add(key).has(key);
  }

  async runAsUser(sql: string): Promise<void> {
    const { server, database } = this;
    const { tables, title } = server.dialect;
    if (tables.begin && endsTransaction(sql, tables.undoesDefinitions)) {
      const why = tables.undoesDefinitions ? '' : ` In ${title}, a statement such as CREATE or TRUNCATE does.`;
      throw new Failure(
        'database',
        `This SQL runs in the load's transaction, and cannot begin or end one.${why} Leave that out.`,
      );
    }
    const connection = await server.transaction();
    server.isSpoilt = true;
    const { database: name } = database.settings;
    if (tables.use && name !== server.settings.database)
      await connection.run(tables.use(server.dialect.identifier(name)));
    const mark = tables.savepoint?.release === undefined ? undefined : 'SAVEPOINT rowline_user';
    if (mark) await connection.run(mark);
    await connection.runAsUser(sql);
    // A procedure may commit, and even begin anew. The savepoint is gone then.
    const isKept = async (): Promise<boolean> =>
      (await connection.isInTransaction()) &&
      (!mark || (await connection.run(`RELEASE ${mark}`).then(() => true, unlessLost)));
    if (tables.begin && !(await isKept())) {
      throw new Failure(
        'database',
        `This SQL has ended the load's transaction, so ${server.name} may keep what had been loaded until then. Call a procedure that commits from a script.`,
      );
    }
    if (tables.use && name !== server.settings.database)
      await connection.run(tables.use(server.dialect.identifier(server.settings.database)));
  }

  async checkKeys({ table, mode }: TableLoad, known: StoredTable | undefined): Promise<void> {
    const { dialect } = this.server;
    // Without constraints and transactions, the rows were checked before they were loaded.
    if (
      !known ||
      mode === 'recreate' ||
      !dialect.tables.hasConstraints ||
      table.keys.length === 0 ||
      sameKeys(known.keys, table.keys)
    )
      return;
    const { name, stored } = await this.destinationOf(table, known);
    const keys = table.keys.map((key) => {
      const storing = storingOf(table, stored, key, dialect);
      const value = ownValue(`t.${storing.name}`, storing);
      return dialect.computes ? exact(value, dialect) : { ...value, sql: `t.${storing.name}` };
    });
    const groups = new Set(
      keys.flatMap((key) => [
        key.sql,
        dialect.computes ? groupKeyOf({ ...key, type: shortened(key.type) }, dialect) : key.sql,
      ]),
    );
    const query = `SELECT ${keys.map(({ sql }) => sql).join(', ')} FROM ${name} t GROUP BY ${[...groups].join(', ')} HAVING count(*) > 1`;
    const [values] = await (await this.server.transaction()).rows(dialect.limited(query, '1'));
    if (values)
      throw duplicateKey(
        table,
        listed(
          table.keys.map((key) => ({ name: key })),
          values,
        ),
      );
  }

  async checkDeferred(): Promise<void> {
    const { checkDeferred } = this.server.dialect.tables;
    if (checkDeferred) await (await this.server.transaction()).run(checkDeferred);
  }

  async writeNote(kind: NoteKind, name: string, value: string): Promise<void> {
    const { server, database } = this;
    const { dialect } = server;
    const table = server.nameOf(database.pathOf(notesTable(kind)));
    const [id, note] = ['id', 'note'].map((column) => dialect.identifier(dialect.tables.newName(column)));
    const texts = [noteKey(name), name, value].map((each) => dialect.literal(each, VARCHAR));
    const connection = await server.transaction();
    // Looking for a row that is missing would lock its gap in MySQL, where two first loads then wait for each other.
    const isThere = (await connection.rows(`SELECT ${id} FROM ${table} WHERE ${id} = ${texts[0]}`)).length > 0;
    await connection.run(
      isThere
        ? `UPDATE ${table} SET ${note} = ${texts[2]} WHERE ${id} = ${texts[0]}`
        : `INSERT INTO ${table} VALUES (${texts.join(', ')})`,
    );
  }

  /** The rebuilt tables take their places, which can still be undone. */
  async settle(): Promise<void> {
    const { server, database } = this;
    await server.settle();
    const { rename } = server.dialect.tables;
    for (const [key, { table, name, isNew }] of this.rebuilt) {
      const path = database.pathOf(table);
      const [own = '', built = '', old = ''] = [path.name, name, freeName('old')].map((each) =>
        server.nameOf({ ...path, name: each }),
      );
      const pairs: [string, string][] = [...(isNew ? [] : [[own, old] as [string, string]]), [built, own]];
      const statements = rename?.(pairs) ?? [];
      for (const [at, sql] of statements.entries()) {
        await server.connection.runToEnd(sql);
        const done = statements.length === 1 ? pairs : pairs.slice(at, at + 1);
        server.onRollBack(...(rename?.(done.map(([from, to]) => [to, from] as const).reverse()) ?? []));
      }
      if (!isNew) server.afterCommit(`DROP TABLE ${old}`);
      this.rebuilt.delete(key);
      this.destinations.delete(key);
    }
  }

  commit(): Promise<void> {
    return this.server.commit();
  }

  rollBack(): Promise<void> {
    return this.server.rollBack();
  }
}

function unlessLost(error: unknown): false {
  if (error instanceof ServerFailure && error.kind !== 'connection') return false;
  throw error;
}

const NOWHERE = { file: '', span: { start: 0, end: 0 } };

/** Two keys that differ only past the server's limit are taken for one, which fails the load and loses nothing. */
function shortened(type: Type): Type {
  return type.kind === 'varchar' || type.kind === 'blob' ? { kind: 'varchar', length: 1 } : type;
}
