import { join } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { DiagnosticSeverity, type Connection, type Diagnostic as LspDiagnostic } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Diagnostic } from '../../engine/syntax/diagnostics';
import type { Member, Workspace } from './workspace';

/** Keeps the editor's problems equal to the compiler's, and sends only those of files where they may have changed. */
export class DiagnosticsPublisher {
  private published = new Map<string, readonly Diagnostic[]>();

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
  ) {}

  async publish(): Promise<void> {
    const before = this.published;
    this.published = new Map();
    const sent: Promise<void>[] = [];
    for (const member of this.workspace.members()) {
      const uri = URI.file(join(member.folder, member.file)).toString();
      const diagnostics = member.project.diagnosticsOf(member.file);
      this.published.set(uri, diagnostics);
      if (diagnostics !== before.get(uri))
        sent.push(this.connection.sendDiagnostics({ uri, diagnostics: forEditor(diagnostics, member) }));
    }
    for (const uri of before.keys()) {
      if (!this.published.has(uri)) sent.push(this.connection.sendDiagnostics({ uri, diagnostics: [] }));
    }
    await Promise.all(sent);
  }
}

function forEditor(diagnostics: readonly Diagnostic[], { project, file }: Member): LspDiagnostic[] {
  const document = TextDocument.create(file, 'rowline', 0, project.sources.text(file));
  return diagnostics.map(({ span, severity, code, message }) => ({
    range: { start: document.positionAt(span.start), end: document.positionAt(span.end) },
    severity: severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: 'rowline',
    code,
    message,
  }));
}
