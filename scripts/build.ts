import { build, type BuildOptions, type Plugin } from 'esbuild';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonSchemas } from './json-schemas';
import { DIST, ROOT } from './paths';

/** Node parses the whole of a bundle at each start. So what few commands need is loaded from a bundle of its own. */
const APART = {
  nodemailer: 'nodemailer',
  saxes: 'saxes',
  yauzl: 'yauzl',
  yazl: 'yazl',
  watr: 'watr/compile',
  'language-server': './server/language/main',
  'debug-adapter': './server/debug/main',
  cleansing: './engine/cleansing',
  duckdb: './engine/connectors/duckdb/library',
  pg: 'pg',
  'pg-copy-streams': 'pg-copy-streams',
  mysql2: 'mysql2',
  tds: './engine/connectors/servers/sqlserver/library',
};

const { pg, ...OTHERS } = APART;

const PAGES = [
  'designer',
  'view-data',
  'rows',
  'import-file',
  'run',
  'lineage',
  'dashboard',
  'scorecards',
  'served-dashboard',
  'site',
];

const loadingApart: Plugin = {
  name: 'apart',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, kind, importer, resolveDir }) => {
      if (kind === 'entry-point' || importer.includes('node_modules')) return undefined;
      const isMeant = (module: string): boolean =>
        module.startsWith('.') ? join(ROOT, module) === join(resolveDir, path) : module === path;
      const [bundle] = Object.entries(APART).find(([, module]) => isMeant(module)) ?? [];
      return bundle === undefined ? undefined : { path: `./${bundle}.js`, external: true };
    });
  },
};

/** Only the keys that are imported stay, and no file has to be read for them. */
const inliningManifest: Plugin = {
  name: 'manifest',
  setup: (bundler) =>
    bundler.onLoad({ filter: /package\.json$/ }, ({ path }) => ({ contents: readFileSync(path), loader: 'json' })),
};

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
  external: ['vscode', '@duckdb/node-bindings-*', 'pg-native'],
  // A library hands this to createRequire, which takes a path too.
  define: { 'import.meta.url': '__filename' },
  // Its build for Node looks into the environment for each token, which is slow.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  plugins: [loadingApart, inliningManifest],
  supported: { 'dynamic-import': false },
  // The tables of the Asian encodings are half a megabyte.
  loader: { '.json': 'copy' },
};

rmSync(DIST, { recursive: true, force: true });
mkdirSync(join(DIST, 'schemas'), { recursive: true });
for (const [file, schema] of jsonSchemas()) writeFileSync(join(DIST, 'schemas', file), JSON.stringify(schema));
void Promise.all([
  build({ ...node, entryPoints: { cli: 'cli/start.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({
    ...node,
    entryPoints: {
      ...OTHERS,
      commands: 'cli/main.ts',
      run: 'cli/run-main.ts',
      extension: 'client/extension.ts',
      worker: 'server/worker/main.ts',
      'survey-thread': 'engine/connectors/files/survey/thread.ts',
    },
  }),
  // Without a navigator, pg loads all of fetch to learn where it runs.
  build({ ...node, entryPoints: { pg }, define: { navigator: '{"userAgent":"Node.js"}' } }),
  build({
    ...common,
    minify: true,
    sourcemap: false,
    outdir: join(DIST, 'pages'),
    entryPoints: Object.fromEntries(PAGES.map((page) => [page, `webview/${page}/main.tsx`])),
    loader: { '.ttf': 'file', '.svg': 'text' },
  }),
]);
