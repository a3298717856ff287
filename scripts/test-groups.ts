/** The test files that run in one process, beside other groups. */
export interface Group {
  readonly files: RegExp;
  /** For mocha. */
  readonly options?: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
  /** Set where it has to have the machine to itself, since a slow window misses gestures. */
  readonly isAlone?: boolean;
}

/** They repeat on a slower part what `npm test` shows on a quicker one, or go through each of VS Code's pages by mouse. */
const LONG_FILES = /^test\/(vscode\/(?!extension|walkthrough)|install|willibald|servers\/scale-out)/;
const SERVERS = /^test\/(servers\/|examples|manual\/|guards\/)/;

const unlessLong = (files: RegExp): Group => ({
  files: new RegExp(`(?!${LONG_FILES.source})${files.source}`),
  env: { ROWLINE_TEST_WITHOUT: 'trino' },
});

/** A file is in the first group that takes it. Suites that share a server are in one, and the longest come first. */
export const SETS: Readonly<Record<string, readonly Group[]>> = {
  usual: [
    { ...unlessLong(/^test\/(vscode|browser)\//), isAlone: true },
    ...[
      SERVERS,
      /^test\/engine\/(connectors|functions|runtime)\//,
      /^test\/engine\//,
      /^test\/(cli|debug)\//,
      /^test\/faults\//,
      /^test\//,
    ].map(unlessLong),
  ],
  quick: [
    { files: /^test\/engine\/(steps\/(?!history|sweep)|functions\/examples|expressions|runtime\/jobs)/ },
    {
      files: /^test\/(engine\/(syntax|project|analysis|designer\/(?!other))|server\/(?!half)|generated|manual\/links)/,
    },
  ],
  long: [
    { files: /^test\/vscode\/(?!extension|walkthrough)/, isAlone: true },
    { files: /^test\/servers\//, options: ['--grep', '/trino/i'] },
    { files: LONG_FILES },
  ],
};
