import * as vscode from 'vscode';
import { counted } from '../../engine/syntax/counted';
import { asText, uriIn, type Given } from '../files';
import { applyChanges, askAbout, chooseObject } from '../object-commands';
import type { Services } from '../services';

const SCHEME = 'rowline-shown';

/** The commands that look into a datastore. What they find is shown in documents that cannot be edited. */
export class DatastoreCommands implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changing = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changing.event;
  private readonly shown = new Map<string, string>();
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);

  constructor(private readonly services: Services) {}

  dispose(): void {
    this.registration.dispose();
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.shown.get(uri.path) ?? '';
  }

  async test(given?: Given): Promise<void> {
    const subject = await chooseObject(this.services, given, ['datastore'], 'Test Connection');
    const tables =
      subject &&
      (await askAbout(this.services, subject, { about: 'tables', file: subject.object.file }, 'Connecting to'));
    if (tables)
      void vscode.window.showInformationMessage(
        asText(
          `${subject.object.name} can be reached, and has ${counted(tables.filter(({ isView }) => !isView).length, 'table')} and ${counted(tables.filter(({ isView }) => isView).length, 'view')}.`,
        ),
      );
  }

  /** Without a table, it offers all that have no file yet. */
  async importTables(given?: Given, table?: string): Promise<void> {
    const subject = await chooseObject(this.services, given, ['datastore'], 'Import Tables');
    if (!subject) return;
    const { file, name } = subject.object;
    let names = table === undefined ? undefined : [table];
    if (!names) {
      const all = await askAbout(this.services, subject, { about: 'tables', file }, 'Connecting to');
      const items = all
        ?.filter(({ hasFile }) => !hasFile)
        .map((each) => ({ label: each.name, description: each.isView ? 'view' : undefined }));
      if (items?.length === 0)
        void vscode.window.showInformationMessage(asText(`${name} has no table or view without a file.`));
      names = items?.length
        ? (await vscode.window.showQuickPick(items, { title: 'Import Tables', canPickMany: true }))?.map(
            ({ label }) => label,
          )
        : undefined;
    }
    const tables = names?.map((each) => each.slice(name.length + 1)) ?? [];
    const changes =
      tables.length > 0
        ? await askAbout(this.services, subject, { about: 'import', file, tables }, 'Importing from')
        : undefined;
    if (changes) await applyChanges(subject.project, changes, `Imported ${counted(changes.texts.length, 'table')}.`);
  }

  async reconcile(given?: Given): Promise<void> {
    const subject = await chooseObject(this.services, given, ['table', 'datastore'], 'Reconcile');
    const found =
      subject && (await askAbout(this.services, subject, { about: 'drift', file: subject.object.file }, 'Reconciling'));
    if (!found) return;
    const { project, object } = subject;
    if (found.drifts.length === 0)
      return void vscode.window.showInformationMessage(asText(`${object.name} has not drifted.`));
    const pairs = found.texts.map(
      ([file, text]) => [uriIn(project.folder, file), uriIn(project.folder, file), this.show(file, text)] as const,
    );
    const [only, other] = pairs;
    if (only && !other)
      await vscode.commands.executeCommand(
        'vscode.diff',
        only[1],
        only[2],
        `${found.drifts[0]?.table}: file and database`,
      );
    else if (only) await vscode.commands.executeCommand('vscode.changes', `${object.name}: files and database`, pairs);
    const missing = found.drifts
      .filter(({ part }) => part === '')
      .map(({ table }) => ` ${table} is not in the database.`);
    const message = asText(
      [`${object.name} has drifted in ${counted(found.drifts.length, 'place')}.`, ...missing, ...found.notes].join(' '),
    );
    const update = pairs.length === 1 ? 'Update the File' : 'Update the Files';
    if (await vscode.window.showWarningMessage(message, ...(only ? [update] : [])))
      await applyChanges(project, { ...found, notes: [] }, `Updated ${counted(pairs.length, 'file')}.`);
  }

  async fillColumns(given: Given, step: string): Promise<void> {
    const subject = await chooseObject(this.services, given, ['dataflow', 'container'], 'Fill Columns');
    const changes =
      subject &&
      (await askAbout(
        this.services,
        subject,
        { about: 'columns', file: subject.object.file, step },
        'Reading the query of',
      ));
    if (changes)
      await applyChanges(
        subject.project,
        changes,
        changes.texts.length > 0 ? undefined : `${step} has the query's columns already.`,
      );
  }

  async displaySql(given?: Given): Promise<void> {
    const subject = await chooseObject(this.services, given, ['dataflow'], 'Display Optimized SQL');
    const text =
      subject && (await askAbout(this.services, subject, { about: 'sql', file: subject.object.file }, 'Planning'));
    if (text)
      await vscode.window.showTextDocument(this.show(`${subject.object.name}.sql`, text), {
        viewColumn: vscode.ViewColumn.Beside,
        preview: true,
      });
  }

  private show(name: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}` });
    this.shown.set(uri.path, text);
    this.changing.fire(uri);
    return uri;
  }
}
