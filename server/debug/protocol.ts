import type { PassedRows, RowStopView, Trace } from '../../engine/tools/debug/types';
import type { Activity, RunEvent } from '../../engine/workspace/run-events';

/** What a launch takes. docs/debugger.md explains each. */
export interface LaunchArguments {
  readonly program: string;
  readonly set?: Readonly<Record<string, string | number | boolean>>;
  readonly configuration?: string;
  readonly stopOnEntry?: boolean;
  readonly filters?: Readonly<Record<string, string>>;
  readonly commitFiltered?: boolean;
  readonly memory?: string;
  readonly noDebug?: boolean;
}

/** Rowline's own requests. Each is for a thread that has stopped at a row. Rows count from 0. */
export interface RowRequests {
  rowlineStop: { arguments: object; body: RowStopView };
  rowlinePassedRows: { arguments: { readonly link: string; readonly offset?: number }; body: PassedRows };
  rowlineTrace: { arguments: { readonly link?: string; readonly row?: number }; body: Trace };
}

/** The name of Rowline's own event. */
export const RUN_NEWS = 'rowlineRun';
export type RunNews = { readonly event: RunEvent } | { readonly activity: Activity };

/** The editor passes its stored secrets in this variable, as JSON pairs, since launch arguments get logged. */
export const SECRETS_VARIABLE = 'ROWLINE_DEBUG_SECRETS';
