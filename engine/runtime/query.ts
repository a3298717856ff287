import { ResultReturnType } from '@duckdb/node-api';
import { DuckDbFailure } from '../connectors/duckdb/connection';
import { resultColumns, textBatches } from '../connectors/duckdb/result-text';
import { Workbench } from '../connectors/duckdb/workbench';
import { environmentOf } from '../project/environment';
import { databaseOf } from './flow-inputs';
import { Frame } from './frame';
import { settingsOf, withEngine, type Launch } from './launch';
import type { RowsConsumer } from './rows';

/** Runs the user's SQL in a datastore. The last statement's rows, if it has any, are the result. */
export async function query(launch: Launch, datastore: string, sql: string, consume: RowsConsumer): Promise<void> {
  const { path } = environmentOf(launch.project.sources, launch.configuration).datastore(datastore);
  const { environment, texts } = settingsOf(
    launch,
    path.flatMap((part) => (typeof part === 'string' ? [] : [part.name])),
  );
  const frame = new Frame({ kind: 'job', name: datastore }, environment, undefined);
  for (const [name, text] of texts) frame.declare(name, text);

  await withEngine(
    launch,
    () => null,
    async (engine) => {
      const result = await Workbench.use(engine, launch.folder, async (bench) => {
        const database = databaseOf(datastore, frame, bench);
        // Reading shuts out no other reader, so it is tried first.
        try {
          return await database.runAsUser(sql, 'read');
        } catch (error) {
          if (!(error instanceof DuckDbFailure) || !error.message.includes('read-only mode')) throw error;
          return database.runAsUser(sql, 'write');
        }
      });
      if (result.returnType !== ResultReturnType.NOTHING)
        await consume({ columns: resultColumns(result), batches: textBatches(result) });
    },
  );
}
