import fc from 'fast-check';
import { endDebuggers } from '../debug/client';
import { stopServers } from './servers';
import { removeTemporaryFolders } from './folders';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });

function endServers(this: Mocha.Context) {
  this.timeout(600_000);
  return stopServers();
}

export const mochaHooks = { afterEach: endDebuggers, afterAll: [endServers, removeTemporaryFolders] };
