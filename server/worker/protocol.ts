import type { LineageRequest } from '../../engine/analysis/lineage';
import type { FailureClass } from '../../engine/algebra/failure';
import type { Value } from '../../engine/algebra/scalar';
import type { Position } from '../../engine/syntax/place';
import type { Traces } from '../../engine/tools/debug/types';
import type { Answers, Proposal } from '../../engine/tools/import-file/types';
import type { Outcome, Profile, Study } from '../../engine/tools/profile/types';
import type { Advice, Drill, FailedRows, TrialResult, TypedIn } from '../../engine/tools/quality/types';
import type { DatabaseTable, FileChanges, Reconciliation } from '../../engine/tools/tables/types';
import type { ImportResult } from '../../engine/tools/datastage';
import type { Generation, OnEdited } from '../../engine/tools/vault/generate';
import type { Choice, ExportStyle, Page, Setting, Subject } from '../../engine/tools/view-data/types';
import type { Problem } from '../../engine/workspace/problems';
import type { Activity, RunEvent } from '../../engine/workspace/run-events';
import type { TestResult } from '../../engine/tools/unit-tests/types';

type Pairs = readonly (readonly [name: string, text: string])[];

interface AnyRequest {
  readonly folder: string;
  readonly configuration?: string;
  readonly set?: Pairs;
  readonly secrets?: Pairs;
  /** The texts of the files that are not saved. */
  readonly texts?: Pairs;
}

export interface RunRequest extends AnyRequest {
  readonly kind: 'run';
  readonly name: string;
  readonly recover?: boolean;
}

/** The worker then answers questions until it is cancelled. */
export interface ViewRequest extends AnyRequest {
  readonly kind: 'view';
  readonly subject: Subject;
}

export interface ImportRequest extends AnyRequest {
  readonly kind: 'import';
  readonly file: string;
  readonly answers: Answers;
}

/** It needs no project, and makes one in the folder. */
export interface DataStageRequest extends AnyRequest {
  readonly kind: 'dsx';
  readonly paths: readonly string[];
  readonly mayReplace: boolean;
}

/** The first `cancel` stops it in good order, and a second cancels what it has in hand. */
export interface ServerRequest extends AnyRequest {
  readonly kind: 'server';
  readonly port: number;
}

export interface TestsRequest extends AnyRequest {
  readonly kind: 'tests';
  readonly files: readonly string[];
}

/** What can be asked about the object in a file, by looking into its datastores. */
export interface Inquiries {
  readonly tables: { readonly answer: readonly DatabaseTable[] };
  readonly import: { readonly tables: readonly string[]; readonly answer: FileChanges };
  readonly generation: { readonly onEdited: OnEdited; readonly answer: Generation };
  readonly drift: { readonly answer: Reconciliation };
  readonly columns: { readonly step: string; readonly answer: FileChanges };
  readonly sql: { readonly answer: string };
  /** The text of a new test. */
  readonly test: { readonly link: string; readonly rows?: Page['rows']; readonly set: Pairs; readonly answer: string };
  /** It is written to the path. */
  readonly lineage: { readonly request: LineageRequest; readonly path: string; readonly answer: true };
  readonly parameters: { readonly answer: readonly Setting[] };
  readonly trial: { readonly values: TypedIn; readonly answer: TrialResult };
  /** A sentence on each binding of a rule. */
  readonly bindings: { readonly answer: readonly string[] };
  readonly score: { readonly answer: true };
  readonly failed: { readonly drill: Drill; readonly answer: FailedRows };
  /** They are written to the path, and counted. */
  readonly 'failed file': { readonly drill: Drill; readonly path: string; readonly answer: number };
  readonly 'to workbook': { readonly path: string; readonly answer: true };
  readonly 'from workbook': { readonly path: string; readonly answer: FileChanges };
}

export type Inquiry = {
  [K in keyof Inquiries]: { readonly about: K; readonly file: string } & Omit<Inquiries[K], 'answer'>;
}[keyof Inquiries];

export interface InquiryRequest extends AnyRequest {
  readonly kind: 'inquiry';
  readonly inquiry: Inquiry;
}

/** A worker serves one. */
export type Request =
  RunRequest | ViewRequest | ImportRequest | InquiryRequest | ServerRequest | TestsRequest | DataStageRequest;

export type Question = { readonly choice: Choice } & Matter;

export type Matter =
  | { readonly kind: 'page'; readonly offset: number; readonly isCounted?: boolean }
  | { readonly kind: 'profile' | 'advice' }
  | { readonly kind: 'study'; readonly study: Study }
  | { readonly kind: 'columns'; readonly of: Subject }
  | { readonly kind: 'draft'; readonly column: string }
  | { readonly kind: 'trace'; readonly values: readonly Value[] }
  | { readonly kind: 'export'; readonly path: string; readonly style: ExportStyle };

/** Cancelling is a message, because Windows has no signal that a process could clean up after. */
export type ToWorker = Request | Question | { readonly kind: 'cancel' };

export interface Refusal {
  readonly kind: 'refusal';
  readonly message: string;
  readonly position?: Position;
  readonly failureClass?: FailureClass;
}

/** Each question gets one, in their order. */
export type Answer =
  | { readonly kind: 'page'; readonly page: Page }
  | { readonly kind: 'profile'; readonly profile: Profile }
  | { readonly kind: 'advice'; readonly advice: readonly Advice[] }
  | { readonly kind: 'outcome'; readonly outcome: Outcome }
  | { readonly kind: 'columns'; readonly names: readonly string[] }
  | { readonly kind: 'draft'; readonly text: string }
  | ({ readonly kind: 'traces' } & Traces)
  | { readonly kind: 'exported'; readonly rows: number }
  | Refusal;

export type FromWorker =
  | { readonly kind: 'event'; readonly event: RunEvent }
  | { readonly kind: 'activity'; readonly activity: Activity }
  | { readonly kind: 'progress'; readonly fraction: number }
  | { readonly kind: 'problems'; readonly problems: readonly Problem[] }
  | { readonly kind: 'warning'; readonly message: string }
  | { readonly kind: 'tested'; readonly result: TestResult }
  | ImportResult
  | { readonly kind: 'listening'; readonly address: string }
  | { readonly kind: 'line'; readonly text: string }
  | { readonly kind: 'settings'; readonly settings: readonly Setting[]; readonly areMissing: boolean }
  | { readonly kind: 'proposal'; readonly proposal: Proposal; readonly text: string }
  | { readonly kind: 'reply'; readonly answer: Inquiries[keyof Inquiries]['answer'] }
  | Answer;
