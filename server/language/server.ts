import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  createConnection,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { isProjectFile } from '../../engine/project/object-files';
import { DiagnosticsPublisher } from './diagnostics';
import type { Requests } from './protocol';
import { runnablesOf } from './runnables';
import { Workspace } from './workspace';

/** Keystrokes that follow each other more closely than this are checked once. */
const PAUSE_MILLISECONDS = 120;

export function startLanguageServer(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace([]);
  const publisher = new DiagnosticsPublisher(connection, workspace);

  let timer: NodeJS.Timeout | undefined;
  let isStale = true;
  const check = async (): Promise<void> => {
    if (isStale) workspace.reload();
    isStale = false;
    await publisher.publish();
  };
  const checkSoon = ({ reload = false } = {}): void => {
    isStale ||= reload;
    clearTimeout(timer);
    timer = setTimeout(
      () => void check().catch((error: unknown) => connection.console.error(String(error))),
      PAUSE_MILLISECONDS,
    );
  };
  const edit = (uri: string, text: string | undefined): void => {
    for (const path of pathsOf([uri])) workspace.edit(path, text);
    checkSoon();
  };
  const onRequest = <M extends keyof Requests>(
    method: M,
    handle: (params: Requests[M][0]) => Promise<Requests[M][1]>,
  ): void => {
    connection.onRequest(method, handle);
  };

  connection.onInitialize(({ workspaceFolders, capabilities, ...older }) => {
    workspace.roots = pathsOf(
      workspaceFolders?.map(({ uri }) => uri) ?? [(older as { rootUri?: string }).rootUri ?? ''],
    );
    connection.onInitialized(() => {
      if (capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
        // A folder that is moved or deleted is one event, which does not name its files.
        void connection.client.register(DidChangeWatchedFilesNotification.type, {
          watchers: [{ globPattern: '**/*' }],
        });
      }
      if (capabilities.workspace?.workspaceFolders) {
        connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
          const gone = pathsOf(removed.map(({ uri }) => uri));
          workspace.roots = [
            ...workspace.roots.filter((root) => !gone.includes(root)),
            ...pathsOf(added.map(({ uri }) => uri)),
          ];
          checkSoon({ reload: true });
        });
      }
      checkSoon();
    });
    return {
      serverInfo: { name: 'rowline' },
      capabilities: {
        textDocumentSync: TextDocumentSyncKind.Incremental,
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  documents.onDidChangeContent(({ document }) => edit(document.uri, document.getText()));
  documents.onDidClose(({ document }) => edit(document.uri, undefined));
  connection.onDidChangeWatchedFiles(({ changes }) => {
    const matters = changes.some(
      ({ uri, type }) => isProjectFile(uri) || (type !== FileChangeType.Changed && !/\/\.(git|rowline)\b/.test(uri)),
    );
    if (matters) checkSoon({ reload: true });
  });

  onRequest('rowline/validate', async ({ uri }) => {
    isStale = true;
    await check();
    const members =
      uri === undefined ? workspace.members() : pathsOf([uri]).flatMap((path) => workspace.memberAt(path) ?? []);
    const problems = members.flatMap(({ project, file }) =>
      project.diagnosticsOf(file).map(({ severity }) => ({ severity })),
    );
    return { files: members.length, problems };
  });
  onRequest('rowline/runnables', async () => {
    await check();
    return runnablesOf(workspace);
  });

  documents.listen(connection);
  connection.listen();
}

/** Documents that are not files, such as the old side of a diff, belong to no project. */
function pathsOf(uris: readonly string[]): string[] {
  return uris.filter((uri) => uri.startsWith('file:')).map((uri) => URI.parse(uri).fsPath);
}
