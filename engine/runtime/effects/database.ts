import { Failure } from '../../algebra/failure';
import { converted, literal, type Value } from '../../algebra/scalar';
import { tableName, type Table } from '../../algebra/storage';
import { VARCHAR } from '../../algebra/types';
import type { Database } from '../../connectors/database';
import { missingTable } from '../../connectors/drift';
import { ServerDatabase } from '../../connectors/servers/database';
import { callProcedure } from '../../connectors/servers/procedures';
import type { ProcedureArgument } from '../../functions/database';
import { START } from '../../project/object-files';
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
        // A filtered run has a copy of a DuckDB file, but of no server.
        const isShared = database instanceof ServerDatabase && session.launch.discardsChanges;
        if (isShared && !(await database.isQuery(sql)) && session.withholds(`SQL that may change ${datastore}`, frame))
          return null;
        const permitted = session.permitted(sql, frame);
        if (permitted === undefined) return null;
        const result = await database.runAsUser(permitted, looker || isShared ? 'read' : 'write', 1);
        for await (const [row] of result?.isQuery ? result.batches : []) return row?.[0] ?? null;
        return null;
      }),
  },
  call_procedure: {
    changes: true,
    pretend: () => '0',
    perform: ([datastore, procedure, described, ...values], frame, session) =>
      inDatabase(needed(datastore, 'The datastore'), frame, session, async (database) => {
        if (!(database instanceof ServerDatabase))
          throw new Failure('database', `${datastore} is a DuckDB file, which has no procedures.`);
        const args = JSON.parse(needed(described, 'The arguments')) as ProcedureArgument[];
        const given = args.map(({ type, variable }, at) => ({
          type,
          value: values[at] ?? null,
          isVariable: variable !== undefined,
        }));
        const { code, results } = await callProcedure(database, needed(procedure, 'The procedure'), given);
        for (const [at, result] of results) {
          const { type, variable = '' } = args[at] as ProcedureArgument;
          // A dataflow's variables are read once, before its rows flow.
          if (frame.object.kind === 'dataflow')
            throw new Failure(
              'execution',
              `${procedure} gives ${variable} a value, so it has to be called in a script.`,
            );
          const site = { file: '', span: START, label: `The value of ${procedure} for ${variable}` };
          const value = await session.evaluator
            .evaluate(converted(literal(result, VARCHAR), type), frame, site)
            .catch((error: unknown) => {
              throw error instanceof Failure ? new Failure(error.failureClass, error.message) : error;
            });
          frame.assign(variable, value);
        }
        return code;
      }),
  },
  truncate_table: {
    changes: true,
    perform([described], frame, session) {
      const table = JSON.parse(needed(described, 'The table')) as Table;
      return inDatabase(table.datastore, frame, session, async (database) => {
        await database.open('write');
        const stored = await database.describe(table);
        if (!stored && !table.create && !table.template) throw missingTable(table);
        if (stored && !(database instanceof ServerDatabase && session.withholds(`emptying ${tableName(table)}`, frame)))
          await database.empty(stored);
        return '1';
      });
    },
  },
};
