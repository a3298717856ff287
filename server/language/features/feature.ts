import type {
  ClientCapabilities,
  Connection,
  ServerCapabilities,
  TextDocumentIdentifier,
  TextDocumentPositionParams,
} from 'vscode-languageserver/node';
import type { DiagnosticsPublisher } from '../diagnostics';
import type { Member } from '../member';
import type { Requests } from '../protocol';
import type { Workspace } from '../workspace';

export interface Server {
  readonly connection: Connection;
  readonly workspace: Workspace;
  readonly publisher: DiagnosticsPublisher;
  readonly client: ClientCapabilities;
  /** Whether the editor has VS Code's own commands, which LSP has no names for. */
  readonly isVsCode: boolean;
}

/** Sets up its requests, and says what the server can do by that. */
export type Feature = (server: Server) => ServerCapabilities;

/** A handler for a request about a document. One that is no file of a project gets null. */
export function inFile<P extends { textDocument: TextDocumentIdentifier }, R>(
  { workspace }: Server,
  handle: (member: Member, params: P) => R | undefined,
): (params: P) => R | null {
  return (params) => {
    const member = workspace.memberAt(params.textDocument.uri);
    return (member?.drafts.sources.has(member.file) ? handle(member, params) : undefined) ?? null;
  };
}

export function atCursor<P extends TextDocumentPositionParams, R>(
  server: Server,
  handle: (member: Member, offset: number, params: P) => R | undefined,
): (params: P) => R | null {
  return inFile(server, (member, params: P) => handle(member, member.offsetAt(params.position), params));
}

export function onRequest<M extends keyof Requests>(
  connection: Connection,
  method: M,
  handle: (params: Requests[M][0]) => Requests[M][1] | Promise<Requests[M][1]>,
): void {
  connection.onRequest(method, (params: Requests[M][0]) => Promise.resolve<object | number | null>(handle(params)));
}

/** A handler for one of Rowline's own requests about a file. */
export function aboutFile<P extends { readonly uri: string }, R>(
  server: Server,
  handle: (member: Member, params: P) => R | undefined,
): (params: P) => R | null {
  return (params) => inFile(server, (member) => handle(member, params))({ textDocument: params });
}
