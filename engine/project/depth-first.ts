/** The stack has room for a few hundred steps that each wait for the next. */
const MOST_WAITING = 100;

class Postponed extends Error {}

/** Results that need each other, each worked out when it is first asked for, however long their chain is. */
export class DepthFirst<K, V> {
  readonly results = new Map<K, V>();
  /** Each waits for the next. */
  readonly waiting: K[] = [];
  private base = 0;

  /** `work` may be broken off where it asks for a result, and is then done again from its start. */
  constructor(private readonly work: (key: K) => V) {}

  get(key: K): V | undefined {
    if (this.results.has(key)) return this.results.get(key);
    const depth = this.waiting.push(key);
    if (depth === 1) this.finishAll();
    else if (depth - this.base > MOST_WAITING) throw new Postponed();
    else this.finish(key);
    return this.results.get(key);
  }

  private finishAll(): void {
    for (let key = this.waiting.at(-1); key !== undefined; key = this.waiting.at(-1)) {
      this.base = this.waiting.length;
      try {
        this.finish(key);
      } catch (error) {
        if (!(error instanceof Postponed)) throw error;
      }
    }
  }

  private finish(key: K): void {
    this.results.set(key, this.work(key));
    this.waiting.pop();
  }
}
