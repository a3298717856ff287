import { join } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Location, Position, Range } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Drafts } from '../../engine/editor/drafts';
import type { Place, Span } from '../../engine/syntax/place';

/** A file of a project. It turns the compiler's offsets and paths into the editor's positions and URIs. */
export class Member {
  /** `file` is relative to the project's folder, with `/`. */
  constructor(
    readonly folder: string,
    readonly drafts: Drafts,
    readonly file: string,
  ) {}

  get path(): string {
    return join(this.folder, this.file);
  }

  get uri(): string {
    return this.drafts.sources.memo.get('uri', this.file, () => URI.file(this.path).toString());
  }

  /** Another file of the same project. */
  beside(file: string): Member {
    return new Member(this.folder, this.drafts, file);
  }

  offsetAt(position: Position): number {
    return this.document.offsetAt(position);
  }

  spanOf({ start, end }: Range): Span {
    return { start: this.offsetAt(start), end: this.offsetAt(end) };
  }

  rangeOf({ start, end }: Span): Range {
    const { document } = this;
    return { start: document.positionAt(start), end: document.positionAt(end) };
  }

  locationOf({ file, span }: Place): Location {
    const member = this.beside(file);
    return { uri: member.uri, range: member.rangeOf(span) };
  }

  private get document(): TextDocument {
    const { drafts, file } = this;
    return drafts.sources.memo.get('document', file, () => TextDocument.create(file, 'rowline', 0, drafts.text(file)));
  }
}

/** Documents that are not files, such as the old side of a diff, belong to no project. */
export function pathsOf(uris: readonly string[]): string[] {
  return uris.filter((uri) => uri.startsWith('file:')).map((uri) => URI.parse(uri).fsPath);
}
