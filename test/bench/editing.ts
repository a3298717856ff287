import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import type { Readable } from 'node:stream';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { createProtocolConnection, type CompletionItem, type Diagnostic } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { CACHE, CLI } from '../../scripts/paths';
import { writeFiles } from '../support/folders';
import { largeProject } from './large-project';
import { median, report } from './report';

const ROUNDS = 7;
const EDITS = 15;
const FLOW = 'area_5/Load_55.dataflow.yaml';
const FORMAT = 'area_5/Order_5.format.yaml';

async function timed(work: () => Promise<unknown>) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** Starts a language server, has it validate all, and then works in it. */
async function session(folder: string, files: Record<string, string>) {
  const child = spawn(process.execPath, ['--require', join(__dirname, 'peak-memory.cjs'), CLI, 'lsp'], {
    stdio: ['pipe', 'pipe', 'inherit', 'pipe'],
  });
  const connection = createProtocolConnection(child.stdout!, child.stdin!);
  const uriOf = (file: string) => URI.file(join(folder, file)).toString();
  const at = (file: string, text: string, word: string) => ({
    textDocument: { uri: uriOf(file) },
    position: TextDocument.create('', '', 0, text).positionAt(text.indexOf(word) + word.length),
  });
  let onProblems: (uri: string, problems: Diagnostic[]) => void = () => undefined;
  connection.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) => onProblems(uri, diagnostics));
  connection.listen();

  await connection.sendRequest('initialize', { processId: process.pid, rootUri: uriOf('.'), capabilities: {} });
  const cold = await timed(async () => {
    await connection.sendNotification('initialized', {});
    assert.deepEqual(await connection.sendRequest('rowline/validate', {}), {
      files: Object.keys(files).length,
      problems: [],
    });
  });

  /** Until the dataflow's problems name the word, and the columns at its condition have come. */
  const edit = (file: string, text: string, word: string, version: number) =>
    timed(async () => {
      const marked = new Promise<void>((resolve, reject) => {
        setTimeout(() => reject(new Error(`No problem names ${word}.`)), 60_000).unref();
        onProblems = (uri, problems) =>
          uri === uriOf(FLOW) && problems.some(({ message }) => message.includes(word)) && resolve();
      });
      await connection.sendNotification('textDocument/didChange', {
        textDocument: { uri: uriOf(file), version },
        contentChanges: [{ text }],
      });
      const items = await connection.sendRequest<CompletionItem[]>(
        'textDocument/completion',
        at(FLOW, files[FLOW], 'where: '),
      );
      assert.ok(items.some(({ label }) => label === 'quantity'));
      await marked;
    });
  for (const file of [FLOW, FORMAT]) {
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri: uriOf(file), languageId: 'rowline', version: 0, text: files[file] },
    });
  }
  const edits = [];
  for (let n = 1; n <= EDITS; n++)
    edits.push(await edit(FLOW, files[FLOW].replace('where: day', `where: day_${n}`), `'day_${n}'`, n));
  await edit(FLOW, files[FLOW].replace('price > 0', 'cost > 0'), "'cost'", EDITS + 1);
  const shared = [];
  for (let n = 1; n <= EDITS; n++)
    shared.push(await edit(FORMAT, files[FORMAT].replace('price', `price_${n}`), `price_${n}`, n));

  // This binds every file once more, which is the most that the server ever holds.
  const usages = await timed(() =>
    connection.sendRequest('textDocument/codeLens', { textDocument: { uri: uriOf('DWH.datastore.yaml') } }),
  );
  await connection.sendRequest('shutdown');
  await connection.sendNotification('exit');
  const [kilobytes] = await Promise.all([textOf(child.stdio[3] as Readable), once(child, 'exit')]);
  return {
    cold,
    first: edits[0],
    edit: median(edits),
    shared: median(shared),
    usages,
    megabytes: (Number(kilobytes) * 1024) / 1e6,
  };
}

async function measure(dataflows: number) {
  const [folder, files] = [join(CACHE, 'bench-editing', String(dataflows)), largeProject(dataflows)];
  rmSync(folder, { recursive: true, force: true });
  writeFiles(folder, files);
  const rounds: (Awaited<ReturnType<typeof session>> & { parse: number })[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const parse = Number(execFileSync(process.execPath, [join(__dirname, 'parse-only.cjs'), folder]));
    rounds.push({ ...(await session(folder, files)), parse });
  }
  return (key: keyof (typeof rounds)[number]) => median(rounds.map((round) => round[key]));
}

export async function benchEditing() {
  const [small, large] = [await measure(100), await measure(1000)];
  const cold = large('cold');
  const share = (name: string, key: 'first' | 'edit' | 'shared', goal?: number) =>
    report(name, `${(large(key) * 1000).toFixed(0)} ms, of the cold time`, (100 * large(key)) / cold, goal, '%');
  report('Validate All', `${cold.toFixed(2)} s, yaml ${large('parse').toFixed(2)} s`, cold / large('parse'), 3, '×');
  share('First edit', 'first', 2);
  share('Later edits', 'edit', 2);
  share('Edit of a format', 'shared');
  report('Usages of DWH', `${large('usages').toFixed(2)} s, of the cold time`, large('usages') / cold, undefined, '×');
  report('Language server', 'peak resident', large('megabytes'), 1000, ' MB');
  report(
    'Ten times the files',
    `${cold.toFixed(2)} s, a tenth ${small('cold').toFixed(2)} s`,
    cold / small('cold'),
    11,
    '×',
  );
}
