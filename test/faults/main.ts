import { removeTemporaryFolders } from '../support/folders';
import { projectOn, stopServers } from '../support/servers';
import { killAndRecover } from './kills';
import { NIGHTLY } from './nightly';

const trials = Number(process.argv[2] ?? 200);

async function tryOn(name: 'duckdb' | 'postgres') {
  const { faults, kills } = await killAndRecover(() => projectOn(name, NIGHTLY), trials);
  console.log(
    [
      `${name}: ${trials - faults.length} of ${trials} ended as an undisturbed run, after ${kills} kills.`,
      ...faults,
    ].join('\n'),
  );
  if (faults.length > 0) process.exitCode = 1;
}

void Promise.all([tryOn('duckdb'), tryOn('postgres')])
  .finally(stopServers)
  .finally(removeTemporaryFolders);
