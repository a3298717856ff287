import type { Drafts } from '../editor/drafts';
import type { Diagnostic } from '../syntax/diagnostics';
import { touches, type Span } from '../syntax/place';

/** Hands each problem of a file to the first part that asks for its place. Inner parts ask first. */
export class Problems {
  private left: readonly Diagnostic[];

  constructor(drafts: Drafts, file: string) {
    this.left = drafts.project.diagnosticsOf(file);
  }

  take(span?: Span): Diagnostic[] {
    const isInside = (problem: Diagnostic): boolean => !span || touches(span, problem.span.start);
    const taken = this.left.filter(isInside);
    if (taken.length > 0) this.left = this.left.filter((problem) => !isInside(problem));
    return taken;
  }
}
