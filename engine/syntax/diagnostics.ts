import type { Place, Span } from './place';

export type Severity = 'error' | 'warning';

/** Every problem that validation can report. `scripts/explanations.ts` has the manual's words on each. */
export const DIAGNOSTICS = {
  'yaml-syntax': 'error',
  'yaml-quoting': 'error',
  'too-large': 'error',
  'unknown-key': 'error',
  'missing-key': 'error',
  'conflicting-keys': 'error',
  'bad-value': 'error',
  'duplicate-name': 'error',
  syntax: 'error',
  'unknown-object': 'error',
  'unknown-step': 'error',
  'unknown-column': 'error',
  'unknown-variable': 'error',
  'unknown-function': 'error',
  'ambiguous-column': 'error',
  cycle: 'error',
  arguments: 'error',
  'type-mismatch': 'error',
  grouping: 'error',
  misplaced: 'error',
  untranslated: 'error',
  'implicit-conversion': 'warning',
  'loses-digits': 'warning',
  'file-name': 'warning',
  'lost-quotes': 'warning',
  'unused-configuration': 'warning',
  'no-condition': 'warning',
  'null-comparison': 'warning',
  'row-leak': 'warning',
  'ignored-operations': 'warning',
  'gaps-in-history': 'warning',
  'shared-keys': 'warning',
  'row-by-row': 'warning',
  'may-not-fit': 'warning',
  'may-be-null': 'warning',
  'unused-step': 'warning',
  'unused-variable': 'warning',
  'ignores-case': 'warning',
  'literal-password': 'warning',
  unordered: 'warning',
  naming: 'warning',
  'hard-coded-host': 'warning',
  'absolute-path': 'warning',
} as const satisfies Record<string, Severity>;

export type Code = keyof typeof DIAGNOSTICS;

export interface Diagnostic extends Place {
  readonly code: Code;
  readonly severity: Severity;
  readonly message: string;
  readonly cast?: Cast;
}

/** The cast that would say what is meant. With a `column`, the problem's place is the link that has that column. */
export interface Cast {
  readonly type: string;
  readonly column?: string;
}

export type Report = (code: Code, span: Span, message: string, cast?: Cast) => void;

export function reportInto(diagnostics: Diagnostic[], file: string): Report {
  return (code, span, message, cast) => {
    diagnostics.push({ file, span, code, severity: DIAGNOSTICS[code], message, cast });
  };
}

/** For the problems of a column that a link has, and no expression names. */
export function aboutColumn(column: string, report: Report): Report {
  return (code, span, message, cast) => report(code, span, message, cast && { ...cast, column });
}

export const ignoreReports: Report = () => undefined;

export function isError(diagnostic: Pick<Diagnostic, 'severity'>): boolean {
  return diagnostic.severity === 'error';
}
