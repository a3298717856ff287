import { join } from 'node:path';

export const ROOT = join(__dirname, '..');
export const DIST = join(ROOT, 'dist');
export const CLI = join(DIST, 'cli.js');
/** For programs and data that tests and benchmarks need. Git ignores it. */
export const CACHE = join(ROOT, '.cache');
