import type { Diagnostic } from '../../syntax/diagnostics';
import type { Change } from '../changes';
import type { Drafts } from '../drafts';

/** A quick fix or a refactoring that is on offer. */
export type Action = { readonly title: string; readonly isPreferred?: boolean } & (
  | { readonly change: Change }
  /** It is shown, and says why it cannot be done. */
  | { readonly refusal: string }
);

export type Fix = (drafts: Drafts, problem: Diagnostic) => Action[];
