import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

// Compiling takes a third of a short run. So what V8 has compiled of each bundle is kept beside it, for later starts.

type Bundle = (
  module: object,
  exports: object,
  require: (name: string) => unknown,
  file: string,
  folder: string,
) => void;

const loaded = new Map<string, { readonly script: Script; readonly module: { exports: unknown } }>();
/** A bundle that is new calls on more of the others too, so all are kept anew then. */
let hasNews = false;

/** The file may be missing, and its folder read-only. */
function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function compiledPath(bundle: string): string {
  return join(__dirname, `${bundle}-${process.versions.v8}.cache`);
}

function load(name: string): unknown {
  if (!/^\.\/[\w-]+\.js$/.test(name)) return module.require(name);
  const known = loaded.get(name);
  if (known) return known.module.exports;
  const [filename, cachedData] = [join(__dirname, name), ifPossible(() => readFileSync(compiledPath(name)))];
  const source = `(function (module, exports, require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  const [script, own] = [new Script(source, { filename, cachedData }), { exports: {} }];
  hasNews ||= !cachedData || script.cachedDataRejected === true;
  loaded.set(name, { script, module: own });
  (script.runInThisContext() as Bundle)(own, own.exports, load, filename, __dirname);
  return own.exports;
}

process.on('exit', () => {
  for (const [name, { script }] of hasNews ? loaded : [])
    ifPossible(() => {
      const draft = `${compiledPath(name)}.${process.pid}`;
      writeFileSync(draft, script.createCachedData());
      renameSync(draft, compiledPath(name));
    });
});

load(process.argv[2] === 'run' ? './run.js' : './commands.js');
