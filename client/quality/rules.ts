import * as vscode from 'vscode';
import { asText, type Given } from '../files';
import { askAbout, chooseObject } from '../object-commands';
import type { Services } from '../services';

const RESULTS = { passes: 'passes', fails: 'fails', 'filtered out': 'is left out by the filter of' };

/** Asks for a value for each parameter, and offers another try. */
export async function tryRule(services: Services, given: Given): Promise<void> {
  const subject = await chooseObject(services, given, ['rule'], 'Try Rule');
  if (!subject) return;
  const { file, name: rule } = subject.object;
  const parameters = await askAbout(services, subject, { about: 'parameters', file }, 'Reading');
  const typed = new Map<string, string>();
  for (let isWanted = parameters !== undefined; isWanted;) {
    for (const { name, type, isNeeded } of parameters ?? []) {
      const prompt = `${name}, ${type}. Nothing is ${isNeeded ? 'NULL' : 'its default'}, and '' the empty text`;
      const text = await vscode.window.showInputBox({
        title: `Try ${rule}`,
        prompt,
        value: typed.get(name),
        ignoreFocusOut: true,
      });
      if (text === undefined) return;
      typed.set(name, text);
    }
    const values = [...typed]
      .filter(([, text]) => text !== '')
      .map(([name, text]) => [name, text === "''" ? '' : text] as const);
    const result = await askAbout(services, subject, { about: 'trial', file, values }, 'Trying');
    const row = [...typed.values()].map((text) => text || 'NULL').join(', ');
    const show = result === 'fails' ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
    isWanted =
      result !== undefined && (await show(asText(`(${row}) ${RESULTS[result]} ${rule}.`), 'Try Again')) !== undefined;
  }
}

export async function checkRule(services: Services, given: Given): Promise<void> {
  const subject = await chooseObject(services, given, ['rule'], 'Check Rule');
  const lines =
    subject && (await askAbout(services, subject, { about: 'bindings', file: subject.object.file }, 'Checking'));
  if (lines)
    void vscode.window.showInformationMessage(asText(lines.join(' ') || `${subject.object.name} has no bindings.`));
}
