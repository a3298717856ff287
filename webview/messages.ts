/** All that the row counts page shows. The client sends it whole. */
export interface MonitorState {
  status: string;
  readonly dataflows: DataflowCounts[];
}

export interface DataflowCounts {
  readonly name: string;
  readonly seconds: number;
  readonly links: readonly { readonly link: string; readonly rows: number; readonly target?: string }[];
}
