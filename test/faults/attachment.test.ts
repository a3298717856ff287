import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Attachment } from '../../engine/connectors/duckdb/attachment';
import { DuckDbFailure, type Connection } from '../../engine/connectors/duckdb/connection';
import { temporaryFolder } from '../support/folders';

describe('a DuckDB file that was missing, and is closed without a commit', () => {
  /** The first attempts to attach it find it made and locked by another process. */
  async function isLeftAfter(locks: number) {
    const path = join(temporaryFolder(), 'dwh.duckdb');
    const run = () => {
      writeFileSync(path, 'rows');
      return locks-- > 0 ? Promise.reject(new DuckDbFailure('IO Error: Could not set lock')) : Promise.resolve();
    };
    const connection = { run, runToEnd: () => Promise.resolve() } as unknown as Connection;
    const [attachment, user] = [new Attachment({ datastore: 'DWH', path, written: 'dwh.duckdb' }, []), {}];
    await attachment.open(user, 'write', connection);
    await attachment.close(user, connection);
    return existsSync(path);
  }

  it('is removed again', async () => assert.equal(await isLeftAfter(0), false));

  it('stays if another process was the first to make it', async () => assert.equal(await isLeftAfter(1), true));
});
