import * as vscode from 'vscode';
import { KIND_ICONS } from '../../engine/designer/icons';
import { PROJECT_FILE } from '../../engine/project/object-files';
import { sameName } from '../../engine/syntax/names';
import type { Subject } from '../../engine/tools/view-data/types';
import type { ProjectInfo } from '../../server/language/protocol';
import { activeFile, fileIn, uriIn, uriOf, type Given, type LibraryItem } from '../files';
import { chooseDataFile, dataFilesOf, formatOf } from '../projects';
import type { Services } from '../services';

const TITLE = 'View Data';

/** What the command is to show of a file, or of an item of the library. */
export async function subjectOf(
  services: Services,
  project: ProjectInfo,
  given: Given,
  link?: string,
): Promise<Subject | undefined> {
  const uri = uriOf(given);
  if (!uri) return chooseSubject(services, project);
  const file = fileIn(project.folder, uri);
  const { contextValue, name: table } = given as LibraryItem;
  if (link !== undefined) return { dataflow: file, link };
  if (contextValue === 'template table' && table) return { table };
  const object = project.objects.find((each) => each.file === file && each.kind !== 'template table');
  if (!object) return { file, format: formatOf(project, file) };
  if (object.kind === 'table') return { table: object.name };
  if (object.kind !== 'format') return chooseSubject(services, project);

  // Only a run knows the variables of its dataflow.
  const masks = project.formatted
    .filter((each) => sameName(each.format, object.name) && !/\[\$[^$]/.test(each.file))
    .map((each) => each.file);
  const chosen =
    masks.length > 1
      ? await vscode.window.showQuickPick(masks, { title: TITLE, placeHolder: 'File' })
      : (masks[0] ?? (await chooseDataFile(project, TITLE)));
  return chosen === undefined ? undefined : { file: chosen, format: object.name };
}

/** The links of the dataflow in front come first. */
export async function chooseSubject({ server }: Services, project: ProjectInfo): Promise<Subject | undefined> {
  const item = (icon: string, subject: Subject): vscode.QuickPickItem & { subject: Subject } => ({
    label: titleOf(project, subject),
    iconPath: new vscode.ThemeIcon(icon),
    subject,
  });
  const active = activeFile();
  const dataflow = project.objects.find(
    ({ kind, file }) => kind === 'dataflow' && active && file === fileIn(project.folder, active),
  );
  const drawing =
    dataflow && (await server.request('rowline/diagram', { uri: uriIn(project.folder, dataflow.file).toString() }));
  const links = (drawing?.diagram.kind === 'flow' ? drawing.diagram.nodes : []).flatMap(({ icon, outputs }) =>
    outputs.map(({ link }) => item(icon, { dataflow: dataflow?.file ?? '', link })),
  );
  const items = [
    ...links,
    ...project.objects
      .filter(({ kind }) => kind.endsWith('table'))
      .map(({ name }) => item(KIND_ICONS.table, { table: name })),
    ...(await dataFilesOf(project)).map((file) => item('file', { file, format: formatOf(project, file) })),
  ];
  return (await vscode.window.showQuickPick(items, { title: TITLE, placeHolder: 'Link, table or file' }))?.subject;
}

/** The file of the project that says what the rows are. */
export function fileOf({ objects }: ProjectInfo, subject: Subject): string {
  if ('link' in subject) return subject.dataflow;
  const [wanted, name = ''] = 'table' in subject ? ['table', subject.table] : ['format', subject.format];
  return objects.find((each) => each.kind === wanted && sameName(each.name, name))?.file ?? PROJECT_FILE;
}

export function titleOf({ objects }: ProjectInfo, subject: Subject): string {
  if ('table' in subject) return subject.table;
  if ('file' in subject) return subject.only ? `${subject.file}: ${subject.only} rows` : subject.file;
  const dataflow = objects.find(({ file, kind }) => file === subject.dataflow && kind === 'dataflow');
  return dataflow ? `${dataflow.name}.${subject.link}` : subject.link;
}
