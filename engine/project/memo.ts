interface Cell {
  value?: unknown;
  /** Left out for an input. */
  compute?: () => unknown;
  equal?: (a: never, b: never) => boolean;
  reads: Set<Cell>;
  changedAt: number;
  checkedAt: number;
  running?: boolean;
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
    const cell = Object.assign(this.cell(key), { compute, equal });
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
    if (!cell) this.cells.set(key, (cell = { reads: new Set(), changedAt: 0, checkedAt: 0 }));
    return cell;
  }

  private refresh(cell: Cell): void {
    if (!cell.compute || cell.checkedAt === this.revision) return;
    cell.running = true;
    try {
      const first = cell.checkedAt === 0;
      if (first || [...cell.reads].some((read) => this.changedSince(read, cell.checkedAt))) {
        const value = this.recompute(cell, cell.compute);
        if (first || !cell.equal?.(cell.value as never, value as never))
          Object.assign(cell, { value, changedAt: this.revision });
      }
      cell.checkedAt = this.revision;
    } finally {
      cell.running = false;
    }
  }

  private changedSince(cell: Cell, revision: number): boolean {
    if (cell.running) return true;
    this.refresh(cell);
    return cell.changedAt > revision;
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
