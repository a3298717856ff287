import { buildSync, type BuildOptions } from 'esbuild';
import { rmSync } from 'node:fs';
import { DIST, ROOT } from './paths';

const common: BuildOptions = {
  absWorkingDir: ROOT,
  outdir: DIST,
  bundle: true,
  sourcemap: true,
  // A smaller bundle starts sooner. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'warning',
};
const node: BuildOptions = {
  ...common,
  platform: 'node',
  target: 'node20',
  external: ['vscode', '@duckdb/node-bindings-*'],
  // A library hands this to createRequire, which takes a path too.
  define: { 'import.meta.url': '__filename' },
};

rmSync(DIST, { recursive: true, force: true });
buildSync({ ...node, entryPoints: { cli: 'cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } });
buildSync({
  ...node,
  entryPoints: {
    extension: 'client/extension.ts',
    'language-server': 'server/language/main.ts',
    worker: 'server/worker/main.ts',
    'survey-thread': 'engine/connectors/delimited/survey/thread.ts',
  },
});
buildSync({ ...common, entryPoints: ['webview/monitor.ts', 'webview/monitor.css'] });
