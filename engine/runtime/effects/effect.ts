import { Failure } from '../../algebra/failure';
import type { Value } from '../../algebra/scalar';
import type { Frame } from '../frame';
import type { Session } from '../session';

/** How the runtime performs one built-in function. */
export interface Effect {
  /** Set where a preview must not perform it. */
  readonly changes?: boolean;
  /** Set where its change cannot be taken back: what it gives in a run that keeps nothing, and so leaves it undone. */
  readonly pretend?: (args: readonly Value[], session: Session) => Value | Promise<Value>;
  /** Set where it prints or waits: what it gives at once to a debugger that evaluates it. */
  readonly inspect?: (args: readonly Value[], session: Session) => Value | Promise<Value>;
  /** Set where it waits or hands files to others, so that the script's databases have to be closed first. */
  readonly leavesRowline?: boolean;
  perform(args: readonly Value[], frame: Frame, session: Session): Value | Promise<Value>;
}

/** An argument that the function cannot do without. Doing nothing for a NULL would hide a mistake. */
export function needed(value: Value | undefined, what: string): string {
  if (value === null || value === undefined) throw new Failure('execution', `${what} is NULL.`);
  return value;
}
