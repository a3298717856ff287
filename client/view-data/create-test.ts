import * as vscode from 'vscode';
import { inquire } from '../datastores/inquire';
import { asText } from '../files';
import { askForFile, createFile } from '../new-files';
import type { Services } from '../services';
import type { Pane } from './pane';

/** Asks for a name, and makes a test of the link that the pane shows. */
export async function createTest(services: Services, { project, subject, state }: Pane): Promise<void> {
  if (!('link' in subject)) return;
  const prompt = 'Its name. The rows go into its file, so mind what they hold';
  const file = await askForFile(services, project, 'test', { title: 'Create Test', prompt, value: state.title });
  if (!file) return;
  const set = state.settings.flatMap(({ name: variable, text }) => (text ? [[variable, text] as const] : []));
  const reply = await inquire(services, project, {
    about: 'test',
    file: subject.dataflow,
    link: subject.link,
    rows: state.page?.rows,
    set,
  });
  if ('refusal' in reply) return void vscode.window.showErrorMessage(asText(`No test was made. ${reply.refusal}`));
  await createFile(file, reply.answer);
  await vscode.window.showTextDocument(file);
}
