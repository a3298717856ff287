import type { Place, Span } from './place';

export type Severity = 'error' | 'warning';

/** Every problem that validation can report. The manual's page of messages is generated from this list. */
export const DIAGNOSTICS = {
  'yaml-syntax': ['error', 'The file is not well-formed YAML. Its other problems show once this is mended.'],
  'yaml-quoting': ['error', 'YAML took part of an expression or type for its own syntax. Put it in double quotes.'],
  'too-large': ['error', 'A file, an alias or an expression is past one of the stated limits.'],
  'unknown-key': ['error', 'The key means nothing in this place.'],
  'missing-key': ['error', 'A key that is needed here is not given.'],
  'conflicting-keys': ['error', 'Two keys are given that exclude each other.'],
  'bad-value': ['error', 'The value is not one that this key takes.'],
  'duplicate-name': ['error', 'A name is used twice. Names ignore letter case.'],
  syntax: ['error', 'An expression or a script cannot be parsed.'],
  'unknown-object': ['error', 'No object of the kind that is needed here has this name.'],
  'unknown-step': ['error', 'The dataflow has no such step, or the step no such output.'],
  'unknown-column': ['error', 'No input of the step has this column, or the target lacks it.'],
  'unknown-variable': ['error', 'The variable, parameter or substitution parameter is not declared.'],
  'unknown-function': ['error', 'No function has this name.'],
  'ambiguous-column': ['error', 'Several inputs have this column. Write `Step.column`.'],
  cycle: ['error', 'Steps, containers or stage variables need each other in a circle.'],
  arguments: ['error', 'A function or an object is given too few, too many or unsuitable arguments.'],
  'type-mismatch': ['error', 'The value cannot become the type that is needed here.'],
  grouping: ['error', 'A column is neither grouped nor aggregated, or an aggregate stands where it cannot.'],
  misplaced: ['error', 'The function, statement or step cannot stand in this place.'],
  'implicit-conversion': [
    'warning',
    'Text is converted when the job runs, and a value that does not convert fails it.',
  ],
  'loses-digits': [
    'warning',
    'Storing the value here drops decimals or the time of day. Say so with `round` or `cast`.',
  ],
  'file-name': ['warning', 'The file looks like an object, but is not read because its name is not `Name.kind.yaml`.'],
  'lost-quotes': [
    'warning',
    "A value such as `2024-01-31` or `'007'` is read as a number. Text is written `\"'007'\"`.",
  ],
  'unused-configuration': ['warning', "No configuration of the project chooses this one of a datastore's."],
  'no-condition': ['warning', 'A join without `on` pairs every row with every other. If that is meant, write `cross`.'],
  'null-comparison': ['warning', 'A comparison with NULL is never true. `is null` tests for it.'],
  'row-leak': ['warning', 'No step reads an output for rows that are turned away, so they end there.'],
  'ignored-operations': [
    'warning',
    'Deletes count as rows that exist: a join reads them, or a target that empties its table first writes them.',
  ],
  'gaps-in-history': ['warning', 'The versions would miss a change, or leave times that none of them covers.'],
  'shared-keys': [
    'warning',
    'Two steps or calls number rows on from the same largest key, so they give the same keys.',
  ],
  'row-by-row': [
    'warning',
    'The call is made outside the database for every row, although it reads nothing from the row.',
  ],
  'may-not-fit': [
    'warning',
    'Text can be longer than the column that it is loaded into, and would then fail the load.',
  ],
  'may-be-null': ['warning', 'A value can be NULL, and would then fail the load because its column is required.'],
  'unused-step': ['warning', "No target gets a step's rows, so its work is lost. A `from` may name the wrong step."],
  'unused-variable': ['warning', 'A variable or a parameter is declared, and never used.'],
  'literal-password': ['warning', 'A password stands in a file, and so in version control.'],
  unordered: ['warning', 'The result depends on an order that the input does not have.'],
} as const satisfies Record<string, readonly [Severity, string]>;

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
    diagnostics.push({ file, span, code, severity: DIAGNOSTICS[code][0], message, cast });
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
