/** Parallel branches can fail together, and so can a `try` and its `finally`. None of the errors may hide another. */
export function together(errors: readonly unknown[]): unknown {
  const all = [...new Set(errors.flatMap(errorsIn))];
  return all.length === 1 ? all[0] : new AggregateError(all);
}

export function errorsIn(error: unknown): unknown[] {
  return error instanceof AggregateError ? error.errors : [error];
}
