import { basename } from 'node:path';
import * as vscode from 'vscode';
import { nameFrom, stemOf } from '../engine/designer/names';
import { freeName } from '../engine/editor/changes';
import { entryLines, keys } from '../engine/editor/yaml-text';
import { findNamed } from '../engine/syntax/names';
import type { Answers } from '../engine/tools/import-file/types';
import type { ProjectInfo } from '../server/language/protocol';
import type { FromWorker } from '../server/worker/protocol';
import type { Done, ImportCalls, ImportState } from '../webview/messages';
import { asText, DIAGRAM, fileIn } from './files';
import { createFile, placeFor } from './new-files';
import { Page } from './page';
import { chooseDataFile, IMPORTED_EXTENSIONS } from './projects';
import type { Services } from './services';
import { isTrusted, Worker } from './worker';

interface Made {
  readonly format: string;
  readonly file: vscode.Uri;
  /** Set where it is made from a schema, which is no file of that format. */
  readonly isDefinition?: boolean;
}

/** The command Import File. Afterwards it offers a dataflow that reads the file. */
export async function importFile(services: Services, given?: vscode.Uri): Promise<void> {
  const project = isTrusted() ? await services.projects.choose(given) : undefined;
  const file =
    project &&
    (given ? fileIn(project.folder, given) : await chooseDataFile(project, 'Import File', IMPORTED_EXTENSIONS));
  const made = project && file && (await proposeFormat(services, project, file));
  if (!project || !file || !made) return;
  const { format, isDefinition } = made;
  if (isDefinition) return void (await vscode.window.showTextDocument(made.file));
  if (
    !(await vscode.window.showInformationMessage(asText(`The format ${format} is made.`), 'Read It in a New Dataflow'))
  )
    return;
  const name = freeName(`Load_${format}`, (each) => findNamed(project.objects, each));
  const place = await placeFor(services, project, 'dataflow', name);
  if ('refusal' in place) return void vscode.window.showWarningMessage(asText(place.refusal));
  const source = new Map([[nameFrom(format), keys({ type: 'source', file, format })]]);
  await createFile(vscode.Uri.file(place.path), `${entryLines('steps', source, 2).join('\n')}\n`);
  await vscode.commands.executeCommand('vscode.openWith', vscode.Uri.file(place.path), DIAGRAM);
}

/** For a file that no step reads yet. One that has been imported keeps that format, and is not imported twice. */
export async function formatToRead(
  services: Services,
  project: ProjectInfo,
  file: string,
): Promise<string | undefined> {
  const imported = services.context.workspaceState.get<string>(importKey(project, file));
  if (project.objects.some(({ kind, name }) => kind === 'format' && name === imported)) return imported;
  return isTrusted() ? (await proposeFormat(services, project, file))?.format : undefined;
}

function importKey({ folder }: ProjectInfo, file: string): string {
  return `format of ${folder} ${file}`;
}

/** Shows the proposed format with a preview, and gives it once the user has had it made. */
function proposeFormat(services: Services, project: ProjectInfo, file: string): Promise<Made | undefined> {
  const { context } = services;
  const options = { retainContextWhenHidden: true };
  const panel = vscode.window.createWebviewPanel(
    'rowline.import',
    `Import ${basename(file)}`,
    vscode.ViewColumn.Active,
    options,
  );
  let [worker, text, made]: [Worker?, string?, Made?] = [];

  const answer = (answers: Answers): void => {
    worker?.cancel();
    page.update({ answers, isBusy: true, warnings: [], error: null });
    const own = (worker = new Worker(context, { kind: 'import', folder: project.folder, file, answers }, (message) => {
      if (worker === own) receive(message);
    }));
    void own.ended.then(() => worker === own && page.update({ isBusy: false }));
  };
  const receive = (message: FromWorker): void => {
    if (message.kind === 'proposal') {
      text = message.text;
      page.update({ proposal: message.proposal, page: null });
    } else if (message.kind === 'page') page.update({ page: message.page });
    else if (message.kind === 'warning') page.update({ warnings: [message.message] });
    else if (message.kind === 'refusal') page.update({ error: message.message, page: null });
  };
  const create = async (name: string): Promise<Done> => {
    // Leaving a box for the button may have changed the proposal just now.
    await worker?.ended;
    const { error, proposal } = page.state;
    if (error || proposal?.questions.length || text === undefined) return {};
    const place = await placeFor(services, project, 'format', name);
    if ('refusal' in place) return place;
    await createFile(vscode.Uri.file(place.path), text);
    if (!proposal?.isDefinition) await context.workspaceState.update(importKey(project, file), name);
    made = { format: name, file: vscode.Uri.file(place.path), isDefinition: proposal?.isDefinition };
    panel.dispose();
    return {};
  };
  const copy = async (copied: string): Promise<void> => vscode.env.clipboard.writeText(copied);
  const calls = { answer, create, copy, cancel: () => void panel.dispose() };
  const page: Page<ImportState, ImportCalls> = new Page(context, panel.webview, 'import-file', calls);
  const formats = project.objects.filter(({ kind }) => kind === 'format');
  page.update({
    file,
    name: freeName(nameFrom(stemOf(file)), (name) => findNamed(formats, name)),
    proposal: null,
    page: null,
  });
  answer({});
  return new Promise((resolve) =>
    panel.onDidDispose(() => {
      page.dispose();
      worker?.cancel();
      resolve(made);
    }),
  );
}
