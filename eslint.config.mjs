import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** Each imports only from those before it. */
const ENGINE =
  'syntax algebra cleansing idioms sql functions expressions steps project editor designer analysis workspace planner connectors runtime tools'.split(
    ' ',
  );
const OUTSIDE = ['server', 'cli', 'client', 'webview'];
const DUCKDB = ['connectors', 'runtime', 'tools', '@duckdb'];
const TOUCH_DISK = ['workspace', 'connectors', 'runtime', 'tools'];

function bar(folder, { folders, packages = [], allowTypeImports = false }) {
  const message = `${folder} must not know this. See docs/architecture.md.`;
  const patterns = [
    { regex: `^((\\.\\./)+(engine/)?)?(${folders.join('|')})(/|$)`, message, allowTypeImports },
    ...packages.map((name) => ({ regex: `^${name}`, message })),
  ];
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

const layers = [
  ...ENGINE.map((layer, at) =>
    bar(`engine/${layer}`, {
      folders: [
        ...ENGINE.slice(at + 1),
        ...OUTSIDE,
        ...(['expressions', 'steps', 'project'].includes(layer) ? ['sql'] : []),
        ...(layer === 'connectors' ? ['steps', 'project'] : []),
      ],
      packages: [
        'vscode',
        ...(TOUCH_DISK.includes(layer) ? [] : ['node:']),
        ...(DUCKDB.includes(layer) ? [] : ['@duckdb']),
      ],
    }),
  ),
  bar('server', { folders: ['cli', 'client', 'webview', 'vscode'] }),
  bar('server/language', { folders: ['cli', 'client', 'webview', 'vscode', ...DUCKDB] }),
  bar('cli', { folders: ['client', 'webview', 'vscode'] }),
  bar('client', { folders: ['cli', ...DUCKDB], allowTypeImports: true }),
  bar('webview', {
    folders: ['engine', 'server', 'cli', 'client', 'vscode'],
    packages: ['node:'],
    allowTypeImports: true,
  }),
];

export default defineConfig(
  { ignores: ['dist/', '.cache/'] },
  js.configs.recommended,
  {
    files: ['**/*.{cjs,mjs}'],
    languageOptions: { globals: { process: 'readonly', URL: 'readonly', console: 'readonly' } },
  },
  { files: ['test/**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: ['test/**'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { rules: { eqeqeq: 'error' } },
  layers,
);
