import * as vscode from 'vscode';
import { counted } from '../../engine/syntax/counted';
import type { FileChanges } from '../../engine/tools/tables/types';
import type { ProjectInfo } from '../../server/language/protocol';
import type { Inquiries, Inquiry } from '../../server/worker/protocol';
import { activeFile, asText, fileIn, uriIn, uriOf, type Given } from '../files';
import type { Services } from '../services';
import { isTrusted } from '../worker';
import { inquire } from './inquire';

const SCHEME = 'rowline-shown';

type ProjectObject = ProjectInfo['objects'][number];

interface Subject {
  readonly project: ProjectInfo;
  readonly object: ProjectObject;
}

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
    const subject = await this.choose(given, ['datastore'], 'Test Connection');
    const tables =
      subject && (await this.ask(subject, { about: 'tables', file: subject.object.file }, 'Connecting to'));
    if (tables)
      void vscode.window.showInformationMessage(
        asText(
          `${subject.object.name} can be reached, and has ${counted(tables.filter(({ isView }) => !isView).length, 'table')} and ${counted(tables.filter(({ isView }) => isView).length, 'view')}.`,
        ),
      );
  }

  /** Without a table, it offers all that have no file yet. */
  async importTables(given?: Given, table?: string): Promise<void> {
    const subject = await this.choose(given, ['datastore'], 'Import Tables');
    if (!subject) return;
    const { file, name } = subject.object;
    let names = table === undefined ? undefined : [table];
    if (!names) {
      const all = await this.ask(subject, { about: 'tables', file }, 'Connecting to');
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
      tables.length > 0 ? await this.ask(subject, { about: 'import', file, tables }, 'Importing from') : undefined;
    if (changes) await this.apply(subject.project, changes, `Imported ${counted(changes.texts.length, 'table')}.`);
  }

  async reconcile(given?: Given): Promise<void> {
    const subject = await this.choose(given, ['table', 'datastore'], 'Reconcile');
    const found = subject && (await this.ask(subject, { about: 'drift', file: subject.object.file }, 'Reconciling'));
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
      await this.apply(project, { ...found, notes: [] }, `Updated ${counted(pairs.length, 'file')}.`);
  }

  async fillColumns(given: Given, step: string): Promise<void> {
    const subject = await this.choose(given, ['dataflow', 'container'], 'Fill Columns');
    const changes =
      subject &&
      (await this.ask(subject, { about: 'columns', file: subject.object.file, step }, 'Reading the query of'));
    if (changes)
      await this.apply(
        subject.project,
        changes,
        changes.texts.length > 0 ? undefined : `${step} has the query's columns already.`,
      );
  }

  async displaySql(given?: Given): Promise<void> {
    const subject = await this.choose(given, ['dataflow'], 'Display Optimized SQL');
    const text = subject && (await this.ask(subject, { about: 'sql', file: subject.object.file }, 'Planning'));
    if (text)
      await vscode.window.showTextDocument(this.show(`${subject.object.name}.sql`, text), {
        viewColumn: vscode.ViewColumn.Beside,
        preview: true,
      });
  }

  private async choose(
    given: Given | undefined,
    kinds: readonly ProjectObject['kind'][],
    title: string,
  ): Promise<Subject | undefined> {
    const uri = uriOf(given) ?? activeFile();
    const project = isTrusted() ? await this.services.projects.choose(uri) : undefined;
    if (!project) return undefined;
    const all = project.objects.filter(({ kind }) => kinds.includes(kind));
    const own =
      all.find(({ file }) => uri && file === fileIn(project.folder, uri)) ?? (all.length === 1 ? all[0] : undefined);
    const object =
      own ??
      (
        await vscode.window.showQuickPick(
          all.map((each) => ({ label: each.name, each })),
          { title },
        )
      )?.each;
    return object && { project, object };
  }

  /** Shows why not, if there is no answer. */
  private async ask<K extends Inquiry['about']>(
    { project, object }: Subject,
    inquiry: Inquiry & { readonly about: K },
    doing: string,
  ): Promise<Inquiries[K]['answer'] | undefined> {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: `${doing} ${object.name}`,
      cancellable: true,
    };
    return vscode.window.withProgress(options, async (_, cancellation) => {
      const reply = await inquire<K>(this.services, project, inquiry, cancellation);
      if ('refusal' in reply && !cancellation.isCancellationRequested)
        void vscode.window.showErrorMessage(asText(reply.refusal));
      return 'answer' in reply ? reply.answer : undefined;
    });
  }

  private show(name: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}` });
    this.shown.set(uri.path, text);
    this.changing.fire(uri);
    return uri;
  }

  /** As one edit, which Undo takes back. A file that had no unsaved changes is saved. */
  private async apply(
    { folder, objects }: ProjectInfo,
    { texts, notes }: FileChanges,
    done: string | undefined,
  ): Promise<void> {
    const edit = new vscode.WorkspaceEdit();
    const saving: vscode.TextDocument[] = [];
    for (const [file, text] of texts) {
      const uri = uriIn(folder, file);
      const document = objects.some((object) => object.file === file)
        ? await vscode.workspace.openTextDocument(uri)
        : undefined;
      if (document) edit.replace(uri, new vscode.Range(0, 0, document.lineCount, 0), text);
      else edit.createFile(uri, { contents: Buffer.from(text) });
      if (document && !document.isDirty) saving.push(document);
    }
    if (!(await vscode.workspace.applyEdit(edit)))
      return void vscode.window.showErrorMessage('The files could not be changed.');
    for (const document of saving) await document.save();
    const message = asText([done ?? [], notes].flat().join(' '));
    if (message)
      void (notes.length > 0
        ? vscode.window.showWarningMessage(message)
        : vscode.window.showInformationMessage(message));
  }
}
