import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createProtocolConnection, type Diagnostic } from 'vscode-languageserver/node';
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

  it('takes back the problems of a file that is deleted', async () => {
    await editor.shows('Flow.dataflow.yaml', 'unknown-column');
    rmSync(join(sandbox.folder, 'Flow.dataflow.yaml'));
    assert.deepEqual(await editor.connection.sendRequest('rowline/validate', {}), { files: 3, problems: [] });
    await editor.shows('Flow.dataflow.yaml');
  });
});
