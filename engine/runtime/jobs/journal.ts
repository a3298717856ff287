import { createHash, randomUUID } from 'node:crypto';
import type { JobStep } from '../../algebra/program';
import { removeTemporaries, takeBack } from '../../connectors/files/pending-file';
import { meaningOf, meaningOfFiles, outlineOf } from '../../project/meaning';
import type { ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import { sameName } from '../../syntax/names';
import { runningOf } from '../../workspace/history';
import {
  JOURNAL_VERSION,
  JournalFile,
  type Committing,
  type Finished,
  type JournalEntry,
} from '../../workspace/journal-file';
import { THIS_PROCESS } from '../../workspace/liveness';
import type { RunLog } from '../../workspace/run-log';
import type { Circumstances } from '../frame';
import type { Launch } from '../launch';
import type { Commitment } from './commitment';
import { Progress } from './progress';

/** Runs side by side have markers in so many lanes, so that their number does not grow. */
const LANES = 256;

export function fingerprintOf(subject: JobStep | ObjectFile, project: Project): string {
  return digest('written' in subject ? meaningOf(subject, project) : meaningOfFiles([subject.file], project));
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

/** An earlier run that is still going on must not overwrite this one's markers. */
function laneOf(folder: string, { name }: ObjectFile, run: number): string {
  return runningOf(folder, (other) => sameName(other, name)).length > 0 ? ` ${run % LANES}` : '';
}

/** The assignments of one step, which are written down when it ends. */
export interface Assignments extends Required<Pick<Circumstances, 'onAssign'>> {
  write(): void;
}

/** Writes down what a run does, after what still counts of the run that it recovers. */
export class Journal {
  readonly earlier: Progress;
  private readonly undone: readonly Committing[];
  private readonly file?: JournalFile;
  private readonly fingerprints = new Map<JobStep | ObjectFile, string>();
  /** Tells this project's markers from those of others that load the same database. */
  private readonly owner: string;
  private assignments: number;

  constructor(
    private readonly launch: Launch,
    private readonly root: ObjectFile,
    /** Left out for a run that keeps nothing. */
    private readonly log: RunLog | undefined,
    recovery?: { readonly progress: Progress; readonly undone: readonly Committing[] },
  ) {
    const { progress: earlier = new Progress(), undone = [] } = recovery ?? {};
    [this.earlier, this.undone] = [earlier, undone];
    const { folder, configuration, set = [] } = launch;
    const head = {
      kind: 'head',
      version: JOURNAL_VERSION,
      ...THIS_PROCESS,
      configuration,
      set,
    } as const;
    this.owner = `${digest(`${head.host} ${folder}`).slice(0, 12)} ${root.name}${log ? laneOf(folder, root, log.run) : ''}`;
    if (log) this.file = JournalFile.create(folder, root.name, log.run, [head, ...earlier.entries, ...undone]);
    this.assignments = earlier.assignments.at(-1)?.order ?? 0;
  }

  /** Puts back the files of an earlier run's commits. They are written down already, in case this process dies too. */
  takeBack(): void {
    for (const entry of this.undone) {
      entry.files.forEach(takeBack);
      // After the next line, nothing would know of them.
      entry.files.forEach(removeTemporaries);
      this.write({ ...entry, files: [] });
    }
    for (const entry of this.earlier.entries) if (entry.kind === 'committing') entry.files.forEach(removeTemporaries);
  }

  write(...entries: JournalEntry[]): void {
    this.file?.write(entries);
  }

  begin(path: string, object: string, step: JobStep): void {
    this.write({ kind: 'begun', path, step: { object, address: step.written.address }, outline: outlineOf(step) });
  }

  /** Without a step, it is the whole run that has finished. */
  finished(path: string, object: string, step: JobStep | undefined): Finished {
    const subject = step ?? this.root;
    const fingerprint = this.fingerprints.get(subject) ?? fingerprintOf(subject, this.launch.project);
    this.fingerprints.set(subject, fingerprint);
    return { kind: 'finished', path, step: { object, address: step?.written.address ?? '', fingerprint } };
  }

  assignmentsAt(path: string): Assignments {
    const latest = new Map<string, JournalEntry>();
    return {
      onAssign: ({ id: frame }, name, value) => {
        if (frame !== undefined)
          latest.set(`${frame} ${name}`, { kind: 'set', path, frame, name, value, order: ++this.assignments });
      },
      write: () => {
        this.write(...latest.values());
        latest.clear();
      },
    };
  }

  /** For the dataflow whose commit finishes that step. */
  commitment(object: string, finished: Finished): Commitment {
    const { path } = finished;
    const token = randomUUID();
    return {
      // The rounds of a loop share a marker, so that their number does not grow.
      marker: { step: `${this.owner}${path.replace(/#\d+/g, '#')}`, token },
      requireOwn: () => this.write(),
      announce: (figures, databases, files) => {
        const entry = { kind: 'committing', path, token, object, figures, finished, databases, files } as const;
        this.write(entry);
        // A database's commit lasts through a power cut, so its announcement has to. A file's new bytes need not.
        if (databases.length > 0) {
          this.file?.flush();
          this.log?.keepHead();
        }
        // After a failure the files are back in place, and only the markers can tell what was committed.
        return (outcome) =>
          outcome === 'committed'
            ? this.write({ kind: 'committed', path, token }, finished)
            : this.write({ ...entry, files: [] });
      },
    };
  }

  close(): void {
    this.file?.close();
  }
}
