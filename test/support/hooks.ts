import fc from 'fast-check';
import { endDebuggers } from '../debug/client';
import { atTheEnd, endAll } from './ending';
import { removeTemporaryFolders } from './folders';
import { stopServers } from './servers';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
atTheEnd(stopServers);

export const mochaHooks = { afterEach: endDebuggers, afterAll: [endAll, removeTemporaryFolders] };
