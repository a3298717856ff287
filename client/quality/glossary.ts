import * as vscode from 'vscode';
import { asText, uriIn, type Given } from '../files';
import { applyChanges, askAbout, chooseObject } from '../object-commands';
import type { Services } from '../services';

const filters = { Excel: ['xlsx'] };

export async function exportGlossary(services: Services, given: Given): Promise<void> {
  const subject = await chooseObject(services, given, ['glossary'], 'Export Glossary');
  if (!subject) return;
  const { file, name } = subject.object;
  const path = (
    await vscode.window.showSaveDialog({ defaultUri: uriIn(subject.project.folder, `${name}.xlsx`), filters })
  )?.fsPath;
  if (path && (await askAbout(services, subject, { about: 'to workbook', file, path }, 'Exporting')))
    void vscode.window.showInformationMessage(asText(`Exported to ${path}.`));
}

export async function importGlossary(services: Services, given: Given): Promise<void> {
  const subject = await chooseObject(services, given, ['glossary'], 'Import Glossary');
  if (!subject) return;
  const { project, object } = subject;
  const [chosen] =
    (await vscode.window.showOpenDialog({ defaultUri: uriIn(project.folder, `${object.name}.xlsx`), filters })) ?? [];
  const changes =
    chosen &&
    (await askAbout(
      services,
      subject,
      { about: 'from workbook', file: object.file, path: chosen.fsPath },
      'Importing',
    ));
  if (changes)
    await applyChanges(project, changes, changes.texts.length > 0 ? `Updated ${object.name}.` : 'Nothing differs.');
}
