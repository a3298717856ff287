import * as vscode from 'vscode';
import { DRAWN_KINDS } from '../engine/designer/icons';
import { titleOf } from '../engine/designer/names';
import { keys, mappingLines, type Yaml } from '../engine/editor/yaml-text';
import { PROJECT_FILE, type Kind } from '../engine/project/object-files';
import type { ProjectInfo } from '../server/language/protocol';
import type { Designers } from './designer';
import { activeFile, asText, DIAGRAM, fileIn, uriIn, uriOf, type Given } from './files';
import { createFile, placeFor } from './new-files';
import type { Services } from './services';

const STARTERS = {
  job: () => ({ steps: '' }),
  workflow: () => ({ steps: '' }),
  dataflow: () => ({ steps: '' }),
  container: () => ({ steps: '' }),
  datastore: (name: string) => ({ type: 'duckdb', path: `${name.toLowerCase()}.duckdb` }),
  table: () => ({ create: 'true', columns: keys({ id: 'int' }) }),
  format: () => ({ columns: keys({ id: 'int' }) }),
  service: () => ({ run: '' }),
  test: () => ({ run: '', sources: '', expect: keys({ links: '' }) }),
  rule: () => ({
    dimension: 'completeness',
    parameters: keys({ $Value: 'varchar' }),
    expression: '$Value is not null',
  }),
  scorecard: () => ({ domains: keys({ Customers: keys({ rules: '' }) }) }),
  cleansing: () => ({ categories: keys({ size: keys({ Small: ['S', 'sm'] }) }) }),
  glossary: () => ({ terms: keys({ Customer: keys({ definition: '' }) }) }),
  vault: () => ({
    datastore: '',
    sources: '',
    hubs: keys({ Customer: keys({ key: keys({ customer_id: 'varchar(20)' }) }) }),
  }),
} satisfies Partial<Record<Kind, (name: string) => Record<string, Yaml>>>;

export const NEW_KINDS = Object.keys(STARTERS) as (keyof typeof STARTERS)[];

export async function chooseNew(): Promise<void> {
  const names = [...NEW_KINDS.map(titleOf), 'Variable', 'Configuration'];
  const chosen = await vscode.window.showQuickPick([...names, 'Secret'], { placeHolder: 'What to make' });
  if (chosen)
    await vscode.commands.executeCommand(chosen === 'Secret' ? 'rowline.storeSecret' : `rowline.new${chosen}`);
}

/** Asks for its name, and opens its form or its diagram. */
export async function newObject(services: Services, kind: keyof typeof STARTERS, given: Given): Promise<void> {
  const project = await services.projects.choose(uriOf(given));
  const prefix = project && (kind === 'table' ? await datastoreFor(project, uriOf(given)) : '');
  if (!project || prefix === undefined) return;
  const place = (name: string): ReturnType<typeof placeFor> => placeFor(services, project, kind, prefix + name.trim());
  const name = await vscode.window.showInputBox({
    title: `New ${titleOf(kind)}`,
    prompt: prefix ? `Its name in ${prefix.slice(0, -1)}, or schema.name` : 'Its name',
    validateInput: async (typed) => {
      const found = await place(typed);
      return typed !== '' && 'refusal' in found ? found.refusal : undefined;
    },
  });
  const found = name ? await place(name) : undefined;
  if (!name || !found || 'refusal' in found) return;
  const file = vscode.Uri.file(found.path);
  await createFile(file, `${mappingLines(keys(STARTERS[kind](name.trim())), 1).join('\n')}\n`);
  await vscode.commands.executeCommand('vscode.openWith', file, DRAWN_KINDS.includes(kind) ? DIAGRAM : 'default');
}

/** It belongs to the object in front, or else to a job that the user picks. */
export async function newVariable({ projects }: Services, designers: Designers): Promise<void> {
  const [project, active] = [await projects.choose(), activeFile()];
  const owners =
    project?.objects.filter(({ kind }) => ['job', 'workflow', 'dataflow', 'container'].includes(kind)) ?? [];
  const items = owners.map((object) => ({ label: object.name, description: object.kind, object }));
  const owner =
    owners.find(({ file }) => project && active && file === fileIn(project.folder, active)) ??
    (project && (await vscode.window.showQuickPick(items, { title: 'New Variable', placeHolder: 'Whose it is' })))
      ?.object;
  if (!project || !owner) return;
  const key = owner.kind === 'job' || owner.kind === 'workflow' ? 'variables' : 'parameters';
  await addTo(designers, uriIn(project.folder, owner.file), key, 'New Variable', '$g_Start');
}

export async function newConfiguration({ projects }: Services, designers: Designers): Promise<void> {
  const project = await projects.choose();
  if (project)
    await addTo(designers, uriIn(project.folder, PROJECT_FILE), 'configurations', 'New Configuration', 'prod');
}

async function addTo(
  designers: Designers,
  file: vscode.Uri,
  key: string,
  title: string,
  example: string,
): Promise<void> {
  const name = await vscode.window.showInputBox({
    title,
    prompt: `Its name, such as ${example}`,
    ignoreFocusOut: true,
  });
  if (!name) return;
  const { refusal } = await designers.performIn(file, { kind: 'append', path: [key], name });
  if (refusal) void vscode.window.showWarningMessage(asText(refusal));
}

async function datastoreFor(
  { objects, folder }: ProjectInfo,
  given: vscode.Uri | undefined,
): Promise<string | undefined> {
  const all = objects.filter(({ kind }) => kind === 'datastore');
  const known = all.length === 1 ? all[0] : all.find(({ file }) => given && file === fileIn(folder, given));
  if (all.length === 0) void vscode.window.showWarningMessage('A table belongs to a datastore. Make one first.');
  const names = all.map(({ name }) => name);
  const name =
    known?.name ?? (all.length > 0 && (await vscode.window.showQuickPick(names, { placeHolder: 'Datastore' })));
  return name ? `${name}.` : undefined;
}
