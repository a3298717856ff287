import * as vscode from 'vscode';
import { counted } from '../../engine/syntax/counted';
import { looseKey, namesOf } from '../../engine/syntax/names';
import type { Study } from '../../engine/tools/profile/types';
import { askForFile, createFile } from '../new-files';
import { applyChanges } from '../object-commands';
import type { Services } from '../services';
import type { Pane } from './pane';
import { chooseSubject, titleOf } from './subjects';

/** Asks for what the question lacks beside the ticked columns. */
export async function study(
  services: Services,
  pane: Pane,
  kind: Study['kind'],
  columns: readonly string[],
): Promise<void> {
  if (kind === 'unique') return pane.study({ kind, columns });
  if (kind === 'determines') {
    const others = namesOf(pane.state.profile?.columns ?? []).filter((name) => !columns.includes(name));
    const dependent = await vscode.window.showQuickPick(others, { title: `Does ${columns.join(', ')} determine…` });
    return dependent === undefined ? undefined : pane.study({ kind, columns, dependent });
  }
  const subject = await chooseSubject(services, pane.project);
  const answer = subject && (await pane.consult({ kind: 'columns', of: subject }));
  if (!subject || answer?.kind !== 'columns') return;
  const theirs: string[] = [];
  for (const column of columns) {
    const isLike = (name: string): number => Number(looseKey(name) === looseKey(column));
    const title = `The column of ${titleOf(pane.project, subject)} for ${column}`;
    const chosen = await vscode.window.showQuickPick(
      answer.names.toSorted((a, b) => isLike(b) - isLike(a)),
      { title },
    );
    if (chosen === undefined) return;
    theirs.push(chosen);
  }
  await pane.study({ kind, columns, other: { subject, columns: theirs } });
}

export async function proposeRules(pane: Pane): Promise<void> {
  const answer = await pane.consult({ kind: 'advice' });
  if (answer?.kind !== 'advice') return;
  if (answer.advice.length === 0) return void vscode.window.showInformationMessage('There is no new rule to propose.');
  const items = answer.advice.map((advice) => {
    const failing = advice.failing === undefined ? '' : `, ${counted(advice.failing, 'row')} would fail`;
    return { label: advice.name, description: advice.dimension + failing, detail: advice.expression, advice };
  });
  const chosen = (await vscode.window.showQuickPick(items, { title: 'Rules to accept', canPickMany: true }))?.map(
    ({ advice }) => advice,
  );
  if (!chosen?.length) return;
  const notes = chosen.some(({ isBound }) => !isBound)
    ? ['A file needs a format to be bound to a rule. Make one with Import File.']
    : [];
  await applyChanges(
    pane.project,
    { texts: chosen.map(({ file, text }) => [file, text]), notes },
    `Made ${counted(chosen.length, 'rule')}.`,
  );
}

export async function draftCleansing(services: Services, pane: Pane, column: string): Promise<void> {
  const answer = await pane.consult({ kind: 'draft', column });
  const file =
    answer?.kind === 'draft' &&
    (await askForFile(services, pane.project, 'cleansing', {
      title: 'Draft Cleansing',
      prompt: 'Its name',
      value: column,
    }));
  if (!file) return;
  await createFile(file, answer.text);
  await vscode.window.showTextDocument(file);
}
