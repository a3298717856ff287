/** Lets pieces of work that claim the same name run only one after another, in the order that they came. */
export class Turns {
  private readonly last = new Map<string, Promise<unknown>>();

  /** All the names are claimed at once, so two pieces of work can never wait for each other. */
  take<T>(work: () => Promise<T>, names: readonly string[] = ['']): Promise<T> {
    const result = Promise.allSettled(names.flatMap((name) => this.last.get(name) ?? [])).then(work);
    for (const name of names) this.last.set(name, result);
    return result;
  }
}
