import type { WorkspaceEdit } from 'vscode-languageserver';
import type { RunnableKind } from '../../engine/algebra/program';
import type { Alteration } from '../../engine/analysis/diff/types';
import type { LineageRequest } from '../../engine/analysis/lineage';
import type { Lineage } from '../../engine/analysis/lineage/types';
import type { Stretch } from '../../engine/designer/column-path';
import type { Diagram, Problem } from '../../engine/designer/diagram';
import type { Gesture } from '../../engine/designer/gestures/gesture';
import type { PaletteItem } from '../../engine/designer/palette';
import type { Properties } from '../../engine/designer/properties';
import type { Path } from '../../engine/designer/rewrite/paths';
import type { Trial, Typing } from '../../engine/designer/trial';
import type { Kind } from '../../engine/project/object-files';
import type { Severity } from '../../engine/syntax/diagnostics';

/** Is sent, without parameters, once the files have been checked after a change. */
export const CHANGED = 'rowline/changed';

/** A request about one file. It gives null if that is in no project. */
type About<P, R> = [{ readonly uri: string } & P, R | null];

export interface Refused {
  readonly refusal: string;
}

/** What Rowline adds to LSP: each request's parameters and result. */
export interface Requests {
  /** Checks one file, or all of all projects after reading them from disk again, and publishes the diagnostics. */
  'rowline/validate': [{ readonly uri?: string }, Validation];
  /** What can be executed. */
  'rowline/runnables': [Record<string, never>, RunnableInfo[]];
  'rowline/projects': [Record<string, never>, ProjectInfo[]];
  'rowline/usages': About<object, number>;
  'rowline/stamps': About<object, Stamps>;
  /** Where a new object of the project would go. */
  'rowline/newFile': About<{ readonly kind: Kind; readonly name: string }, { readonly path: string } | Refused>;
  'rowline/diagram': About<{ readonly configuration?: string }, Drawing>;
  /** How the file differs from an earlier text of it. */
  'rowline/alterations': About<{ readonly earlier: string }, Alteration[]>;
  /** The columns that have a lineage: of tables and files, and of the file's own steps. */
  'rowline/columns': About<object, string[]>;
  'rowline/lineage': About<LineageRequest, Lineage | Refused>;
  'rowline/properties': About<{ readonly path: Path; readonly problems: readonly Problem[] }, Properties>;
  'rowline/trial': About<{ readonly typing: Typing }, Trial>;
  'rowline/columnPath': About<{ readonly link: string; readonly column: string }, Stretch[]>;
  'rowline/copy': About<{ readonly steps: readonly Path[] }, { readonly text: string } | Refused>;
  'rowline/gesture': About<{ readonly gesture: Gesture }, Performed | Refused>;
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
  /** A job's variables, or the parameters that a caller gives. `fallback` is the default as it is written. */
  readonly variables: readonly {
    readonly name: string;
    readonly type: string;
    readonly isRequired: boolean;
    readonly fallback?: string;
  }[];
}

/** A service's dataflow, and what to give it if its source has no sample message. */
export interface ServiceTrial {
  readonly dataflow: string;
  readonly sample?: { readonly step: string; readonly file: string; readonly text: string };
}

export interface ProjectInfo {
  readonly folder: string;
  readonly configurations: readonly string[];
  readonly secrets: readonly string[];
  /** A template table has the file of a dataflow that recreates it. */
  readonly objects: readonly { readonly name: string; readonly kind: Kind | 'template table'; readonly file: string }[];
  /** The files and masks that steps read or write with a format. `pattern` is a regular expression for their paths. */
  readonly formatted: readonly { readonly file: string; readonly pattern: string; readonly format: string }[];
}

/** A hash of the text of a file, and of each that it uses, by their names in the project. */
export type Stamps = Readonly<Record<string, string>>;

export interface Drawing {
  readonly diagram: Diagram;
  readonly palette: readonly PaletteItem[];
}

export interface Performed {
  readonly edit: WorkspaceEdit;
  /** The ids of nodes. */
  readonly select?: readonly string[];
  readonly notices: readonly string[];
}
