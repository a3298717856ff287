import { ResultReturnType } from '@duckdb/node-api';
import type { Value } from '../../algebra/scalar';
import type { Table } from '../../algebra/storage';
import type { Database } from '../../connectors/duckdb/database';
import { textBatches } from '../../connectors/duckdb/result-text';
import { missingTable } from '../../connectors/duckdb/table-reader';
import type { Frame } from '../frame';
import type { Session } from '../session';
import { needed, type Effect } from './effect';

function inDatabase(
  datastore: string,
  frame: Frame,
  session: Session,
  work: (database: Database) => Promise<Value>,
): Promise<Value> {
  const { bench } = frame.circumstances;
  return bench
    ? work(frame.database(datastore, bench))
    : session.withBench((own) => work(frame.database(datastore, own)));
}

export const DATABASE_EFFECTS: Readonly<Record<string, Effect>> = {
  sql: {
    perform: ([datastore, statement], frame, session) =>
      inDatabase(needed(datastore, 'The datastore'), frame, session, async (database) => {
        const sql = needed(statement, 'The SQL');
        const looker = session.onlyLooks(frame);
        // A database that is open for reading would still let COPY or ATTACH write other files.
        if (looker && !(await database.isQuery(sql))) {
          session.say('warning', frame, `${looker} changes nothing, so sql gives NULL for anything but a query.`);
          return null;
        }
        const permitted = session.permitted(sql, frame);
        if (permitted === undefined) return null;
        const result = await database.runAsUser(permitted, looker ? 'read' : 'write');
        if (result.returnType !== ResultReturnType.QUERY_RESULT) return null;
        for await (const [row] of textBatches(result, 1)) return row?.[0] ?? null;
        return null;
      }),
  },
  truncate_table: {
    changes: true,
    perform([described], frame, session) {
      const table = JSON.parse(needed(described, 'The table')) as Table;
      return inDatabase(table.datastore, frame, session, async (database) => {
        await database.open('write');
        if (await database.describe(table)) await database.runAsUser(`DELETE FROM ${database.nameOf(table)}`, 'write');
        else if (!table.create && !table.template) throw missingTable(table);
        return '1';
      });
    },
  },
};
