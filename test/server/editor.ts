import assert from 'node:assert/strict';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { PassThrough } from 'node:stream';
import { TextDocument } from 'vscode-languageserver-textdocument';
import * as lsp from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { problemsIn, problemText } from '../../engine/workspace/problems';
import { loadProject, projectFiles } from '../../engine/workspace/project-folder';
import { ROOT } from '../../scripts/paths';
import { CONNECTION, serve } from '../../server/language/server';
import { dedent } from '../support/folders';
import { Sandbox } from '../support/sandbox';

export type Texts = Record<string, string>;

export const AROUND: Texts = {
  'Customer.format.yaml': `
    columns:
      id: { type: int, nullable: false }
      name: { type: varchar(50), description: As on the invoice. }
      country: varchar(2)`,
  'DWH.country.table.yaml': `
    create: true
    keys: [code]
    columns:
      code: varchar(2)
      name: varchar(40)`,
  'DWH.customer.table.yaml': `
    create: true
    keys: [id]
    columns:
      id: int
      name: varchar(50)
      country: varchar(2)`,
};

/** The dataflow Flow, with the sources Customers and Countries above these steps. */
export function flow(steps: string, head = ''): Texts {
  const sources = [
    'Customers: { type: source, file: customers.csv, format: Customer }',
    ...(steps.includes('Countries') ? ['Countries: { type: source, table: DWH.country }'] : []),
  ];
  const lines = [...sources, ...dedent(steps).replace(/\n$/, '').split('\n')];
  return { 'Flow.dataflow.yaml': `${head}steps:\n${lines.map((line) => `  ${line}\n`).join('')}` };
}

export const query = (keys: string, head = '') =>
  flow(`Q:\n  type: query\n  from: Customers\n  ${keys.replaceAll('\n', '\n  ')}`, head);

const CAPABILITIES: lsp.ClientCapabilities = {
  textDocument: { completion: { completionItem: { snippetSupport: true } }, codeAction: { disabledSupport: true } },
};

/** An editor on a project, which talks LSP. In the texts ‸ is the cursor, two of them a selection, and «…» a marked range. */
export class Editor {
  readonly sandbox = new Sandbox();
  readonly connection: lsp.ProtocolConnection;
  readonly messages: string[] = [];
  /** What the server has logged, which it does only for faults of its own. */
  readonly complaints: string[] = [];
  /** Each as `file:line:column-line:column`. */
  readonly marked: string[] = [];
  file = '';
  selection = lsp.Range.create(0, 0, 0, 0);

  constructor(texts: Texts, lineEnd: string, around: Texts) {
    for (const [file, written] of Object.entries({ ...around, ...texts })) {
      const text = dedent(written).replaceAll('\n', lineEnd);
      const plain = text.replace(/[‸«»]/g, '');
      const positions = (mark: string) =>
        [...text.matchAll(new RegExp(mark, 'g'))].map(({ index }) =>
          TextDocument.create('', '', 0, plain).positionAt(text.slice(0, index).replace(/[‸«»]/g, '').length),
        );
      const [start, end = start] = positions('‸');
      if (start) [this.file, this.selection] = [file, { start, end }];
      this.marked.push(...positions('«').map((from, at) => placeText(file, { start: from, end: positions('»')[at] })));
      this.sandbox.write({ [file]: Buffer.from(plain) });
    }
    const [up, down] = [new PassThrough(), new PassThrough()];
    serve(
      lsp.createConnection(new lsp.StreamMessageReader(up), new lsp.StreamMessageWriter(down), CONNECTION),
      join(ROOT, 'docs'),
    );
    this.connection = lsp.createProtocolConnection(down, up);
    this.connection.onNotification('window/showMessage', ({ message }) => void this.messages.push(message));
    this.connection.onNotification('window/logMessage', ({ message }) => void this.complaints.push(message));
    this.connection.listen();
  }

  static async on(texts: Texts, lineEnd = '\n', around = AROUND) {
    const editor = new Editor(texts, lineEnd, around);
    await editor.connection.sendRequest('initialize', {
      processId: null,
      rootUri: editor.uriOf('.'),
      capabilities: CAPABILITIES,
    });
    return editor;
  }

  uriOf(file: string) {
    return URI.file(join(this.sandbox.folder, file)).toString();
  }

  fileOf(uri: string) {
    return relative(this.sandbox.folder, URI.parse(uri).fsPath).replaceAll(sep, '/');
  }

  /** A request about the file and the place of the cursor. */
  ask<R>(method: string, params = {}) {
    const at = { textDocument: { uri: this.uriOf(this.file) }, position: this.selection.start, range: this.selection };
    return this.connection.sendRequest<R>(`textDocument/${method}`, { ...at, ...params });
  }

  placesOf(found: { uri?: string; range: lsp.Range }[]) {
    return found.map(({ uri, range }) => placeText(uri ? this.fileOf(uri) : this.file, range)).sort();
  }

  textAt(range: lsp.Range, file = this.file) {
    return TextDocument.create('', '', 0, this.sandbox.read(file)).getText(range);
  }

  /** Gives the files that it changed, with plain line ends, and null for those that went. */
  apply({ changes = {}, documentChanges = [] }: lsp.WorkspaceEdit) {
    const before = this.texts();
    const pathOf = (uri: string) => URI.parse(uri).fsPath;
    const edit = (uri: string, edits: lsp.TextEdit[]) =>
      writeFileSync(
        pathOf(uri),
        TextDocument.applyEdits(TextDocument.create('', '', 0, readFileSync(pathOf(uri), 'utf8')), edits),
      );
    for (const [uri, edits] of Object.entries(changes)) edit(uri, edits);
    for (const change of documentChanges) {
      if (!('kind' in change)) edit(change.textDocument.uri, change.edits as lsp.TextEdit[]);
      else if (change.kind === 'create') writeFileSync(pathOf(change.uri), '', { flag: 'wx' });
      else if (change.kind === 'rename') renameSync(pathOf(change.oldUri), pathOf(change.newUri));
    }
    const after = this.texts();
    const changed = Object.keys({ ...before, ...after }).filter((file) => before[file] !== after[file]);
    const mixed = changed.filter((file) => before[file]?.includes('\r\n') && /(?<!\r)\n/.test(after[file] ?? ''));
    assert.deepEqual(mixed, [], 'The line ends are mixed.');
    return Object.fromEntries(changed.map((file) => [file, after[file]?.replaceAll('\r\n', '\n') ?? null]));
  }

  /** What a fresh start makes of the files on disk. */
  problems() {
    return problemsIn(loadProject(this.sandbox.folder)).map(problemText);
  }

  errors() {
    return this.problems().filter((problem) => problem.includes(': error '));
  }

  private texts(): Texts {
    return Object.fromEntries(projectFiles(this.sandbox.folder).map((file) => [file, this.sandbox.read(file)]));
  }
}

function placeText(file: string, { start, end }: lsp.Range) {
  return `${file}:${start.line}:${start.character}-${end.line}:${end.character}`;
}

/** A test of one fixture, with each kind of line end. */
export function fixture(title: string, texts: Texts, check: (editor: Editor) => Promise<void>) {
  it(title, async () => {
    for (const lineEnd of ['\n', '\r\n']) await check(await Editor.on(texts, lineEnd));
  });
}

export function plainly(texts: Record<string, string | null>) {
  return Object.fromEntries(
    Object.entries(texts).map(([file, text]) => [file, text && dedent(text).replace(/[‸«»]/g, '')]),
  );
}
