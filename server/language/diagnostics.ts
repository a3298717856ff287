import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import {
  DiagnosticSeverity,
  DiagnosticTag,
  type Connection,
  type Diagnostic as LspDiagnostic,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { spotAt } from '../../engine/editor/spots';
import type { Diagnostic } from '../../engine/syntax/diagnostics';
import { entriesIn } from '../../engine/syntax/yaml-tree';
import type { Member } from './member';
import type { ProblemData } from './protocol';
import type { Workspace } from './workspace';

/** How long it checks files before it lets the editor's requests in. */
const SLICE_MILLISECONDS = 25;

/** Keeps the editor's problems equal to the compiler's, and sends only those of files where they may have changed. */
export class DiagnosticsPublisher {
  private readonly published = new Map<string, readonly Diagnostic[] | undefined>();
  private running?: Promise<void>;
  private isOutdated = false;

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly manual: string,
  ) {}

  /** Ends once the editor has all that holds by now. Asked again meanwhile, it starts over with the open files. */
  publish(): Promise<void> {
    this.isOutdated = true;
    return (this.running ??= this.catchUp().finally(() => (this.running = undefined)));
  }

  /** Has the file's problems sent again next time, even if they are the same. */
  repeat(uri: string): void {
    const member = this.workspace.memberAt(uri);
    if (member) this.published.set(member.uri, undefined);
  }

  forEditor(problem: Diagnostic, member: Member): LspDiagnostic {
    const { span, severity, code, message } = problem;
    return {
      range: member.rangeOf(span),
      severity: severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
      source: 'rowline',
      code,
      codeDescription: {
        href: URI.file(join(this.manual, 'reference', 'messages.md'))
          .with({ fragment: code })
          .toString(),
      },
      tags: code === 'unused-step' || code === 'unused-variable' ? [DiagnosticTag.Unnecessary] : undefined,
      message,
      data: isYamlError(problem, member) ? ({ isYamlError: true } satisfies ProblemData) : undefined,
    };
  }

  private async catchUp(): Promise<void> {
    while (this.isOutdated) {
      this.isOutdated = false;
      await this.round();
    }
  }

  private async round(): Promise<void> {
    const members = this.workspace.members();
    const present = new Set(members.map(({ uri }) => uri));
    const sent: Promise<void>[] = [];
    for (const uri of [...this.published.keys()].filter((each) => !present.has(each))) {
      this.published.delete(uri);
      sent.push(this.connection.sendDiagnostics({ uri, diagnostics: [] }));
    }
    let pauseAt = performance.now() + SLICE_MILLISECONDS;
    for (const member of members) {
      const { uri, drafts, file } = member;
      const diagnostics = drafts.project.diagnosticsOf(file);
      if (diagnostics !== this.published.get(uri)) {
        this.published.set(uri, diagnostics);
        sent.push(
          this.connection.sendDiagnostics({
            uri,
            diagnostics: diagnostics.map((each) => this.forEditor(each, member)),
          }),
        );
      }
      if (performance.now() < pauseAt) continue;
      await Promise.all([...sent.splice(0), setImmediate()]);
      if (this.isOutdated) return;
      pauseAt = performance.now() + SLICE_MILLISECONDS;
    }
    await Promise.all(sent);
  }
}

/** Malformed YAML, or a key that its mapping has twice in the very same spelling. */
function isYamlError({ code, span }: Diagnostic, { drafts, file }: Member): boolean {
  const isSecondDocument = drafts.text(file).startsWith('---', span.start);
  if (code !== 'duplicate-name')
    return code.startsWith('yaml-') && !drafts.sources.tree(file).wellFormed && !isSecondDocument;
  const spot = spotAt(drafts, file, span.start);
  const same = entriesIn(spot?.around.at(-1)?.node).filter(({ key }) => key.value === spot?.scalar.value);
  return spot?.isKey === true && same.length > 1;
}
