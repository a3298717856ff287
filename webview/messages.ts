import type { Alteration } from '../engine/analysis/diff/types';
import type { Lineage } from '../engine/analysis/lineage/types';
import type { Stretch } from '../engine/designer/column-path';
import type { Diagram, Problem, Stored } from '../engine/designer/diagram';
import type { Gesture, Slot } from '../engine/designer/gestures/gesture';
import type { Addition, PaletteItem } from '../engine/designer/palette';
import type { Properties } from '../engine/designer/properties';
import type { Path } from '../engine/designer/rewrite/paths';
import type { Trial, Typing } from '../engine/designer/trial';
import type { Position, Span } from '../engine/syntax/place';
import type { PassedRows, Traces } from '../engine/tools/debug/types';
import type { Answers, Proposal } from '../engine/tools/import-file/types';
import type { Figure, OtherKeys, Outcome, Profile, Study } from '../engine/tools/profile/types';
import type { Choice, Page, Setting } from '../engine/tools/view-data/types';
import type { LinkCount, StepState } from '../engine/workspace/run-events';
import type { Refused } from '../server/language/protocol';

/** A page has a state, which the client sends in parts, and calls that it makes of the client. */
export type ToPage<State> =
  | { readonly state: Partial<State>; readonly isWhole?: boolean }
  | { readonly id: number; readonly result?: unknown; readonly error?: string };

export type FromPage = 'ready' | { readonly id: number; readonly call: string; readonly args: readonly unknown[] };

export interface DesignerState {
  /** Null where the file is in no project. */
  readonly diagram: Diagram | null;
  /** That of the text that it is drawn from. */
  readonly version: number;
  readonly palette: readonly PaletteItem[];
  readonly files: readonly PaletteItem[];
  /** The objects that were drilled through. */
  readonly trail: readonly string[];
  /** Where the cursor has last been put in the text. */
  readonly cursor: { readonly offset: number } | null;
  readonly run: RunOverlay | null;
  readonly marks: DebugMarks;
  readonly comparison: Comparison | null;
}

/** How the file differs from a git revision. */
export interface Comparison {
  readonly revision: string;
  readonly alterations: readonly Alteration[];
}

/** What has been set for debugging, by the ids of nodes and links. */
export interface DebugMarks {
  readonly breakpoints: Readonly<Record<string, { readonly isEnabled: boolean; readonly terms?: string }>>;
  readonly filters: Readonly<Record<string, string>>;
}

/** The latest run of the diagram's object in this window. */
export interface RunOverlay {
  readonly run: number;
  /** Set for a filtered run that keeps nothing. Its number is free for the next. */
  readonly isDiscarded?: boolean;
  readonly state: StepState;
  readonly configuration?: string;
  /** Whether the file, or one that it uses, has been edited since. */
  readonly isStale: boolean;
  readonly links: readonly (Omit<LinkCount, 'rows'> & { readonly rows?: number })[];
  /** By their addresses. */
  readonly steps: Readonly<Record<string, StepState>>;
  /** The link at which the debugger has stopped. The counts are then those so far. */
  readonly stoppedAt?: string;
  /** Its offset is set where it is in this file. */
  readonly error?: { readonly message: string; readonly offset?: number };
}

export interface Done {
  readonly refusal?: string;
  /** The ids of nodes. */
  readonly select?: readonly string[];
}

export interface DesignerCalls {
  perform(gesture: Gesture, version: number): Promise<Done>;
  /** What the text that is being typed would do. A click outside the page may come before the box is left. */
  hold(gesture: Gesture | null, version: number): void;
  copy(steps: readonly Path[]): Promise<Done>;
  paste(at: Slot | null, version: number): Promise<Done>;
  /** What a file that is dragged in from VS Code stands for. */
  additionOf(uri: string): Promise<Addition | null>;
  properties(path: Path, problems: readonly Problem[]): Promise<Properties | null>;
  trial(typing: Typing): Promise<Trial | null>;
  columnPath(link: string, column: string): Promise<Stretch[] | null>;
  /** Moves the cursor of the text beside it. With `opens`, it opens that and goes there. */
  reveal(span: Span, opens: boolean): Promise<void>;
  /** `step` is the one that holds a container. */
  drillIn(file: string, step: string): Promise<void>;
  goBack(depth: number): Promise<void>;
  /** Without a subject, that of the file itself. */
  viewData(subject: { readonly link: string } | Stored | null, isBeside: boolean): Promise<Done>;
  execute(): void;
  generate(): void;
  debug(): void;
  /** These three take the id of a node or a link. */
  toggleBreakpoint(id: string): void;
  editCondition(id: string): Promise<void>;
  editFilter(id: string): Promise<Done>;
  storeSecret(name: string): Promise<void>;
  saveSvg(text: string): Promise<void>;
  endComparison(): void;
}

export interface DataState {
  readonly panes: readonly PaneState[];
}

export interface PaneState {
  readonly id: number;
  readonly title: string;
  /** Only the rows of a link can be traced. */
  readonly isLink: boolean;
  readonly configuration?: string;
  readonly choice: Choice;
  /** Set while it works: how far it is, or -1. */
  readonly progress?: number;
  readonly page?: Page;
  readonly profile?: Profile;
  /** The answer to the latest question about several columns. */
  readonly outcome?: Outcome;
  readonly settings: readonly (Setting & { readonly text?: string })[];
  readonly areMissing: boolean;
  readonly warnings: readonly string[];
  /** Whether a file that the rows depend on has been edited since they were read. */
  readonly isStale?: boolean;
  readonly error?: { readonly message: string; readonly position?: Position; readonly hasBadRows?: boolean };
}

export interface DataCalls {
  page(pane: number, choice: Choice, offset: number, isCounted: boolean): void;
  profile(pane: number): void;
  study(pane: number, kind: Study['kind'], columns: readonly string[]): Promise<void>;
  /** Shows beside it the other side's rows whose keys this side lacks. */
  showOthers(pane: number, figure: Figure & { readonly other: OtherKeys }): Promise<void>;
  proposeRules(pane: number): Promise<void>;
  draftCleansing(pane: number, column: string): Promise<void>;
  exportRows(pane: number): Promise<void>;
  createTest(pane: number): Promise<void>;
  /** `row` counts within the page. */
  trace(pane: number, row: number): Promise<void>;
  set(pane: number, texts: Readonly<Record<string, string>>): Promise<void>;
  refresh(pane: number): void;
  cancel(pane: number): void;
  close(pane: number): void;
  showError(pane: number): Promise<void>;
  /** Shows a file's good rows and its bad ones side by side. */
  split(pane: number): Promise<void>;
  /** Asks for something to show in a second pane. */
  addPane(): Promise<void>;
  copy(text: string): Promise<void>;
}

export interface RowsState {
  /** Null unless the debugger has stopped at a row. */
  readonly stop: { readonly before: readonly PassedRows[]; readonly after: PassedRows } | null;
  readonly tracing: ({ readonly isBusy?: boolean; readonly error?: string } & Partial<Traces>) | null;
}

export interface RowsCalls {
  page(link: string, offset: number): Promise<void>;
  /** `row` counts within the link, from 0. */
  trace(link: string, row: number): Promise<void>;
  closeTrace(): void;
  goTo(position: Position): Promise<void>;
  copy(text: string): Promise<void>;
}

export interface ImportState {
  readonly file: string;
  readonly name: string;
  readonly answers: Answers;
  readonly isBusy: boolean;
  readonly proposal: Proposal | null;
  readonly page: Page | null;
  readonly warnings: readonly string[];
  readonly error: string | null;
}

export interface ImportCalls {
  answer(answers: Answers): void;
  create(name: string): Promise<Done>;
  cancel(): void;
  copy(text: string): Promise<void>;
}

export type RunTab = 'trace' | 'monitor' | 'errors';

export interface RunState {
  readonly status: string;
  readonly tab: { readonly name: RunTab };
  readonly dataflows: readonly DataflowCounts[];
  readonly trace: readonly LogLine[];
  readonly errors: readonly LogLine[];
  /** How many of the earliest lines of the trace are left out. */
  readonly omitted: number;
}

export interface LogLine {
  readonly time: string;
  readonly kind: string;
  readonly object: string;
  readonly text: string;
  readonly position?: Position;
}

/** The latest time that a dataflow ran. */
export interface DataflowCounts {
  readonly name: string;
  /** How often it has run, as in a loop. */
  readonly times: number;
  readonly seconds: number;
  /** Whether it failed or was cancelled, and so changed nothing. */
  readonly isUndone: boolean;
  readonly links: RunOverlay['links'];
}

export interface RunCalls {
  goTo(position: Position): Promise<void>;
}

export interface LineageState {
  readonly name: string;
  readonly isImpact: boolean;
  readonly withConditions: boolean;
  readonly lineage: Lineage | Refused | null;
}

export interface LineageCalls {
  show(request: Partial<Omit<LineageState, 'lineage'>>): Promise<void>;
  choose(): Promise<void>;
  goTo(position: Position): Promise<void>;
  save(): Promise<void>;
}
