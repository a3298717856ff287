import * as vscode from 'vscode';
import type { ProjectInfo } from '../../server/language/protocol';
import type { Inquiries, Inquiry } from '../../server/worker/protocol';
import { fileIn, unsavedFiles } from '../files';
import type { Services } from '../services';
import { Worker } from '../worker';

export type Reply<T> = { readonly answer: T } | { readonly refusal: string };

/** Asks a worker about the project as the editor shows it, under its current configuration. */
export async function inquire<K extends Inquiry['about']>(
  { context, configurations, secrets }: Services,
  project: ProjectInfo,
  inquiry: Inquiry & { readonly about: K },
  cancellation?: vscode.CancellationToken,
): Promise<Reply<Inquiries[K]['answer']>> {
  const { folder } = project;
  const texts = unsavedFiles()
    .map((document) => [fileIn(folder, document.uri), document.getText()] as const)
    .filter(([file]) => !file.startsWith('..'));
  const request = {
    kind: 'inquiry',
    inquiry,
    folder,
    texts,
    configuration: configurations.of(project),
    secrets: await secrets.of(project),
  } as const;
  let reply: Reply<Inquiries[K]['answer']> | undefined;
  const worker = new Worker(context, request, (message) => {
    if (message.kind === 'refusal') reply = { refusal: message.message };
    if (message.kind === 'reply') reply = { answer: message.answer };
  });
  cancellation?.onCancellationRequested(() => worker.cancel());
  const complaints = await worker.ended;
  return reply ?? { refusal: `Rowline's process ended unexpectedly. ${complaints}` };
}
