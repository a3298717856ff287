import * as vscode from 'vscode';
import { inquire } from '../datastores/inquire';
import { asText } from '../files';
import { createFile, placeFor } from '../new-files';
import type { Services } from '../services';
import type { Pane } from './pane';

/** Asks for a name, and makes a test of the link that the pane shows. */
export async function createTest(services: Services, { project, subject, state }: Pane): Promise<void> {
  if (!('link' in subject)) return;
  const place = (name: string): ReturnType<typeof placeFor> => placeFor(services, project, 'test', name.trim());
  const name = await vscode.window.showInputBox({
    title: 'Create Test',
    prompt: 'Its name. The rows go into its file, so mind what they hold',
    value: state.title.replace(/[^\p{L}\p{N}]+/gu, '_'),
    validateInput: async (typed) => ((await place(typed)) as { refusal?: string }).refusal,
  });
  const found = name ? await place(name) : undefined;
  if (!found || 'refusal' in found) return;
  const set = state.settings.flatMap(({ name: variable, text }) => (text ? [[variable, text] as const] : []));
  const reply = await inquire(services, project, {
    about: 'test',
    file: subject.dataflow,
    link: subject.link,
    rows: state.page?.rows,
    set,
  });
  if ('refusal' in reply) return void vscode.window.showErrorMessage(asText(`No test was made. ${reply.refusal}`));
  await createFile(vscode.Uri.file(found.path), reply.answer);
  await vscode.window.showTextDocument(vscode.Uri.file(found.path));
}
