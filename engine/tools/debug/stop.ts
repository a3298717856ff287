import type { Failure } from '../../algebra/failure';
import type { RowCall } from './row-call';

/** How a stopped branch goes on. */
export type Move = 'continue' | 'over' | 'into' | 'out' | 'back' | 'reverse';

export interface Stop {
  readonly reason: 'entry' | 'step' | 'breakpoint' | 'exception' | 'pause';
  readonly breakpoints?: readonly number[];
  readonly failure?: Failure;
  /** Set where it is at a row. */
  readonly row?: RowCall;
}
