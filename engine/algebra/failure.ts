import type { Place } from '../syntax/place';

/** The classes of errors that a `catch` can name, with the number that `error_number()` gives. */
export const ERROR_NUMBERS = {
  execution: 1001,
  database: 1002,
  connection: 1003,
  file_format: 1004,
  file_access: 1005,
  audit: 1020,
  raised: 1021,
} as const;

export type ErrorClass = keyof typeof ERROR_NUMBERS;
export const ERROR_CLASSES = Object.keys(ERROR_NUMBERS) as ErrorClass[];

/**
 * Nothing catches the last three. A `catch` inside a runaway loop would keep it running, and one that tries again
 * where a commit is `unsettled` could load its rows twice.
 */
export type FailureClass = ErrorClass | 'limit' | 'unsettled' | 'cancelled';

/** An error that the user can act on. It is shown as a message with its place, never as a stack trace. */
export class Failure extends Error {
  constructor(
    readonly failureClass: FailureClass,
    message: string,
    readonly place?: Place,
    /** The message without the step and column that stand before it. */
    readonly reason: string = message,
  ) {
    super(message);
  }

  /** The same failure at this place, unless it knows a closer one. */
  at(place: Place & { readonly label?: string }): Failure {
    if (this.place ?? this.failureClass === 'cancelled') return this;
    const message = place.label ? `${place.label}: ${this.message}` : this.message;
    return new Failure(this.failureClass, message, place, this.reason);
  }

  /** The same failure, which names this site even if it has a closer place, as one inside a function has. */
  within(site: Place & { readonly label: string }): Failure {
    if (this.failureClass === 'cancelled' || this.message.startsWith(site.label)) return this;
    return new Failure(this.failureClass, `${site.label}: ${this.message}`, this.place ?? site, this.reason);
  }

  /** Whether a `catch` of these classes takes it. One that names none takes all. */
  isCaughtBy(classes: readonly ErrorClass[] = []): boolean {
    return (classes.length > 0 ? classes : ERROR_CLASSES).some((each) => each === this.failureClass);
  }
}

const ADVICE: Readonly<Record<string, string>> = {
  EBUSY: 'Is it open in another program?',
  EPERM: 'Is it read-only, or open in another program?',
  EACCES: 'Check its permissions.',
  EROFS: 'Choose a folder that can be written.',
  ENOSPC: 'Make room on that disk.',
  EDQUOT: 'Make room on that disk.',
};

/** The failure that an error stands for. The system's refusals are failures too. Anything else is a fault of ours. */
export function failureOf(error: unknown): Failure | undefined {
  if (error instanceof Failure) return error;
  if (!(error instanceof Error) || !('syscall' in error)) return undefined;
  const advice = ADVICE[(error as NodeJS.ErrnoException).code ?? ''];
  return new Failure(
    'file_access',
    `${error.message.replace(/, \w+$/, '').replace(/^E\w+: (.)/, (_, first: string) => first.toUpperCase())}.${advice ? ` ${advice}` : ''}`,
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
