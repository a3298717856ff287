import * as vscode from 'vscode';
import { counted } from '../engine/syntax/counted';
import type { Given } from './files';
import { applyChanges, askAbout, chooseObject } from './object-commands';
import type { Services } from './services';

const CHOICES = { 'Keep the Edits': 'keep', 'Replace Them': 'replace' } as const;

export async function generateVault(services: Services, given: Given): Promise<void> {
  const subject = await chooseObject(services, given, ['vault'], 'Generate Vault');
  if (!subject) return;
  const { file, name } = subject.object;
  let changes = await askAbout(services, subject, { about: 'generation', file, onEdited: 'refuse' }, 'Generating');
  if (changes?.edited.length) {
    const choice = await vscode.window.showWarningMessage(
      `${name} would change ${counted(changes.edited.length, 'file')} that someone has edited.`,
      { modal: true, detail: changes.edited.join('\n') },
      ...(Object.keys(CHOICES) as (keyof typeof CHOICES)[]),
    );
    changes =
      choice &&
      (await askAbout(services, subject, { about: 'generation', file, onEdited: CHOICES[choice] }, 'Generating'));
  }
  if (!changes) return;
  const count = changes.texts.length + (changes.removed?.length ?? 0);
  await applyChanges(
    subject.project,
    changes,
    count > 0 ? `${counted(count, 'file')} of ${name} changed. Its job is Load_${name}.` : `${name} is up to date.`,
  );
}
