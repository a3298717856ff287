import fc from 'fast-check';
import { removeTemporaryFolders } from './folders';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });

export const mochaHooks = { afterAll: removeTemporaryFolders };
