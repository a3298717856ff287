import { spawn } from 'node:child_process';
import { globSync } from 'tinyglobby';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import type { StoredColumn } from '../../../engine/algebra/stored';
import type { Wire } from '../../../engine/connectors/servers/driver';
import { spooledRows } from '../../../engine/connectors/spool';
import { bulkSql, SESSION } from '../../../engine/connectors/servers/sqlserver/bulk';
import { catalog } from '../../../engine/connectors/servers/sqlserver/catalog';
import { sqlserver } from '../../../engine/sql/servers/sqlserver';
import { fromConda } from '../programs';

/** Stands where SQL Server would, and notes each statement. It knows the tables that it was told to make, and has no rows. */
export function recorder(statements: Set<string>, answers: [RegExp, (string | null)[][]][]) {
  const tables = new Map<string, StoredColumn[]>();
  statements.add(SESSION);
  return (): Promise<Wire> => {
    let isInTransaction = false;
    const wire: Wire = {
      dialect: sqlserver,
      schema: 'dbo',
      spelling: {},
      loadsAnyTable: false,
      catalog: {
        ...catalog,
        schemas: (...args) => catalog.schemas(...args).then(() => ['dbo']),
        async tables(ask, database, wanted) {
          await catalog.tables(ask, database, wanted);
          const names = [...tables.keys()].filter((name) => !wanted || name === wanted.name);
          return names.map((name) => ({ schema: wanted?.schema ?? 'dbo', name, isView: false }));
        },
        describe: (ask, path) =>
          catalog.describe(ask, path).then(() => ({ columns: tables.get(path.name)!, keys: [] })),
      },
      send(sql, receiver) {
        statements.add(sql);
        if (/^(BEGIN TRANSACTION|COMMIT|ROLLBACK)$/.test(sql)) isInTransaction = sql.startsWith('BEGIN');
        const [, name, definition] = /^CREATE TABLE \[.*?\]\.\[.*?\]\.\[(.*?)\] (\([^]*)/.exec(sql) ?? [];
        if (name) tables.set(name.replaceAll(']]', ']'), columnsIn(definition));
        for (const row of answers.find(([pattern]) => pattern.test(sql))?.[1] ?? []) receiver?.row(row);
        return Promise.resolve(0);
      },
      async load(target, path) {
        const { create, convert, drop } = bulkSql(target);
        for (const sql of [create, convert, drop]) statements.add(sql);
        let rows = 0;
        for await (const batch of spooledRows(path)) rows += batch.length;
        return rows;
      },
      isInTransaction: () => isInTransaction,
      cancel: () => Promise.resolve(),
      close: () => Promise.resolve(),
    };
    return Promise.resolve(wire);
  };
}

function columnsIn(definition: string): StoredColumn[] {
  return [...definition.matchAll(/\[((?:[^\]]|\]\])+)\] (\w+(?:\([^)]*\))?)([^,]*)/g)].map(
    ([, name, sqlType, rest]) => ({
      name: name.replaceAll(']]', ']'),
      sqlType,
      collation: sqlType.includes('char') ? 'Latin1_General_CI_AS' : undefined,
      isIdentity: rest.includes('IDENTITY'),
    }),
  );
}

/** Microsoft's parser, which is a language server. It gives a text's errors, each with its line. */
export async function startParser() {
  const folder = fromConda('mssql-scripter', join('bin', 'mssql-scripter'));
  if (!folder) return undefined;
  const [program] = globSync('lib/*/site-packages/**/MicrosoftSqlToolsServiceLayer', { cwd: folder, absolute: true });
  const env = { ...process.env, LD_LIBRARY_PATH: join(folder, 'lib'), DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' };
  const child = spawn(program, [], { cwd: dirname(program), env, stdio: ['pipe', 'pipe', 'inherit'] });
  const [reader, writer] = [new StreamMessageReader(child.stdout), new StreamMessageWriter(child.stdin)];
  type Message = {
    id?: string;
    params?: { uri?: string; diagnostics: { message: string; range: { start: { line: number } } }[] };
  };
  let hear: (message: Message) => void = () => undefined;
  reader.listen((message) => hear(message as Message));
  const exchange = (message: object, isAnswer: (answer: Message) => boolean) =>
    new Promise<Message>((resolve) => {
      hear = (answer) => isAnswer(answer) && resolve(answer);
      void writer.write({ jsonrpc: '2.0', ...message });
    });
  // It takes only a string for an id.
  await exchange(
    { id: '1', method: 'initialize', params: { processId: process.pid, capabilities: {} } },
    ({ id }) => id === '1',
  );
  let texts = 0;
  return {
    async errorsIn(text: string) {
      const uri = pathToFileURL(join(folder, `${++texts}.sql`)).href;
      const opening = {
        method: 'textDocument/didOpen',
        params: { textDocument: { uri, languageId: 'sql', version: 1, text } },
      };
      const { params } = await exchange(opening, (answer) => answer.params?.uri === uri);
      const lines = text.split('\n');
      return params!.diagnostics.map(({ message, range }) => `${message} ${lines[range.start.line]}`);
    },
    stop: () => child.kill('SIGKILL'),
  };
}
