/** The places for parallel branches. Whoever runs steps holds one, and gives it up while it waits for other branches. */
export class Slots {
  private free: number;
  private readonly waiting: (() => void)[] = [];

  /** The caller holds the first. */
  constructor(count: number) {
    this.free = count - 1;
  }

  async holding(work: () => Promise<void>): Promise<void> {
    await this.take();
    try {
      await work();
    } finally {
      this.give();
    }
  }

  async aside<T>(wait: () => Promise<T>): Promise<T> {
    this.give();
    try {
      return await wait();
    } finally {
      await this.take();
    }
  }

  private async take(): Promise<void> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  private give(): void {
    const next = this.waiting.shift();
    if (next) next();
    else this.free++;
  }
}
