import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/paths';
import { Sandbox } from './sandbox';

/** A copy, without what a run of it has left. */
export function example(name: string) {
  const sandbox = new Sandbox();
  cpSync(join(ROOT, 'examples', name), sandbox.folder, {
    recursive: true,
    filter: (path) => !/\.rowline$|\.duckdb/.test(path.slice(ROOT.length)),
  });
  return sandbox;
}
