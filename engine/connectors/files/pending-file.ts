import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../../algebra/failure';
import { temporaryPath } from '../../workspace/temporaries';

/** A file that was not there before has no backup. `added` is a file with the bytes to add, from when that begins. */
export type FileChange = { readonly path: string; readonly temporaries: readonly string[] } & (
  { readonly keptBytes: number; readonly addedBytes: number; readonly added?: string } | { readonly backup?: string }
);

/** A target file that is written under another name, and takes its place only once the whole dataflow has succeeded. */
export class PendingFile {
  readonly path: string;
  /** Where the new bytes go. */
  readonly draft: string;
  /** The size of the file that is to be added to. It is 0 where there is none, or where it is replaced. */
  readonly keptBytes: number;
  /** Set by a writer whose draft is the rest of the file, not the whole. */
  isAddition = false;
  /** Where its temporary files go. */
  readonly folder: string;
  private readonly drafts: string[] = [];
  private readonly undoSteps: (() => void)[] = [];
  private readonly backup: string;

  constructor(
    path: string,
    readonly name: string,
    mode: 'replace' | 'append',
  ) {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile())
      throw new Failure(
        'file_access',
        `${name} is ${old.isDirectory() ? 'a folder' : 'no ordinary file'}, and cannot be written.`,
      );
    if (old) fs.accessSync(path, fs.constants.W_OK);
    this.path = old ? fs.realpathSync(path) : path;
    this.keptBytes = old && mode === 'append' ? old.size : 0;
    // A rename works within one volume only, and a missing folder is not made before it is needed.
    this.folder = nearestFolder(dirname(this.path));
    fs.accessSync(this.folder, fs.constants.W_OK);
    this.draft = this.temporary();
    // Without this process's tag, since a recovery needs it after a crash.
    this.backup = join(this.folder, `.rowline-${randomUUID()}.tmp`);
  }

  get temporaries(): string[] {
    return [...this.drafts, this.backup];
  }

  /** A free name beside the draft, which is removed with it. */
  temporary(): string {
    const path = temporaryPath(this.folder);
    this.drafts.push(path);
    return path;
  }

  /** What `publish` is about to do, for a process that has to take it back after this one has died. */
  get change(): FileChange {
    const { path, draft, backup, keptBytes, temporaries } = this;
    if (this.isAddition) return { path, temporaries, keptBytes, addedBytes: fs.statSync(draft).size, added: backup };
    return { path, temporaries, backup: fs.existsSync(path) ? backup : undefined };
  }

  /** `requireOwn` is asked right before each change. */
  async publish(requireOwn = (): void => undefined): Promise<void> {
    const { path, draft, backup } = this;
    requireOwn();
    if (this.isAddition) {
      fs.renameSync(draft, backup);
      this.undoSteps.push(() => fs.truncateSync(path, this.keptBytes));
      return append(backup, path, requireOwn);
    }
    const madeFolder = fs.mkdirSync(dirname(path), { recursive: true });
    if (madeFolder) this.undoSteps.push(() => removeEmptyFolders(dirname(path), dirname(madeFolder)));
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (old) {
      fs.chmodSync(draft, old.mode);
      fs.renameSync(path, backup);
      this.undoSteps.push(() => fs.renameSync(backup, path));
    }
    requireOwn();
    fs.renameSync(draft, path);
    this.undoSteps.push(() => fs.rmSync(path));
  }

  /** Takes back as much of `publish` as has happened. */
  undo(): void {
    for (const step of this.undoSteps.splice(0).reverse()) step();
  }
}

/** Undoes as much of a change as a process made before it died. */
export function takeBack(change: FileChange): void {
  const size = fs.statSync(change.path, { throwIfNoEntry: false })?.size;
  if ('keptBytes' in change) {
    if (size === undefined || size < change.keptBytes || size > change.keptBytes + change.addedBytes) {
      throw new Failure(
        'file_access',
        `${change.path} has changed since rows were added to it, so they cannot be taken back.`,
      );
    }
    return fs.truncateSync(change.path, change.keptBytes);
  }
  if (change.backup === undefined) fs.rmSync(change.path, { force: true });
  else if (fs.existsSync(change.backup)) fs.renameSync(change.backup, change.path);
}

export function removeTemporaries({ temporaries }: Pick<FileChange, 'temporaries'>): void {
  for (const path of temporaries) fs.rmSync(path, { force: true });
}

async function append(from: string, path: string, beforeEachWrite: () => void): Promise<void> {
  const file = fs.openSync(path, 'a');
  try {
    for await (const bytes of fs.createReadStream(from, { highWaterMark: 1 << 20 })) {
      beforeEachWrite();
      fs.writeFileSync(file, bytes as Buffer);
    }
  } finally {
    fs.closeSync(file);
  }
}

function nearestFolder(folder: string): string {
  return fs.existsSync(folder) || dirname(folder) === folder ? folder : nearestFolder(dirname(folder));
}

function removeEmptyFolders(folder: string, until: string): void {
  if (folder.length <= until.length || fs.readdirSync(folder).length > 0) return;
  fs.rmdirSync(folder);
  removeEmptyFolders(dirname(folder), until);
}
