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
  private readonly cells = new Map<string, Cell>();
  private readonly active: Cell[] = [];
  private revision = 1;

  set(key: string, value: unknown): void {
    const cell = this.cell(key);
    if (cell.value === value) return;
    cell.value = value;
    cell.changedAt = ++this.revision;
  }

  input(key: string): unknown {
    const cell = this.cell(key);
    this.active.at(-1)?.reads.add(cell);
    return cell.value;
  }

  get<T>(key: string, compute: () => T, equal?: (a: T, b: T) => boolean): T {
    const cell = this.cell(key);
    cell.compute = compute;
    cell.equal = equal;
    this.active.at(-1)?.reads.add(cell);
    this.refresh(cell);
    return cell.value as T;
  }

  /** Whether asking for this key now would go round in a circle. */
  isRunning(key: string): boolean {
    const cell = this.cells.get(key);
    if (cell?.running) this.active.at(-1)?.reads.add(cell);
    return cell?.running ?? false;
  }

  private cell(key: string): Cell {
    let cell = this.cells.get(key);
    if (!cell) this.cells.set(key, (cell = new Cell()));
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
