import { storedColumnsOf, type TableLoad } from '../../algebra/dataflow';
import type { StoredTable } from '../../algebra/stored';
import { guarded, type Operand } from '../../sql/servers/operand';
import { tallyOf, type Intake, type Way } from '../database';
import type { ServerLoader } from './loader';
import { MergedLoad } from './merged-load';
import { risking } from './setback';
import { spooling } from '../spool';
import { ServerStagedLoad } from './staged-load';
import { RowByRowLoad } from './row-by-row';
import { lossesOf, storingOf, written, type Storing } from './storing';

/** The shortest way for a load's rows. `stored` is left out for a table that is yet to be made. */
export function intakeFor(
  load: TableLoad,
  stored: StoredTable | undefined,
  { pushed, mayBeDirect }: Way,
  loader: ServerLoader,
): Intake {
  const { server, bench } = loader;
  const { dialect, connection } = server;
  const { table, mode, site } = load;
  const columns = storedColumnsOf(load);
  const storingsIn = (found: StoredTable): Storing[] =>
    columns.map(({ name }) => storingOf(table, found, name, dialect));
  if (!dialect.computes) return new RowByRowLoad(load, stored, loader);

  const isNumbered = table.columns.some(
    ({ isIdentity, name }) =>
      isIdentity && (!dialect.tables.identity || columns.some((column) => column.name === name)),
  );
  const isPlain =
    mayBeDirect &&
    !load.changes &&
    !load.rejects &&
    !isNumbered &&
    !(stored && storingsIn(stored).some(({ column }) => column.isIdentity));
  const direct = { commitsEarly: loader.isRebuilt(load), gather: () => Promise.resolve() };
  // Without a transaction, nothing may be left to check after the insert.
  if (isPlain && pushed && (dialect.tables.begin ?? (table.keys.length === 0 && mode !== 'replace'))) {
    return {
      ...direct,
      async apply(_, timed) {
        const destination = await loader.destinationOf(table, stored);
        const storings = storingsIn(destination.stored);
        const query = pushed.select((values) =>
          storings.map((storing, at) => checked(storing, values[at] as Operand, loader)),
        );
        const sql = `INSERT INTO ${destination.name} (${storings.map(({ name }) => name).join(', ')})\n${query}`;
        const rows = await timed('insert', () =>
          risking(site, true, async () => (await server.transaction()).run(sql)),
        );
        return tallyOf(rows, rows);
      },
    };
  }
  const mayLose =
    stored &&
    storingsIn(stored).some(
      (storing) => lossesOf(storing, { sql: '', type: storing.declared.type }, dialect).length > 0,
    );
  if (isPlain && !pushed && connection.wire.loadsAnyTable && !mayLose) {
    const path = bench.scratchFile();
    return {
      ...direct,
      statement: (rows, names) => spooling(rows, columns, names, path, false, connection.wire.spelling),
      async apply(rows, timed) {
        const destination = await loader.destinationOf(table, stored);
        const target = {
          table: destination.name,
          columns: storingsIn(destination.stored).map(({ name, declared }) => ({ name, type: declared.type })),
        };
        await timed('bulk load', () =>
          risking(site, false, async () => (await server.transaction()).load(target, path, rows)),
        );
        return tallyOf(rows, rows);
      },
    };
  }
  return new (dialect.tables.begin ? ServerStagedLoad : MergedLoad)(load, stored, loader, pushed);
}

function checked(storing: Storing, value: Operand, { server: { dialect } }: ServerLoader): string {
  const losses = lossesOf(storing, value, dialect).map(({ condition }) => condition);
  const sql = written(storing, value.sql);
  return losses.length > 0 ? guarded(losses.join(' OR '), sql, dialect) : sql;
}
