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
    if (this.place) return this;
    return new Failure(this.failureClass, place.label ? `${place.label}: ${this.message}` : this.message, place);
  }
}
