import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  DidChangeWatchedFilesNotification,
  FileChangeType,
  LSPErrorCodes,
  TextDocuments,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Connection,
  type ConnectionStrategy,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { isProjectFile } from '../../engine/project/object-files';
import { DiagnosticsPublisher } from './diagnostics';
import { FEATURES } from './features';
import { onRequest } from './features/feature';
import { pathsOf } from './member';
import { CHANGED, type Options } from './protocol';
import { Workspace } from './workspace';

/** A checkout comes as many events, which are taken together. */
const DISK_PAUSE_MILLISECONDS = 100;
/** What other files show of an edit can wait until the typing stops. */
const REFRESH_PAUSE_MILLISECONDS = 500;

/** A request is worked on to its end. But one that is cancelled while it waits, as most are during typing, is not begun. */
export const CONNECTION: ConnectionStrategy = {
  cancelUndispatched: () => ({
    jsonrpc: '2.0',
    id: null,
    error: { code: LSPErrorCodes.RequestCancelled, message: 'Cancelled.' },
  }),
};

export function serve(connection: Connection, manual: string): void {
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace();
  const publisher = new DiagnosticsPublisher(connection, workspace, manual);
  let client: ClientCapabilities = {};
  let isVsCode = false;

  const complain = (error: unknown): void =>
    connection.console.error(error instanceof Error ? String(error.stack) : String(error));
  const refreshSoon = debounced(() => {
    const { codeLens, inlayHint, semanticTokens } = client.workspace ?? {};
    for (const [method, support] of Object.entries({ codeLens, inlayHint, semanticTokens })) {
      if (support?.refreshSupport) connection.sendRequest(`workspace/${method}/refresh`).catch(complain);
    }
    if (isVsCode) connection.sendNotification(CHANGED).catch(complain);
  });
  const checkSoon = debounced(() => {
    publisher.publish().catch(complain);
    refreshSoon(REFRESH_PAUSE_MILLISECONDS);
  });
  const reloadSoon = (): void => {
    workspace.invalidate();
    checkSoon(DISK_PAUSE_MILLISECONDS);
  };
  const edit = (uri: string, text: string | undefined): void => {
    for (const path of pathsOf([uri])) workspace.edit(path, text);
    checkSoon(0);
  };

  connection.onInitialize(({ workspaceFolders, capabilities, initializationOptions, ...older }) => {
    client = capabilities;
    workspace.roots = pathsOf(
      workspaceFolders?.map(({ uri }) => uri) ?? [(older as { rootUri?: string }).rootUri ?? ''],
    );
    isVsCode = (initializationOptions as Options | undefined)?.isVsCode ?? false;
    const offered = FEATURES.map((feature) => feature({ connection, workspace, client, publisher, isVsCode }));
    const own: ServerCapabilities = {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    };
    return {
      serverInfo: { name: 'rowline' },
      capabilities: offered.reduce(
        (all, each) => ({ ...all, ...each, workspace: { ...all.workspace, ...each.workspace } }),
        own,
      ),
    };
  });
  connection.onInitialized(() => {
    if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      // A folder that is moved or deleted is one event, which does not name its files.
      void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] });
    }
    if (client.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const gone = pathsOf(removed.map(({ uri }) => uri));
        workspace.roots = [
          ...workspace.roots.filter((root) => !gone.includes(root)),
          ...pathsOf(added.map(({ uri }) => uri)),
        ];
        reloadSoon();
      });
    }
    checkSoon(0);
  });

  documents.onDidOpen(({ document }) => publisher.repeat(document.uri));
  documents.onDidChangeContent(({ document }) => edit(document.uri, document.getText()));
  documents.onDidClose(({ document }) => {
    publisher.repeat(document.uri);
    edit(document.uri, undefined);
  });
  documents.onDidSave(() => {
    if (!client.workspace?.didChangeWatchedFiles?.dynamicRegistration) reloadSoon();
  });
  connection.workspace.onDidRenameFiles(reloadSoon);
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri, type } of changes) {
      if (type !== FileChangeType.Changed) {
        if (isProjectFile(uri) || !/\/\.(git|rowline)\b/.test(uri)) reloadSoon();
      } else if (isProjectFile(uri)) {
        for (const path of pathsOf([uri])) workspace.read(path);
        checkSoon(DISK_PAUSE_MILLISECONDS);
      }
    }
  });

  onRequest(connection, 'rowline/validate', async ({ uri }) => {
    workspace.invalidate();
    await publisher.publish();
    const members = uri === undefined ? workspace.members() : [workspace.memberAt(uri) ?? []].flat();
    const problems = members.flatMap(({ drafts, file }) =>
      drafts.project.diagnosticsOf(file).map(({ severity }) => ({ severity })),
    );
    return { files: members.length, problems };
  });

  documents.listen(connection);
  connection.listen();
}

function debounced(work: () => void): (milliseconds: number) => void {
  let timer: NodeJS.Timeout | undefined;
  return (milliseconds) => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds).unref();
  };
}
