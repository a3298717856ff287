import * as vscode from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { CHANGED, type Options, type Performed, type Requests } from '../server/language/protocol';
import { shownProblems } from './problems';

/** The language server's process, with Rowline's own requests typed. */
export class LanguageServer {
  private readonly client: LanguageClient;
  private readonly changes = new vscode.EventEmitter<void>();
  /** Fires once the files have been checked after a change. */
  readonly onDidChange = this.changes.event;

  constructor(context: vscode.ExtensionContext) {
    this.client = new LanguageClient(
      'rowline',
      'Rowline Language Server',
      { module: context.asAbsolutePath('dist/language-server.js'), transport: TransportKind.stdio },
      // By name, since the user may have given these files to another YAML extension.
      {
        documentSelector: [
          { scheme: 'file', pattern: '**/{rowline,*.*}.{yaml,yml}' },
          { scheme: 'file', language: 'rowline' },
        ],
        initializationOptions: { isVsCode: true } satisfies Options,
        middleware: { handleDiagnostics: (file, problems, next) => next(file, shownProblems(file, problems)) },
      },
    );
    this.client.onNotification(CHANGED, () => this.changes.fire());
  }

  start(): Promise<void> {
    return this.client.start();
  }

  /** The client does this by itself after a crash, but gives up after five in three minutes. */
  restart(): Promise<void> {
    return this.client.isRunning() ? this.client.restart() : this.client.start();
  }

  stop(): Promise<void> {
    return this.client.stop();
  }

  request<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
    return this.client.sendRequest(method, params);
  }

  editOf({ edit }: Performed): Promise<vscode.WorkspaceEdit> {
    return this.client.protocol2CodeConverter.asWorkspaceEdit(edit);
  }
}
