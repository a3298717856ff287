import type { RunnableKind } from '../../engine/algebra/program';
import type { Severity } from '../../engine/syntax/diagnostics';

/** What Rowline adds to LSP: each request's parameters and result. */
export interface Requests {
  /** Checks one file, or all of all projects after reading them from disk again, and publishes the diagnostics. */
  'rowline/validate': [{ readonly uri?: string }, Validation];
  /** What can be executed. */
  'rowline/runnables': [Record<string, never>, RunnableInfo[]];
}

/** The `initializationOptions`. */
export interface Options {
  readonly isVsCode?: boolean;
}

/** The `data` of a diagnostic. */
export interface ProblemData {
  /** Whether any YAML parser would report it too. */
  readonly isYamlError?: boolean;
}

export interface Validation {
  /** How many files of a project were checked. */
  readonly files: number;
  readonly problems: readonly { readonly severity: Severity }[];
}

export interface RunnableInfo {
  readonly name: string;
  readonly kind: RunnableKind;
  readonly path: string;
  readonly projectFolder: string;
  readonly configurations: readonly string[];
  /** The parameters that have no default. */
  readonly parameters: readonly { readonly name: string; readonly type: string }[];
}
