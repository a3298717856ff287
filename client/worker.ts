import { fork } from 'node:child_process';
import type * as vscode from 'vscode';
import { threadsForBranches } from '../engine/workspace/threads';
import type { FromWorker, RunRequest, ToWorker } from '../server/worker/protocol';

/** Runs a request in a process of its own, which is gone, and has let go of every file, when the promise settles. */
export function runInWorker(
  module: string,
  request: RunRequest,
  cancellation: vscode.CancellationToken,
  onMessage: (message: FromWorker) => void,
): Promise<string> {
  const env = { ...process.env, ...threadsForBranches() };
  const child = fork(module, { cwd: request.folder, env, execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  const send = (message: ToWorker): void => void child.send(message, () => undefined);
  let complaints = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (complaints += text));
  child.on('message', onMessage);
  send(request);
  cancellation.onCancellationRequested(() => send({ kind: 'cancel' }));
  return new Promise((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', () => resolve(complaints));
  });
}
