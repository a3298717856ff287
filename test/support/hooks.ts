import fc from 'fast-check';
import { endDebuggers } from '../debug/client';
import { removeTemporaryFolders } from './folders';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });

export const mochaHooks = { afterEach: endDebuggers, afterAll: removeTemporaryFolders };
