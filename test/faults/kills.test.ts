import assert from 'node:assert/strict';
import { useServer } from '../support/servers';
import { killAndRecover } from './kills';
import { NIGHTLY } from './nightly';

for (const name of ['duckdb', 'postgres'] as const)
  describe(`a job on ${name} that is killed at random moments`, () => {
    const fresh = useServer(name);
    it('ends as an undisturbed run after --recover', async () => {
      assert.deepEqual((await killAndRecover(() => fresh(NIGHTLY), 5)).faults, []);
    }).timeout(300_000);
  });
