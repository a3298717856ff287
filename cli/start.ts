import { isAscii } from 'node:buffer';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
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
let isOutdated = false;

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
  const bytes = readFileSync(filename);
  // Node copies Latin-1 faster than it decodes UTF-8.
  const code = bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');
  const source = `(function (module, exports, require, __filename, __dirname) {${code}\n})`;
  const [script, own] = [new Script(source, { filename, cachedData }), { exports: {} }];
  isOutdated ||= !cachedData || script.cachedDataRejected === true;
  loaded.set(name, { script, module: own });
  (script.runInThisContext() as Bundle)(own, own.exports, load, filename, __dirname);
  return own.exports;
}

// Work that needs another set of bundles calls other functions, so all are kept anew the first time.
process.on('exit', () => {
  const seen = compiledPath(
    [...loaded.keys()]
      .map((name) => parse(name).name)
      .sort()
      .join('+'),
  );
  if (!isOutdated && existsSync(seen)) return;
  ifPossible(() => {
    writeFileSync(seen, '');
    for (const [name, { script }] of loaded) {
      const draft = `${compiledPath(name)}.${process.pid}`;
      writeFileSync(draft, script.createCachedData());
      renameSync(draft, compiledPath(name));
    }
  });
});

load(process.argv[2] === 'run' ? './run.js' : './commands.js');
