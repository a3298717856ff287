import type * as vscode from 'vscode';
import type { Stamps } from '../server/language/protocol';
import type { LanguageServer } from './language-server';

export async function stampsOf(server: LanguageServer, file: vscode.Uri): Promise<Stamps> {
  return (await server.request('rowline/stamps', { uri: file.toString() })) ?? {};
}

/** `then` may have more files, as that of a job has for each of its dataflows. */
export function isEdited(now: Stamps, then: Stamps): boolean {
  return Object.entries(now).some(([file, stamp]) => then[file] !== stamp);
}
