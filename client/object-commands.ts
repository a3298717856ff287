import * as vscode from 'vscode';
import type { FileChanges } from '../engine/tools/tables/types';
import type { ProjectInfo } from '../server/language/protocol';
import type { Inquiries, Inquiry } from '../server/worker/protocol';
import { inquire } from './datastores/inquire';
import { activeFile, asText, fileIn, uriIn, uriOf, type Given } from './files';
import type { Services } from './services';
import { isTrusted } from './worker';

type ProjectObject = ProjectInfo['objects'][number];

interface Subject {
  readonly project: ProjectInfo;
  readonly object: ProjectObject;
}

/** The object that a command is about: the given one, the one in front, or one that the user picks. */
export async function chooseObject(
  services: Services,
  given: Given | undefined,
  kinds: readonly ProjectObject['kind'][],
  title: string,
): Promise<Subject | undefined> {
  const uri = uriOf(given) ?? activeFile();
  const project = isTrusted() ? await services.projects.choose(uri) : undefined;
  if (!project) return undefined;
  const all = project.objects.filter(({ kind }) => kinds.includes(kind));
  if (all.length === 0) return void vscode.window.showWarningMessage(`The project has no ${kinds.join(' or ')}.`);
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
export async function askAbout<K extends Inquiry['about']>(
  services: Services,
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
    const reply = await inquire<K>(services, project, inquiry, cancellation);
    if ('refusal' in reply && !cancellation.isCancellationRequested)
      void vscode.window.showErrorMessage(asText(reply.refusal));
    return 'answer' in reply ? reply.answer : undefined;
  });
}

/** As one edit, which Undo takes back. A file that had no unsaved changes is saved. */
export async function applyChanges(
  { folder, objects }: ProjectInfo,
  { texts, removed = [], notes }: FileChanges,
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
  for (const file of removed) edit.deleteFile(uriIn(folder, file));
  if (!(await vscode.workspace.applyEdit(edit)))
    return void vscode.window.showErrorMessage('The files could not be changed.');
  for (const document of saving) await document.save();
  const message = asText([done ?? [], notes].flat().join(' '));
  if (message)
    void (notes.length > 0 ? vscode.window.showWarningMessage(message) : vscode.window.showInformationMessage(message));
}
