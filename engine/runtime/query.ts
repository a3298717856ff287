import type { Database } from '../connectors/database';
import { environmentOf, textPartsOf } from '../project/environment';
import { Frame } from './frame';
import { settingsOf, type Launch } from './launch';
import type { RowsConsumer } from './rows';
import { Session } from './session';

/** Does work in a datastore outside any run. */
export function inDatastore<T>(
  launch: Launch,
  datastore: string,
  work: (database: Database) => Promise<T>,
): Promise<T> {
  const { settings } = environmentOf(launch.project.sources, launch.configuration).datastore(datastore);
  const { environment, texts } = settingsOf(
    launch,
    textPartsOf(settings).flatMap((part) => (typeof part === 'string' ? [] : [part.name])),
  );
  const frame = Frame.root(datastore, environment, undefined);
  for (const [name, text] of texts) frame.declare(name, text);
  return Session.use(launch, { emit: () => undefined }, (session) =>
    session.withBench((bench) => work(frame.database(datastore, bench))),
  );
}

/** Runs the user's SQL in a datastore. The rows of its last query are the result. */
export function query(launch: Launch, datastore: string, sql: string, consume: RowsConsumer): Promise<void> {
  return inDatastore(launch, datastore, async (database) => {
    const result = await database.runAsUser(sql, 'write');
    // Whoever reads the rows may take long.
    await database.close();
    if (result) await consume(result);
  });
}
