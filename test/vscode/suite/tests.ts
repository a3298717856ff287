import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as vscode from 'vscode';
import { eventually } from '../../support/command-line';

type Api = typeof vscode;

const pathOf = ({ workspace }: Api, file: string) => join(workspace.workspaceFolders?.[0].uri.fsPath ?? '', file);
const open = async (api: Api, file: string) => api.window.showTextDocument(api.Uri.file(pathOf(api, file)));

/** The texts that Rowline underlines in a file, once they are these. */
function marks(api: Api, file: string, ...texts: string[]) {
  return eventually(async () => {
    const document = await api.workspace.openTextDocument(pathOf(api, file));
    return (
      api.languages
        .getDiagnostics(document.uri)
        .map(({ range }) => document.getText(range))
        .join() === texts.join()
    );
  }, `[${texts}] to be marked in ${file}`);
}

async function replace(api: Api, editor: vscode.TextEditor, old: string, text: string) {
  const at = editor.document.getText().indexOf(old);
  assert.ok(at >= 0);
  const range = new api.Range(editor.document.positionAt(at), editor.document.positionAt(at + old.length));
  assert.ok(await editor.edit((edit) => edit.replace(range, text)));
}

export const WORKSPACE = {
  'plain/rowline.yaml': 'version: 1',
  'plain/Flow.dataflow.yaml':
    'steps: { R: { type: row_generation, count: 2 }, T: { type: target, from: R, file: out.csv } }',
};
const SUM = 'shop/flows/Sum_Revenue.dataflow.yaml';

/** They run in this order, in a window on `WORKSPACE`. */
export const TESTS: Record<string, (api: Api) => Promise<void>> = {
  async 'New Project makes a project without problems'(api) {
    await api.commands.executeCommand('rowline.newProject', api.Uri.file(pathOf(api, 'shop')));
    assert.equal(api.window.activeTextEditor?.document.languageId, 'rowline');
    assert.deepEqual(await api.commands.executeCommand('rowline.validateAll'), { files: 11, problems: [] });
  },

  async 'marks a problem as it is typed, and Validate Current counts it'(api) {
    const editor = await open(api, SUM);
    await replace(api, editor, 'from: Sales', 'from: Sails');
    await marks(api, SUM, 'Sails');
    assert.deepEqual(await api.commands.executeCommand('rowline.validateCurrent'), {
      files: 1,
      problems: [{ severity: 'error' }],
    });
    await replace(api, editor, 'from: Sails', 'from: Sales');
    await marks(api, SUM);
  },

  async 'follows a file that changes on disk'(api) {
    const path = pathOf(api, 'shop/Other.job.yaml');
    const problems = () => api.languages.getDiagnostics(api.Uri.file(path));
    writeFileSync(path, 'steps: [{ run: Nothing }]');
    await eventually(() => (problems()[0]?.code as { value?: string })?.value === 'unknown-object');
    rmSync(path);
    await eventually(() => problems().length === 0);
  },

  async 'Execute saves the open dataflow and runs it, unless it has an error'(api) {
    const file = 'plain/Flow.dataflow.yaml';
    const editor = await open(api, file);
    await replace(api, editor, 'count: 2', 'count: three');
    assert.equal(await api.commands.executeCommand('rowline.execute'), 'failed');
    assert.ok(!existsSync(pathOf(api, 'plain/out.csv')));
    await replace(api, await open(api, file), 'count: three', 'count: 3');
    assert.equal(await api.commands.executeCommand('rowline.execute'), 'succeeded');
    assert.equal(readFileSync(pathOf(api, 'plain/out.csv'), 'utf8'), 'DI_ROW_ID\n0\n1\n2\n');
  },

  async "leaves YAML's own errors to Red Hat's extension, in a file that is given to it"(api) {
    const file = 'plain/Twice.job.yaml';
    writeFileSync(pathOf(api, file), 'steps: [{ run: Nothing }]\nsteps: []');
    const { document } = await open(api, file);
    await marks(api, file, 'Nothing', 'steps');
    await api.languages.setTextDocumentLanguage(document, 'yaml');
    await marks(api, file, 'Nothing');
  },

  async 'ships the JSON Schemas'({ extensions }) {
    const folder = extensions.getExtension('rowline.rowline')?.extensionPath ?? '';
    assert.equal(
      JSON.parse(readFileSync(join(folder, 'dist', 'schemas', 'job.schema.json'), 'utf8')).title,
      'Rowline job',
    );
  },

  async "keeps DuckDB out of the editor's process"() {
    const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
    assert.ok(sharedObjects.length > 0 && !sharedObjects.some((path) => path.includes('duckdb')));
  },
};
