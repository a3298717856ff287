import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

// Compiling the commands takes a third of a short run. So the first run keeps what V8 has compiled, for later starts.

const BUNDLE = join(__dirname, 'commands.js');
const COMPILED = join(__dirname, `commands-${process.versions.v8}.cache`);

/** The file may be missing, and its folder read-only. */
function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const cachedData = ifPossible(() => readFileSync(COMPILED));
const script = new Script(`(function (require, __filename, __dirname) {${readFileSync(BUNDLE, 'utf8')}\n})`, {
  filename: BUNDLE,
  cachedData,
});
if ((!cachedData || script.cachedDataRejected) && process.argv.includes('run')) {
  process.on('exit', () =>
    ifPossible(() => {
      const draft = `${COMPILED}.${process.pid}`;
      writeFileSync(draft, script.createCachedData());
      renameSync(draft, COMPILED);
    }),
  );
}
(script.runInThisContext() as (load: NodeJS.Require, file: string, folder: string) => void)(require, BUNDLE, __dirname);
