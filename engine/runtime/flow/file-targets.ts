import { readFileSync } from 'node:fs';
import type { FileLoad } from '../../algebra/dataflow';
import { failingAt, Failure } from '../../algebra/failure';
import { problemsOfFormat } from '../../algebra/format-problems';
import type { Relation } from '../../algebra/relation';
import { formatOfExtension, isDocument, KNOWN_EXTENSIONS, type Format } from '../../algebra/storage';
import { writerOf } from '../../connectors';
import type { FileWriter, Transcription } from '../../connectors/files/connector';
import { PendingFile, removeTemporaries } from '../../connectors/files/pending-file';
import type { Follower } from '../../connectors/spool';
import { nameKey } from '../../syntax/names';
import type { JournalledFile } from '../../workspace/journal-file';
import { additionOf } from '../jobs/additions';
import { prepared } from '../prepared';
import type { Workplace } from './inputs';

export interface FileTarget {
  readonly file: PendingFile;
  readonly writer: FileWriter;
}

/** The files that one dataflow writes. None of them changes before `publish`. */
export class FileTargets {
  /** Set while a recovery would have to decide whether the files stay. It needs their backups then. */
  isUnsettled = false;
  private readonly targets = new Map<FileLoad, FileTarget>();
  private readonly transcriptions = new Map<FileLoad, Transcription>();

  constructor(private readonly place: Workplace) {}

  get changes(): JournalledFile[] {
    return [...this.targets].flatMap(([{ isReply, mode }, { file }]) =>
      isReply ? [] : [{ ...file.change, ...(mode === 'append' && { addition: additionOf(file.draft) }) }],
    );
  }

  /** Finds what can be found wrong with a target before any row is read. */
  async add(load: FileLoad, name: string): Promise<void> {
    const { bench, frame, holding } = this.place;
    if (/[*?]/.test(name)) throw new Failure('file_access', `${name} is a mask, but a target writes one file.`);
    const format = (load.isReply && frame.circumstances.exchange?.replyFormat) || formatFor(load, name);
    const file = load.isReply
      ? new PendingFile(bench.scratchFile(), 'the reply', 'replace')
      : new PendingFile(bench.pathOf(name), name, load.mode);
    const [other] = [...this.targets].find(([, target]) => nameKey(target.file.path) === nameKey(file.path)) ?? [];
    if (other)
      throw new Failure(
        'execution',
        `${other.step} writes ${name} too. Merge the two inputs, and write the file once.`,
      );
    holding?.willUse(file.folder);
    this.targets.set(load, {
      file,
      writer: await writerOf(format, file, bench),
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

  async finish(rowsOf: (load: FileLoad) => number): Promise<void> {
    for (const [load, { writer }] of this.targets) await failingAt(load.site, () => writer.finish(rowsOf(load)));
  }

  async publish(requireOwn: () => void): Promise<void> {
    const { session, frame } = this.place;
    const { exchange = { reply: (text: string) => session.say('print', frame, text.trimEnd()) } } = frame.circumstances;
    for (const [load, { file }] of this.targets)
      if (load.isReply) exchange.reply(readFileSync(file.draft, 'utf8'));
      else if (!session.withholds(`writing ${file.name}`, frame))
        await failingAt(load.site, () => file.publish(requireOwn));
  }

  undo(): void {
    for (const { file } of [...this.targets.values()].reverse()) file.undo();
  }

  removeTemporaries(): void {
    if (!this.isUnsettled) for (const { file } of this.targets.values()) removeTemporaries(file);
  }
}

/** With its columns. What the file's extension decides has not been checked yet, if a variable gives that. */
function formatFor({ format: given, rows, mode }: FileLoad, name: string): Format {
  const format = given ?? formatOfExtension(name);
  if (!format)
    throw new Failure('execution', `'format' is missing, and the extension of ${name} is none of ${KNOWN_EXTENSIONS}.`);
  if (mode === 'append' && isDocument(format))
    throw new Failure('execution', `${name} is one document, so rows cannot be added to it.`);
  if (format.columns.length > 0) return format;
  const whole = { ...format, columns: rows.columns.map((column) => ({ ...column, nullable: true })) };
  const [[problem] = []] = problemsOfFormat(whole);
  if (problem) throw new Failure('execution', problem);
  return whole;
}
