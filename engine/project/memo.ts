class Cell {
  value?: unknown;
  /** Left out for an input. */
  compute?: () => unknown;
  equal?: (a: never, b: never) => boolean;
  reads = new Set<Cell>();
  changedAt = 0;
  checkedAt = 0;
  running = false;
}

/**
 * Remembers results together with what they read, and redoes one only when something that it read has changed. A result
 * that comes out `equal` to the last one counts as unchanged, so an edit's effect stops there.
 */
export class Memo {
  /** By question, and then by what it is asked of. One text of both would have to be built and hashed each time. */
  private readonly cells = new Map<string, Map<string, Cell>>();
  private readonly active: Cell[] = [];
  private revision = 1;

  set(question: string, key: string, value: unknown): void {
    const cell = this.cell(question, key);
    if (cell.value === value) return;
    cell.value = value;
    cell.changedAt = ++this.revision;
  }

  input(question: string, key: string): unknown {
    const cell = this.cell(question, key);
    this.active.at(-1)?.reads.add(cell);
    return cell.value;
  }

  get<T>(question: string, key: string, compute: () => T, equal?: (a: T, b: T) => boolean): T {
    const cell = this.cell(question, key);
    cell.compute = compute;
    cell.equal = equal;
    this.active.at(-1)?.reads.add(cell);
    this.refresh(cell);
    return cell.value as T;
  }

  /** Whether asking for this key now would go round in a circle. */
  isRunning(question: string, key: string): boolean {
    const cell = this.cells.get(question)?.get(key);
    if (cell?.running) this.active.at(-1)?.reads.add(cell);
    return cell?.running ?? false;
  }

  private cell(question: string, key: string): Cell {
    let cells = this.cells.get(question);
    if (!cells) this.cells.set(question, (cells = new Map<string, Cell>()));
    let cell = cells.get(key);
    if (!cell) cells.set(key, (cell = new Cell()));
    return cell;
  }

  private refresh(cell: Cell): void {
    if (!cell.compute || cell.checkedAt === this.revision) return;
    cell.running = true;
    try {
      const first = cell.checkedAt === 0;
      if (first || this.isOutdated(cell)) {
        const value = this.recompute(cell, cell.compute);
        if (first || !cell.equal?.(cell.value as never, value as never))
          [cell.value, cell.changedAt] = [value, this.revision];
      }
      cell.checkedAt = this.revision;
    } finally {
      cell.running = false;
    }
  }

  private isOutdated({ reads, checkedAt }: Cell): boolean {
    for (const read of reads) {
      if (read.running) return true;
      this.refresh(read);
      if (read.changedAt > checkedAt) return true;
    }
    return false;
  }

  private recompute(cell: Cell, compute: () => unknown): unknown {
    cell.reads = new Set();
    this.active.push(cell);
    try {
      return compute();
    } finally {
      this.active.pop();
    }
  }
}

export function sameJson(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
