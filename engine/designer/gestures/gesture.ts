import type { Change } from '../../editor/changes';
import type { Addition } from '../palette';
import type { Path } from '../rewrite/paths';

/** One thing that a user does in the diagram. It becomes one edit of the text, and so one step of undo. */
export type Gesture = StepGesture | LinkGesture | FormGesture | MappingGesture;

export type StepGesture =
  | { readonly kind: 'add'; readonly addition: Addition; readonly at?: Slot }
  | { readonly kind: 'paste'; readonly text: string; readonly at?: Slot }
  | { readonly kind: 'move'; readonly step: Path; readonly to: Slot }
  /** `links` are the paths of the inputs that they enter. */
  | { readonly kind: 'delete'; readonly steps: readonly Path[]; readonly links?: readonly Path[] };

export type Slot =
  /** In a dataflow: in the middle of the link that enters this input. */
  | { readonly kind: 'on'; readonly input: Path }
  /** In a dataflow: as one more reader of this output. */
  | { readonly kind: 'reading'; readonly link: string }
  /** In a job. */
  | { readonly kind: 'before' | 'after'; readonly step: Path }
  /** In a job: at the end of this list. */
  | { readonly kind: 'into'; readonly list: Path };

/** Has a step read a link. Without an `input`, the step's first open one takes it. A link that is moved `leaves` one. */
export interface LinkGesture {
  readonly kind: 'connect';
  readonly link: string;
  readonly step: Path;
  readonly input?: Path;
  readonly leaves?: Path;
}

export type FormGesture =
  /** An empty text takes a key or an item away. */
  | { readonly kind: 'set'; readonly path: Path; readonly value: string }
  /** Adds an item to a list, or with a `name` an entry to a mapping. */
  | { readonly kind: 'append'; readonly path: Path; readonly name?: string }
  | { readonly kind: 'remove'; readonly path: Path }
  /** Renames a step, a column or a variable wherever it is used. Any other key just becomes another. */
  | { readonly kind: 'rename'; readonly path: Path; readonly name: string }
  /** The quick fix of this title, for the problem that starts at the offset. */
  | { readonly kind: 'fix'; readonly offset: number; readonly title: string };

/** `path` is that of a query, or of a transformer's output. */
export type MappingGesture = { readonly path: Path } & (
  | { readonly kind: 'map'; readonly columns: readonly (readonly [name: string, expression: string])[] }
  | { readonly kind: 'unmap'; readonly columns: readonly string[] }
  | { readonly kind: 'rename column'; readonly column: string; readonly name: string }
  | { readonly kind: 'map by name' }
);

export interface Outcome {
  readonly change: Change;
  /** The steps that it has made, moved or renamed. */
  readonly result?: readonly Path[] | void;
}
