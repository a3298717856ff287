/**
 * The places for parallel branches. Whoever runs steps holds one, and gives it up while it waits for other branches.
 * The deepest goes first. Otherwise a workflow that runs itself in two branches would fill the memory before it got to the
 * limit of depth.
 */
export class Slots {
  private free: number;
  private readonly waiting: { readonly depth: number; start(): void }[] = [];

  /** The caller holds the first. */
  constructor(count: number) {
    this.free = count - 1;
  }

  async holding(depth: number, work: () => Promise<void>): Promise<void> {
    await this.take(depth);
    try {
      await work();
    } finally {
      this.give();
    }
  }

  async aside<T>(depth: number, others: Promise<T>): Promise<T> {
    this.give();
    try {
      return await others;
    } finally {
      await this.take(depth);
    }
  }

  private async take(depth: number): Promise<void> {
    if (this.free > 0) return void this.free--;
    const place = this.waiting.findLastIndex((other) => other.depth >= depth) + 1;
    await new Promise<void>((start) => this.waiting.splice(place, 0, { depth, start }));
  }

  private give(): void {
    const next = this.waiting.shift();
    if (next) next.start();
    else this.free++;
  }
}
