import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createProtocolConnection, FileChangeType, type Diagnostic } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { CLI } from '../../scripts/paths';
import { eventually } from '../support/command-line';
import { Sandbox } from '../support/sandbox';

const FLOW =
  'steps:\r\n  S: { type: source, table: DWH.t }\r\n  Q: { type: query, from: S, where: "\'😀\' = nmae" }\r\n';

async function editorOn(sandbox: Sandbox) {
  const child = spawn(process.execPath, [CLI, 'lsp', '--stdio']);
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const uriOf = (file: string) => URI.file(join(sandbox.folder, file)).toString();
  const published = new Map<string, Diagnostic[]>();
  connection.onNotification(
    'textDocument/publishDiagnostics',
    ({ uri, diagnostics }) => void published.set(uri, diagnostics),
  );
  connection.listen();
  await connection.sendRequest('initialize', { processId: process.pid, rootUri: uriOf('.'), capabilities: {} });
  await connection.sendNotification('initialized', {});
  return {
    child,
    connection,
    uriOf,
    shows: (file: string, ...codes: string[]) =>
      eventually(() => {
        const found = published.get(uriOf(file));
        return found?.map(({ code }) => code).join() === codes.join() ? found : undefined;
      }, `${file} to show [${codes}]`),
    async close() {
      await connection.sendRequest('shutdown');
      await connection.sendNotification('exit');
      assert.deepEqual(await once(child, 'exit'), [0, null]);
    },
  };
}

describe('rowline lsp', () => {
  let sandbox: Sandbox;
  let editor: Awaited<ReturnType<typeof editorOn>>;

  beforeEach(async () => {
    sandbox = new Sandbox({ 'DWH.t.table.yaml': 'columns: { name: varchar }', 'Flow.dataflow.yaml': FLOW });
    editor = await editorOn(sandbox);
  });
  afterEach(() => editor.close());

  it('marks a problem at its place, in a file that is not open', async () => {
    const [{ range }] = await editor.shows('Flow.dataflow.yaml', 'unknown-column');
    const character = FLOW.split('\n')[2].indexOf('nmae');
    assert.deepEqual(range, { start: { line: 2, character }, end: { line: 2, character: character + 4 } });
  });

  it('does not begin a request that is cancelled while it waits', async () => {
    const symbols = { jsonrpc: '2.0', method: 'workspace/symbol', params: { query: '' } };
    const requests = Array.from({ length: 50 }, (_, at) => ({ ...symbols, id: 1000 + at }));
    const messages = [...requests, { jsonrpc: '2.0', method: '$/cancelRequest', params: { id: 1049 } }];
    let said = '';
    editor.child.stdout.on('data', (piece) => (said += piece));
    editor.child.stdin.write(
      messages.map((each) => `Content-Length: ${JSON.stringify(each).length}\r\n\r\n${JSON.stringify(each)}`).join(''),
    );
    assert.match(await eventually(() => /"id":1049,[^}]*/.exec(said)?.[0]), /"code":-32800/);
  });

  it('follows unsaved text in one file with the problems of another', async () => {
    const uri = editor.uriOf('DWH.t.table.yaml');
    const text = 'columns: { nmae: varchar }';
    await editor.connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'yaml', version: 1, text },
    });
    await editor.shows('Flow.dataflow.yaml');
    await editor.connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version: 2 },
      contentChanges: [{ text: 'columns: {' }],
    });
    await editor.shows('DWH.t.table.yaml', 'yaml-syntax');
    await editor.connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
    await editor.shows('Flow.dataflow.yaml', 'unknown-column');
  });

  const changed = (type: FileChangeType, ...files: string[]) =>
    editor.connection.sendNotification('workspace/didChangeWatchedFiles', {
      changes: files.map((file) => ({ uri: editor.uriOf(file), type })),
    });

  it('links a code to its place in the manual', async () => {
    const [{ codeDescription }] = await editor.shows('Flow.dataflow.yaml', 'unknown-column');
    const { fsPath, fragment } = URI.parse(codeDescription?.href ?? '');
    assert.match(readFileSync(fsPath, 'utf8'), new RegExp(`^## ${fragment}\\s+Error. No input`, 'm'));
  });

  it('marks the callers of a function that changes on disk', async () => {
    const takes = (parameters: string) => ({
      'f.function.yaml': `parameters: { ${parameters} }\nreturns: int\nscript: return 1;`,
    });
    sandbox.write({ ...takes(''), 'Job.job.yaml': 'steps: [{ script: print(f(1)); }]' });
    await changed(FileChangeType.Created, 'f.function.yaml', 'Job.job.yaml');
    await editor.shows('Job.job.yaml', 'arguments');
    sandbox.write(takes('$p: int'));
    await changed(FileChangeType.Changed, 'f.function.yaml');
    await editor.shows('Job.job.yaml');
  });

  it('follows a checkout, and a folder that moves', async () => {
    await editor.shows('Flow.dataflow.yaml', 'unknown-column');
    rmSync(join(sandbox.folder, 'DWH.t.table.yaml'));
    sandbox.write({ 'a/DWH.t.table.yaml': 'columns: { nmae: varchar }', 'a/Job.job.yaml': 'steps: [{ run: Flwo }]' });
    await changed(FileChangeType.Deleted, 'DWH.t.table.yaml');
    await changed(FileChangeType.Created, 'a');
    await editor.shows('Flow.dataflow.yaml');
    await editor.shows('a/Job.job.yaml', 'unknown-object');
    renameSync(join(sandbox.folder, 'a'), join(sandbox.folder, 'b'));
    await changed(FileChangeType.Deleted, 'a');
    await editor.shows('b/Job.job.yaml', 'unknown-object');
    await editor.shows('a/Job.job.yaml');
  });

  it('keeps several projects apart, also one inside another', async () => {
    sandbox.write({ 'inner/Job.job.yaml': 'steps: [{ run: Flow }, { run: Flwo }]' });
    await changed(FileChangeType.Created, 'inner');
    await editor.shows('inner/Job.job.yaml', 'unknown-object');
    sandbox.write({ 'inner/rowline.yaml': 'version: 1' });
    await changed(FileChangeType.Created, 'inner/rowline.yaml');
    await editor.shows('inner/Job.job.yaml', 'unknown-object', 'unknown-object');
  });

  const doubling = Array.from({ length: 40 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`);
  for (const [what, text] of Object.entries({
    'an alias bomb': `a0: &a0 x\n${doubling.join('\n')}`,
    'very many aliases': `a: &a x\nb: [${'*a,'.repeat(110_000)}]`,
    'a file past the limit': `description: ${'x'.repeat(2_000_000)}`,
  })) {
    it(`gives one message for ${what}, and still answers`, async () => {
      const textDocument = { uri: editor.uriOf('Big.job.yaml'), languageId: 'rowline', version: 1, text };
      await editor.connection.sendNotification('textDocument/didOpen', { textDocument });
      await editor.shows('Big.job.yaml', 'too-large');
      assert.deepEqual(
        await editor.connection.sendRequest('textDocument/completion', {
          textDocument,
          position: { line: 0, character: 9 },
        }),
        [],
      );
    });
  }

  it('takes back the problems of a file that is deleted', async () => {
    await editor.shows('Flow.dataflow.yaml', 'unknown-column');
    rmSync(join(sandbox.folder, 'Flow.dataflow.yaml'));
    assert.deepEqual(await editor.connection.sendRequest('rowline/validate', {}), { files: 3, problems: [] });
    await editor.shows('Flow.dataflow.yaml');
  });
});
