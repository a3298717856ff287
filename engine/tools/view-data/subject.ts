import { Failure } from '../../algebra/failure';
import type { Relation } from '../../algebra/relation';
import { partsOf } from '../../algebra/scalar';
import { nodesOf, scalarsOf } from '../../algebra/traversal';
import { typeName } from '../../algebra/types';
import { inputsOf } from '../../designer/inputs';
import { endOfEntry } from '../../editor/yaml-edits';
import { flowText, keys } from '../../editor/yaml-text';
import { PROJECT_FILE, type ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import { isError } from '../../syntax/diagnostics';
import { linkParts } from '../../syntax/links';
import { findNamed, nameKey } from '../../syntax/names';
import { touches } from '../../syntax/place';
import { entriesIn, entryOfKey, valueOfKey, type YamlEntry } from '../../syntax/yaml-tree';
import type { Setting, Subject } from './types';

/** No file can have this name. */
const SCRATCH = 'View:Data';

/** The link that has the subject's rows. For a table or a file, the project is given a dataflow that reads it. */
export function linkOfSubject(project: Project, subject: Subject): { dataflow: ObjectFile; link: string } {
  const { sources } = project;
  if ('link' in subject) {
    const dataflow = sources.objectIn(subject.dataflow);
    if (dataflow) return { dataflow, link: subject.link };
    throw new Failure('file_access', `${subject.dataflow} is no longer in the project.`);
  }
  const { only } = subject;
  const stored = 'table' in subject ? { table: subject.table } : { file: subject.file, format: subject.format };
  const source = keys({ type: 'source', ...stored, on_error: only && 'reject' });
  sources.set(`${SCRATCH}.dataflow.yaml`, `steps: { Rows: ${flowText(source)} }`);
  return { dataflow: project.runnable(SCRATCH), link: only === 'bad' ? 'Rows.rejects' : 'Rows' };
}

/** Gives the project a format that is in no file, and gives its name. */
export function scratchFormat({ sources }: Project, text: string): string {
  sources.set(`${SCRATCH}.format.yaml`, text);
  return SCRATCH;
}

export function isScratch(file: string): boolean {
  return file.startsWith(SCRATCH);
}

/** Errors in steps that do not feed the link are no hindrance, since a dataflow is looked at while it is being built. */
export function requireSound(project: Project, dataflow: ObjectFile, link: string): void {
  const { root, wellFormed } = project.sources.tree(dataflow.file);
  const text = project.sources.text(dataflow.file);
  const steps = new Map(entriesIn(valueOfKey(root, 'steps')).map((entry) => [nameKey(entry.key.value), entry]));
  const feeding = new Set([nameKey(link.replace(/[./].*/s, ''))]);
  for (const name of feeding) {
    const step = steps.get(name)?.value;
    for (const { written } of step ? inputsOf(project, step) : [])
      if (written) feeding.add(nameKey(linkParts(written.value).step));
  }
  const others = [
    ...[...steps].flatMap(([name, entry]) => (feeding.has(name) ? [] : [entry])),
    entryOfKey(root, 'audit'),
  ];
  const holds = (entry: YamlEntry | undefined, offset: number): boolean =>
    entry !== undefined && touches({ start: entry.key.span.start, end: endOfEntry(entry, text) }, offset);
  const error = project
    .diagnostics(project.filesUsedBy([PROJECT_FILE, dataflow.file]))
    .filter(isError)
    .find(({ file, span }) => file !== dataflow.file || !wellFormed || !others.some((each) => holds(each, span.start)));
  if (error) throw new Failure('execution', error.message, error);
}

/** The dataflow's parameters and its job's globals, as far as these rows depend on them. */
export function settingsFor(project: Project, dataflow: ObjectFile, rows: readonly Relation[]): Setting[] {
  const job = project.jobOf(dataflow);
  const { unit, runnable } = project.compile(dataflow);
  const own = runnable?.variables ?? [];
  const globals = ((job && project.compile(job).runnable?.variables) ?? []).filter(({ name }) => !findNamed(own, name));
  const parts = nodesOf(rows)
    .flatMap(scalarsOf)
    .flatMap((scalar) => partsOf(scalar));
  // A function that runs outside the query may read any global, and a default is computed whether or not it is used.
  const used = new Set(parts.some(({ kind }) => kind === 'outside') ? [...unit.usedGlobals].map(nameKey) : []);
  for (const part of [...parts, ...own.flatMap(({ initial }) => (initial ? partsOf(initial) : []))])
    if (part.kind === 'variable') used.add(nameKey(part.name));
  return [...own, ...globals]
    .filter(({ name }) => used.has(nameKey(name)))
    .map(({ name, type, initial }) => ({ name, type: typeName(type), isNeeded: !initial }));
}
