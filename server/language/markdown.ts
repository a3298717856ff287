import { MarkupKind, type MarkupContent } from 'vscode-languageserver/node';

/** Paragraphs, of which empty ones are left out. */
export function markdown(...parts: (string | undefined | false)[]): MarkupContent {
  return { kind: MarkupKind.Markdown, value: parts.filter(Boolean).join('\n\n') };
}

/** What a user wrote, which must not become a link or a picture. */
export function plain(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

export function code(text: string): string {
  const fence = '`'.repeat(longestRun(text) + 1);
  const gap = fence.length > 1 ? ' ' : '';
  return fence + gap + text.replace(/\s+/g, ' ') + gap + fence;
}

export function codeBlock(text: string): string {
  const fence = '`'.repeat(Math.max(3, longestRun(text) + 1));
  return `${fence}rowline\n${text}\n${fence}`;
}

export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => ':--'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
