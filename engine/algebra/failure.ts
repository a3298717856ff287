import type { Place } from '../syntax/place';

/** What kind of thing went wrong. */
export type FailureClass = 'execution' | 'database' | 'connection' | 'file_format' | 'file_access' | 'cancelled';

/** An error that the user can act on. It is shown as a message with its place, never as a stack trace. */
export class Failure extends Error {
  constructor(
    readonly failureClass: FailureClass,
    message: string,
    readonly place?: Place,
  ) {
    super(message);
  }

  /** The same failure at this place, unless it knows a closer one. */
  at(place: Place & { readonly label?: string }): Failure {
    if (this.place ?? this.failureClass === 'cancelled') return this;
    return new Failure(this.failureClass, place.label ? `${place.label}: ${this.message}` : this.message, place);
  }
}

/** The failure that an error stands for. The system's refusals are failures too. Anything else is a fault of ours. */
export function failureOf(error: unknown): Failure | undefined {
  if (error instanceof Failure) return error;
  if (!(error instanceof Error) || !('syscall' in error)) return undefined;
  const advice =
    'code' in error && (error.code === 'EBUSY' || error.code === 'EPERM') ? ' Is it open in another program?' : '';
  return new Failure(
    'file_access',
    `${error.message.replace(/^E\w+: (.)/, (_, first: string) => first.toUpperCase())}.${advice}`,
  );
}

/** Does the work, and gives its failure this place unless it has a closer one. */
export async function failingAt<T>(place: Place & { readonly label?: string }, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw failureOf(error)?.at(place) ?? error;
  }
}
