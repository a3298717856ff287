import { fork, type ChildProcess } from 'node:child_process';
import * as vscode from 'vscode';
import { threadsForBranches } from '../engine/workspace/threads';
import type { FromWorker, Request, ToWorker } from '../server/worker/protocol';

/** A process for one request. Only workers touch rows and databases, so without trust none is started. */
export class Worker {
  /** Settles once it is gone, and has let go of every file, with what it has complained of. */
  readonly ended: Promise<string>;
  private readonly child: ChildProcess;

  constructor(context: vscode.ExtensionContext, request: Request, onMessage: (message: FromWorker) => void) {
    if (!vscode.workspace.isTrusted) throw new Error(UNTRUSTED);
    const child = (this.child = fork(context.asAbsolutePath('dist/worker.js'), {
      cwd: request.folder,
      env: { ...process.env, ...threadsForBranches() },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    }));
    let complaints = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (complaints += text));
    child.on('message', onMessage);
    this.ended = new Promise((resolve) => {
      child.on('error', (error) => resolve(error.message));
      child.on('close', () => resolve(complaints));
    });
    this.send(request);
  }

  send(message: ToWorker): void {
    this.child.send(message, () => undefined);
  }

  cancel(): void {
    this.send({ kind: 'cancel' });
  }
}

const UNTRUSTED = 'Rowline runs nothing and connects to nothing in a workspace that is not trusted.';

/** Says why not, if it is not. */
export function isTrusted(): boolean {
  if (vscode.workspace.isTrusted) return true;
  void vscode.window.showWarningMessage(UNTRUSTED, 'Manage Trust').then(async (chosen) => {
    if (chosen) await vscode.commands.executeCommand('workbench.trust.manage');
  });
  return false;
}
