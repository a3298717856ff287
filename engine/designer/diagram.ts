import type { Kind } from '../project/object-files';
import type { Severity } from '../syntax/diagnostics';
import type { Span } from '../syntax/place';
import type { Path } from './rewrite/paths';

/** What a file is drawn as. It has no positions: the page computes those. */
export type Diagram = FlowDiagram | JobDiagram | FormDiagram;

interface Drawn {
  readonly name: string;
  readonly of: Kind | 'project';
  /** Those that belong to no node. */
  readonly problems: readonly Problem[];
  /** False where it shows what could be saved of broken YAML. */
  readonly isWellFormed: boolean;
}

/** A dataflow, a container, or a vault's model. */
export interface FlowDiagram extends Drawn {
  readonly kind: 'flow';
  readonly nodes: readonly FlowNode[];
  readonly links: readonly FlowLink[];
}

/** A job or a workflow. */
export interface JobDiagram extends Drawn {
  readonly kind: 'job';
  readonly lane: Lane;
}

/** An object that has properties only. */
export interface FormDiagram extends Drawn {
  readonly kind: 'form';
}

export interface Problem {
  readonly severity: Severity;
  readonly message: string;
  readonly span: Span;
}

export interface DiagramNode {
  readonly id: string;
  readonly path: Path;
  readonly name: string;
  readonly type: string;
  /** The name of a codicon. */
  readonly icon: string;
  readonly detail: string;
  readonly description?: string;
  readonly head: Span;
  readonly span: Span;
  readonly problems: readonly Problem[];
  /** The file that a double click leads into. */
  readonly opens?: string;
}

export interface FlowNode extends DiagramNode {
  readonly inputs: readonly InputPort[];
  readonly outputs: readonly OutputPort[];
  /** What a target has loaded so far. */
  readonly stored?: Stored;
  /** Set where it runs on a database server. Each server of the diagram has another shade, from 0. */
  readonly server?: { readonly name: string; readonly shade: number };
  /** Why it runs in DuckDB although its input is on a server, as a clause. */
  readonly staysBehind?: string;
}

export type Stored = { readonly table: string } | { readonly file: string; readonly format?: string };

export interface InputPort {
  readonly id: string;
  /** Where its link is written, or would be. */
  readonly path: Path;
  /** Such as `reference` or `left join`. The plain `from` has none. */
  readonly role: string;
  /** Whether no link enters it. */
  readonly isOpen: boolean;
}

export interface OutputPort {
  readonly id: string;
  /** `Step` or `Step.output`. */
  readonly link: string;
  /** Left out for the main output. */
  readonly name?: string;
  /** Left out where its columns are not known. */
  readonly width?: number;
  /** Where the step names it. */
  readonly head?: Span;
}

/** It has the id of the port that it enters. */
export interface FlowLink extends InputPort {
  readonly from: string;
  readonly output: OutputPort;
  readonly to: string;
  /** Where its reader names it. */
  readonly span: Span;
}

export interface JobNode extends DiagramNode {
  /** Its name in a run. */
  readonly address: string;
  readonly bypass?: string;
  readonly lanes: readonly Lane[];
}

/** A list of steps. */
export interface Lane {
  readonly key: string;
  readonly label: string;
  readonly path: Path;
  readonly steps: readonly JobNode[];
}
