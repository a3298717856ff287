import { Failure } from '../algebra/failure';
import { sameType } from '../algebra/types';
import type { CountedLink } from '../expressions/scope';
import { reportInto, type Diagnostic } from '../syntax/diagnostics';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import { positionOf, type Place, type Position } from '../syntax/place';
import { jobsRunning } from './call-graph';
import { check, compile, type Compiled } from './compile';
import { checkSettings } from './environment';
import { sameJson } from './memo';
import { nounOf, PROJECT_FILE, type Namespace, type ObjectFile } from './object-files';
import { Sources } from './sources';
import { reportStandards, withSeverities } from './standards';
import { globalsOf } from './unit';
import { reportUnusedVariables } from './unused';

/** Compiles a project's files, and so checks them. After an edit it redoes only what the edit touched. */
export class Project {
  readonly sources = new Sources();

  constructor(texts: Iterable<readonly [string, string]> = []) {
    for (const [file, text] of texts) this.sources.set(file, text);
  }

  compile(object: ObjectFile, job?: ObjectFile): Compiled {
    return compile(this.sources, object, job);
  }

  /** The object that a user names. */
  object(namespace: Namespace, name: string): ObjectFile {
    const object = this.sources.find(namespace, name);
    if (object) return object;
    throw new Failure(
      'execution',
      `There is no ${nounOf(namespace)} '${name}'.${suggestion(name, namesOf(this.sources.all(namespace)))}`,
    );
  }

  runnable(name: string): ObjectFile {
    return this.object('runnable', name);
  }

  /** The job whose globals an object sees when it is started by itself. */
  jobOf(object: ObjectFile): ObjectFile | undefined {
    return object.kind === 'job' ? object : jobsRunning(this.sources, object)[0];
  }

  /** The problems of these files, by default of all, in the order of their places. */
  diagnostics(files: Iterable<string> = this.sources.files): Diagnostic[] {
    return [...files].flatMap((file) => this.diagnosticsOf(file));
  }

  /** The same array for as long as nothing that the file depends on changes. */
  diagnosticsOf(file: string): readonly Diagnostic[] {
    return this.sources.memo.get('diagnostics', file, () => {
      const ofName = (): Diagnostic[] => this.sources.index.diagnostics.filter((each) => each.file === file);
      const all = [...this.sources.memo.get('name', file, ofName, sameJson), ...this.problemsIn(file)];
      reportStandards(this.sources, file, reportInto(all, file));
      const distinct = new Map(
        withSeverities(this.sources, all).map((each) => [`${each.span.start} ${each.message}`, each]),
      );
      return [...distinct.values()].sort((a, b) => a.span.start - b.span.start);
    });
  }

  /** The files that have to be right for this object to be used: its own, those of all that it names, and the project's. */
  filesNeededBy(object: ObjectFile): string[] {
    return this.filesUsedBy([PROJECT_FILE, object.file]);
  }

  /** A job that is too faulty to read counts if it speaks of schedules, so that it is not left out unnoticed. */
  filesServed(withSchedules: boolean): string[] {
    const { sources } = this;
    const jobs = sources
      .all('runnable')
      .filter(
        ({ kind, file }) => withSchedules && kind === 'job' && /\bschedules?\b["']?\s*:/.test(sources.text(file)),
      );
    return this.filesUsedBy([PROJECT_FILE, ...[...sources.all('service'), ...jobs].map(({ file }) => file)]);
  }

  /** These files, and those of all that they name. */
  filesUsedBy(first: readonly string[]): string[] {
    const files = new Set(first);
    for (const file of files) {
      const named = this.sources.index.byFile.get(file);
      for (const used of named ? check(this.sources, named).uses : []) files.add(used);
    }
    return [...files].sort();
  }

  /** The links whose numbers of rows some expression may ask for while the object runs. */
  linksCountedBy(object: ObjectFile): CountedLink[] {
    const objects = this.filesNeededBy(object).flatMap((file) => this.sources.index.byFile.get(file) ?? []);
    return objects.flatMap((each) => check(this.sources, each).countedLinks);
  }

  positionOf(place: Place): Position {
    return positionOf(place, this.sources.text(place.file));
  }

  private problemsIn(file: string): Diagnostic[] {
    const { sources } = this;
    if (file === PROJECT_FILE) {
      const diagnostics = [...sources.settings.diagnostics];
      if (sources.settings.value) checkSettings(sources.settings.value, sources, reportInto(diagnostics, file));
      return diagnostics;
    }
    const object = sources.objectIn(file);
    if (!object) return [];
    const unit = check(sources, object);
    const [first, ...others] = jobsRunning(sources, object);
    const again = first ? others.filter((job) => !agree(sources, first, job, unit.usedGlobals)) : [];
    const units = [unit, ...again.map((job) => check(sources, object, job))];
    const all = [
      ...sources.definition(object.kind, object).diagnostics,
      ...units.flatMap(({ diagnostics }) => diagnostics),
    ];
    // A name that is misspelt where it is used needs no second message.
    if (!all.some(({ code }) => code === 'unknown-variable'))
      reportUnusedVariables(sources, object, reportInto(all, file));
    return all;
  }
}

/** Whether two jobs give these globals the same types, so that one compilation speaks for both. */
function agree(sources: Sources, first: ObjectFile, second: ObjectFile, names: ReadonlySet<string>): boolean {
  return [...names].every((name) => {
    const [a, b] = [first, second].map((job) => findNamed(globalsOf(sources, job) ?? [], name)?.type);
    return a && b && sameType(a, b);
  });
}
