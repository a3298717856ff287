import type { Value } from '../../algebra/scalar';
import type { JournalEntry } from '../../workspace/journal-file';

/** The path, and those that it is within, innermost first. */
function outwardFrom(path: string): string[] {
  const parts = path.split('/');
  return parts.map((_, at) => parts.slice(0, parts.length - at).join('/'));
}

/** What still counts of an earlier run: its finished steps, and what led up to them. */
export class Progress {
  readonly entries: readonly JournalEntry[];
  private readonly finished: ReadonlySet<string>;
  private readonly underWay: ReadonlySet<string>;
  private readonly decisions = new Map<string, boolean>();
  private readonly frames = new Map<string, Map<string, Value>>();

  constructor(all: readonly JournalEntry[] = []) {
    const pathsOf = (entries: readonly JournalEntry[], kind: JournalEntry['kind']): string[] =>
      entries.flatMap((entry) => (entry.kind === kind ? [entry.path] : []));
    const isWithin = (path: string, paths: ReadonlySet<string>): boolean =>
      outwardFrom(path).some((each) => paths.has(each));
    // What was done inside a unit that never ended is done again, and so counts for nothing.
    const ended = new Set(pathsOf(all, 'finished'));
    const brokenUnits = new Set(pathsOf(all, 'unit').filter((path) => !isWithin(path, ended)));
    const whole = all.filter(({ path }) => !isWithin(path, brokenUnits));
    this.finished = new Set(pathsOf(whole, 'finished'));
    // The steps around what cannot be repeated go on from there, with their decisions and their variables.
    const finalDecisions = whole.flatMap((entry) => (entry.kind === 'decided' && entry.isFinal ? [entry.path] : []));
    this.underWay = new Set([...this.finished, ...finalDecisions].flatMap(outwardFrom));
    this.entries = whole.filter(({ path }) => this.underWay.has(path) || isWithin(path, this.finished));

    for (const entry of this.entries) if (entry.kind === 'decided') this.decisions.set(entry.path, entry.holds);
    for (const { frame, name, value } of this.assignments)
      this.frames.set(frame, (this.frames.get(frame) ?? new Map<string, Value>()).set(name, value));
  }

  /** In the order that they were made. */
  get assignments(): (JournalEntry & { kind: 'set' })[] {
    return this.entries.filter((entry) => entry.kind === 'set').sort((a, b) => a.order - b.order);
  }

  hasFinished(path: string): boolean {
    return this.finished.has(path);
  }

  /** Whether something within this step is done for good. */
  isUnderWay(path: string): boolean {
    return this.underWay.has(path);
  }

  decisionAt(path: string): boolean | undefined {
    return this.decisions.get(path);
  }

  /** The last values of a job's or workflow's variables, by their names in lower case. */
  valuesOf(frame: string): ReadonlyMap<string, Value> {
    return this.frames.get(frame) ?? new Map();
  }
}
