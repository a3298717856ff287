import type * as vscode from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import type { Options, Requests } from '../server/language/protocol';
import { shownProblems } from './problems';

/** The language server's process, with Rowline's own requests typed. */
export class LanguageServer {
  private readonly client: LanguageClient;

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
  }

  start(): Promise<void> {
    return this.client.start();
  }

  stop(): Promise<void> {
    return this.client.stop();
  }

  request<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
    return this.client.sendRequest(method, params);
  }
}
