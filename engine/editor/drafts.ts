import type { Note } from '../expressions/notes';
import { observeObject } from '../project/compile';
import { noteSettings } from '../project/declaration-notes';
import { READERS } from '../project/definitions';
import { SETTINGS } from '../project/definitions/settings';
import { PROJECT_FILE } from '../project/object-files';
import { Project } from '../project/project';
import { Sources } from '../project/sources';
import type { Schema } from '../syntax/schema';
import type { YamlNode } from '../syntax/yaml-tree';

/** A file's new text, or undefined for one that goes. */
export type Texts = Iterable<readonly [file: string, text: string | undefined]>;

/** A project while it is being written. */
export class Drafts {
  /** The files as a run reads them, which is what problems are reported of. */
  readonly project = new Project();
  /** The same files, read as far as they can be, which is what names are looked up in. */
  readonly sources = new Sources(this.project.sources);

  constructor(texts: Texts = []) {
    for (const [file, text] of texts) this.set(file, text);
  }

  set(file: string, text: string | undefined): void {
    this.project.sources.set(file, text);
    this.sources.set(file, text);
  }

  text(file: string): string {
    return this.sources.text(file);
  }

  root(file: string): YamlNode {
    return this.sources.tree(file).root;
  }

  schemaOf(file: string): Schema<unknown> | undefined {
    const object = this.sources.objectIn(file);
    return file === PROJECT_FILE ? SETTINGS : object && READERS[object.kind].schema;
  }

  /** What the binder makes of the file. That holds on to its whole compilation, and so is not kept. */
  notes(file: string): Note[] {
    const notes: Note[] = [];
    const observe = (note: Note): void => void notes.push(note);
    const object = this.sources.objectIn(file);
    if (object) observeObject(this.sources, object, observe);
    else if (file === PROJECT_FILE) noteSettings(this.sources, observe);
    return notes;
  }

  /** Does the work while the files have other texts. Problems follow those only where it is `checked`. */
  trying<T>(texts: Texts, work: () => T, { checked = false } = {}): T {
    const set = checked ? this.set.bind(this) : this.sources.set.bind(this.sources);
    const changed = [...texts];
    const before = changed.map(([file]) => [file, this.sources.has(file) ? this.text(file) : undefined] as const);
    for (const [file, text] of changed) set(file, text);
    try {
      return work();
    } finally {
      for (const [file, text] of before) set(file, text);
    }
  }
}

export function notesOfKind<K extends Note['kind']>(notes: readonly Note[], kind: K): (Note & { kind: K })[] {
  return notes.filter((note): note is Note & { kind: K } => note.kind === kind);
}
