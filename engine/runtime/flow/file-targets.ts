import type { FileLoad } from '../../algebra/dataflow';
import { failingAt, Failure } from '../../algebra/failure';
import type { Relation } from '../../algebra/relation';
import { formatOfExtension, KNOWN_EXTENSIONS } from '../../algebra/storage';
import { FILE_CONNECTORS } from '../../connectors';
import type { FileWriter, Transcription } from '../../connectors/files/connector';
import { PendingFile, removeTemporaries, type FileChange } from '../../connectors/files/pending-file';
import type { Follower } from '../../connectors/servers/spool';
import { nameKey } from '../../syntax/names';
import { prepared } from '../prepared';
import type { Workplace } from './inputs';

export interface FileTarget {
  readonly file: PendingFile;
  readonly writer: FileWriter;
}

/** The files that one dataflow writes. None of them changes before `publish`. */
export class FileTargets {
  private readonly targets = new Map<FileLoad, FileTarget>();
  private readonly transcriptions = new Map<FileLoad, Transcription>();

  constructor(private readonly place: Workplace) {}

  get changes(): FileChange[] {
    return [...this.targets.values()].map(({ file }) => file.change);
  }

  /** Finds what can be found wrong with a target before any row is read. */
  async add(load: FileLoad, name: string): Promise<void> {
    const { bench } = this.place;
    if (/[*?]/.test(name)) throw new Failure('file_access', `${name} is a mask, but a target writes one file.`);
    const format = load.format ?? formatOfExtension(name);
    if (!format)
      throw new Failure(
        'execution',
        `'format' is missing, and the extension of ${name} is none of ${KNOWN_EXTENSIONS}.`,
      );
    const file = new PendingFile(bench.pathOf(name), name, load.mode);
    const [other] = [...this.targets].find(([, target]) => nameKey(target.file.path) === nameKey(file.path)) ?? [];
    if (other)
      throw new Failure(
        'execution',
        `${other.step} writes ${name} too. Merge the two inputs, and write the file once.`,
      );
    this.targets.set(load, {
      file,
      writer: await FILE_CONNECTORS[format.type].write(format, load.rows.columns, file, bench),
    });
  }

  of(load: FileLoad): FileTarget {
    return prepared(this.targets, load);
  }

  /** Has the first file that gets just this node's rows written while they are fetched, if it can be. */
  readonly followerOf = (node: Relation): Follower | undefined => {
    const [load, target] = [...this.targets].find(([{ rows }, { writer }]) => rows === node && writer.transcribe) ?? [];
    const transcription = target?.writer.transcribe?.();
    if (load && transcription) this.transcriptions.set(load, transcription);
    return transcription?.follow;
  };

  /** Whether the file has all of that many rows already. */
  hasTranscribed(load: FileLoad, rows: number | undefined): boolean {
    return rows !== undefined && this.transcriptions.get(load)?.rows === rows;
  }

  async finish(): Promise<void> {
    for (const [load, { writer }] of this.targets) await failingAt(load.site, () => writer.finish());
  }

  async publish(): Promise<void> {
    const { session, frame } = this.place;
    for (const [load, { file }] of this.targets)
      if (!session.withholds(`writing ${file.name}`, frame)) await failingAt(load.site, () => file.publish());
  }

  undo(): void {
    for (const { file } of [...this.targets.values()].reverse()) file.undo();
  }

  removeTemporaries(): void {
    for (const { file } of this.targets.values()) removeTemporaries(file);
  }
}
