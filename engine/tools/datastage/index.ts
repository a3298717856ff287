import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../../algebra/failure';
import { Project } from '../../project/project';
import { counted } from '../../syntax/counted';
import { isError } from '../../syntax/diagnostics';
import { nameKey } from '../../syntax/names';
import { GIT_IGNORE } from '../../workspace/new-project';
import { problemsIn, problemText } from '../../workspace/problems';
import { translateContainer, translateJob } from './dataflows';
import { designOf, type Design } from './design';
import { collection, readDsx, said, type Block } from './dsx';
import { attempt, type Outcome } from './findings';
import type { Callable } from './flow';
import { Parameters, type Shared } from './parameters';
import { ProjectFiles, safeName } from './project-files';
import { connectorSettings } from './properties';
import { isReady, REPORT_FILE, reportOf, type JobReport } from './report';
import { SequenceWriter } from './sequences';
import { translateDefinition } from './table-definitions';

export interface Imported {
  readonly texts: ReadonlyMap<string, string>;
  readonly jobs: readonly JobReport[];
}

export type ImportResult =
  /** `report` is a path. */
  | { readonly kind: 'imported'; readonly summary: string; readonly report: string }
  /** Nothing is written, because these files are there with other texts. */
  | { readonly kind: 'taken'; readonly files: readonly string[] };

const DESIGNS = ['DSJOB', 'DSSHAREDCONTAINER'];
const MOST_FOLDERS = 6;
/** More would not fit into Node's usual heap. */
const MOST_MEGABYTES = 120;

/** Writes a project into the folder, and says in a sentence what has come of it. */
export function importDsx(paths: readonly string[], folder: string, mayReplace: boolean): ImportResult {
  if (paths.reduce((sum, path) => sum + sizeOf(path), 0) > MOST_MEGABYTES * 1e6)
    throw new Failure(
      'file_format',
      `That is over ${MOST_MEGABYTES} MB. Export without executables, or import it in parts.`,
    );
  const { texts, jobs } = translateExport(paths.flatMap((path) => readDsx(readFileSync(path), path)));
  const taken = [...texts]
    .filter(([file, text]) => existsSync(join(folder, file)) && readFileSync(join(folder, file), 'utf8') !== text)
    .map(([file]) => file);
  if (taken.length > 0 && !mayReplace) return { kind: 'taken', files: taken };
  for (const [file, text] of [
    ...texts,
    ...(existsSync(join(folder, '.gitignore')) ? [] : [['.gitignore', GIT_IGNORE] as const]),
  ]) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  const ready = jobs.filter(isReady).length;
  return {
    kind: 'imported',
    summary: `Imported ${counted(jobs.length, 'job')}. Ready to try: ${ready}. In need of a person: ${jobs.length - ready}.`,
    report: join(folder, REPORT_FILE),
  };
}

function sizeOf(path: string): number {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found?.isFile()) throw new Failure('file_access', `There is no file ${path}.`);
  return found.size;
}

export function translateExport(blocks: readonly Block[]): Imported {
  const others: string[] = [];
  const recordsOf = (kind: string): Block[] =>
    blocks.filter((each) => each.kind === kind).flatMap((each) => each.blocks);
  const designs = new Map<string, Design>();
  const changedAt = (block: Block): string => said(block, 'DateModified') + said(block, 'TimeModified');
  for (const block of blocks
    .filter(({ kind }) => DESIGNS.includes(kind))
    .sort((a, b) => changedAt(a).localeCompare(changedAt(b)))) {
    const design = designOf(block);
    if (designs.has(keyOf(design.name, design.isContainer)))
      others.push(`${design.name} is there twice. The one that was changed last is taken.`);
    designs.set(keyOf(design.name, design.isContainer), design);
  }
  const sets = new Map(recordsOf('DSPARAMETERSETS').map((each) => [nameKey(said(each, 'Identifier')), each]));
  const shared: Shared = { files: new ProjectFiles(), sets, secrets: secretsIn([...designs.values()]) };
  const outcomes = translateAll(designs, shared);

  for (const [, set] of sets) {
    const names = collection(set, 'Parameters').map((each) => said(each, 'Name'));
    others.push(
      `The parameter set ${said(set, 'Identifier')} has ${names.join(', ')}. Those that are used are substitution parameters, with their defaults.`,
    );
  }
  for (const block of recordsOf('DSTABLEDEFS')) {
    const result = attempt(
      () => `is ${translateDefinition(block, shared.files)}.`,
      (reason) => `is left out. ${reason}`,
    );
    others.push(`The table definition ${said(block, 'Identifier')} ${result}`);
  }
  for (const { kind, blocks: records } of blocks.filter(
    (each) => ![...DESIGNS, 'DSPARAMETERSETS', 'DSTABLEDEFS'].includes(each.kind),
  ))
    others.push(`Not translated, from ${kind}: ${records.map((each) => said(each, 'Identifier')).join(', ')}.`);

  const texts = shared.files.finished();
  const project = new Project(texts);
  const own = new Set(outcomes.flatMap(({ files }) => files));
  const jobs = outcomes.map((each) => {
    const needed = project.filesUsedBy(each.files).filter((file) => !each.files.includes(file));
    return { ...each, problems: [...problemsIn(project, each.files), ...problemsIn(project, needed).filter(isError)] };
  });
  others.push(
    ...problemsIn(
      project,
      project.sources.files.filter((file) => !own.has(file)),
    ).map(problemText),
  );
  return {
    texts: texts.set(
      REPORT_FILE,
      reportOf(
        jobs.sort((a, b) => a.name.localeCompare(b.name)),
        [...new Set(others)],
      ),
    ),
    jobs,
  };
}

function keyOf(name: string, isContainer: boolean): string {
  return `${isContainer} ${name}`;
}

/** What is called comes first, since its caller has to know its parameters. */
function translateAll(designs: ReadonlyMap<string, Design>, shared: Shared): Outcome[] {
  const outcomes: Outcome[] = [];
  const done = new Map<Design, Callable | undefined>();
  const names = new Map(
    [...designs.values()].map((each) => [
      each,
      shared.files.freeName(each.isContainer ? 'container' : 'job', each.name),
    ]),
  );
  const callable = (wanted: string, isContainer: boolean): Callable | undefined => {
    const design = designs.get(keyOf(wanted, isContainer));
    if (!design || done.has(design)) return design && done.get(design);
    done.set(design, undefined);
    const [name = '', folder] = [names.get(design), folderOf(design)];
    const outcome: Outcome = { name: design.name, files: [], stages: [], checks: new Set() };
    const context = { ...shared, design, outcome, callable };
    const writer = design.kind === 'sequence' ? new SequenceWriter(context) : undefined;
    const parameters =
      writer?.parameters ?? new Parameters(design.root, shared, (message) => outcome.checks.add(message));
    const ports = isContainer ? translateContainer(name, folder, { ...context, parameters }) : undefined;
    if (writer) writer.write(name, folder);
    else if (!isContainer) translateJob(name, folder, { ...context, parameters });
    if (parameters.unused.length > 0)
      outcome.checks.add(
        `These parameters are not declared, since no step reads them: ${parameters.unused.join(', ')}.`,
      );
    outcomes.push(outcome);
    return done.set(design, { name, design, signature: parameters.signature, ports }).get(design);
  };
  for (const { name, isContainer } of designs.values()) callable(name, isContainer);
  return outcomes;
}

function folderOf({ root, isContainer }: Design): string {
  const parts = said(root, 'Category').split(/[\\/]/).filter(Boolean);
  return [
    isContainer ? 'containers' : 'jobs',
    ...parts.slice(/^(jobs|shared containers)$/i.test(parts[0] ?? '') ? 1 : 0, MOST_FOLDERS).map(safeName),
  ].join('/');
}

function secretsIn(designs: readonly Design[]): Set<string> {
  const passwords = designs.flatMap(({ stages }) =>
    stages.flatMap(({ block }) =>
      attempt(
        () => connectorSettings(block).get('Password') ?? [],
        () => [],
      ),
    ),
  );
  return new Set(passwords.map((each) => nameKey(each.slice(1, -1))));
}
