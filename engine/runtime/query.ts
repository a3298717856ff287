import { ResultReturnType } from '@duckdb/node-api';
import { resultColumns, textBatches } from '../connectors/duckdb/result-text';
import { environmentOf } from '../project/environment';
import { Frame } from './frame';
import { settingsOf, type Launch } from './launch';
import type { RowsConsumer } from './rows';
import { Session } from './session';

/** Runs the user's SQL in a datastore. The last statement's rows, if it has any, are the result. */
export async function query(launch: Launch, datastore: string, sql: string, consume: RowsConsumer): Promise<void> {
  const { path } = environmentOf(launch.project.sources, launch.configuration).datastore(datastore);
  const { environment, texts } = settingsOf(
    launch,
    path.flatMap((part) => (typeof part === 'string' ? [] : [part.name])),
  );
  const frame = Frame.root(datastore, environment, undefined);
  for (const [name, text] of texts) frame.declare(name, text);

  await Session.use(launch, { emit: () => undefined }, async (session) => {
    const result = await session.withBench((bench) => frame.database(datastore, bench).runAsUser(sql, 'write'));
    if (result.returnType !== ResultReturnType.NOTHING)
      await consume({ columns: resultColumns(result), batches: textBatches(result) });
  });
}
