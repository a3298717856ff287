/** All that the row counts page shows. The client sends it whole. */
export interface MonitorState {
  status: string;
  readonly dataflows: DataflowCounts[];
}

/** The latest time that a dataflow ran. */
export interface DataflowCounts {
  readonly name: string;
  /** How often it has run, as in a loop. */
  readonly times: number;
  readonly seconds: number;
  /** Whether it failed or was cancelled, and so changed nothing. */
  readonly isUndone: boolean;
  readonly links: readonly LinkCounts[];
}

export interface LinkCounts {
  readonly link: string;
  readonly rows?: number;
  readonly target?: string;
  readonly inserts?: number;
  readonly updates?: number;
  readonly deletes?: number;
}
