import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Failure, failureOf } from '../engine/algebra/failure';
import { PROJECT_FILE } from '../engine/project/object-files';
import { Project } from '../engine/project/project';
import type { Launch } from '../engine/runtime/launch';
import { isError } from '../engine/syntax/diagnostics';
import type { FileChanges } from '../engine/tools/tables/types';
import { readBundle } from '../engine/workspace/bundle-file';
import { problemsIn, problemText } from '../engine/workspace/problems';
import { findProjectFolder, loadProject } from '../engine/workspace/project-folder';
import { placeText } from '../engine/workspace/run-events';
import { FAILED } from './exit-status';
import type { SharedOptions } from './options';
import { Progress } from './output/progress';

export interface OpenProject {
  readonly folder: string;
  readonly project: Project;
}

function bundleIn({ project }: SharedOptions): string | undefined {
  return project !== undefined && statSync(project, { throwIfNoEntry: false })?.isFile() ? project : undefined;
}

/** Where relative paths start, and runs are logged. For a bundle it is the current folder. */
export function projectFolder(options: SharedOptions): string {
  const { project } = options;
  if (bundleIn(options)) return process.cwd();
  const folder = project === undefined ? findProjectFolder(process.cwd()) : resolve(project);
  if (folder !== undefined && existsSync(join(folder, PROJECT_FILE))) return folder;
  const where = project === undefined ? 'in this folder or above it' : `in ${project}`;
  throw new Failure(
    'file_access',
    `There is no ${PROJECT_FILE} ${where}. Choose a project with --project, or make one with \`rowline init\`.`,
  );
}

export function openProject(options: SharedOptions): OpenProject {
  const [folder, bundle] = [projectFolder(options), bundleIn(options)];
  return { folder, project: bundle ? new Project(readBundle(bundle).files) : loadProject(folder) };
}

/** For a command that changes the project's files. */
export function openFolder(options: SharedOptions): OpenProject {
  if (bundleIn(options))
    throw new Failure('file_access', 'A bundle cannot be changed. Import it into a project first.');
  return openProject(options);
}

/** Prints the problems of these files as messages, and stops if one is an error. */
export function requireValid(project: Project, files: readonly string[]): void {
  const problems = problemsIn(project, files);
  for (const problem of problems) console.error(problemText(problem));
  if (problems.some(isError)) throw new Failure('execution', 'Nothing was run, because of the errors above.');
}

/** The same for the files that a datastore needs. One that is missing is refused where it is used. */
export function requireDatastore(project: Project, name: string): void {
  const object = project.sources.find('datastore', name);
  requireValid(project, object ? project.filesNeededBy(object) : [PROJECT_FILE]);
}

export function writeChanges(
  { folder, project }: OpenProject,
  { texts, removed = [], notes }: FileChanges,
  progress: Progress,
): void {
  for (const [file, text] of texts) {
    const isNew = !project.sources.has(file);
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text, { flag: isNew ? 'wx' : 'w' });
    progress.say(`${isNew ? 'Made' : 'Updated'} ${file}.`);
  }
  for (const file of removed) {
    rmSync(join(folder, file));
    progress.say(`Removed ${file}.`);
  }
  for (const note of notes) progress.say(`warning: ${note}`);
}

/** Does work on rows, which shows its progress and which Ctrl-C cancels. With `stopping`, the first Ctrl-C only aborts that. */
export async function supervise(
  opened: OpenProject,
  options: SharedOptions,
  work: (launch: Launch, progress: Progress) => Promise<void>,
  stopping?: AbortController,
): Promise<void> {
  const cancellation = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => (stopping?.signal.aborted === false ? stopping : cancellation).abort());
  const progress = new Progress(process.stderr);
  const { config: configuration, set, memory, pushdown } = options;
  try {
    await work(
      { ...opened, configuration, set, memory, pushdown, signal: cancellation.signal, onProgress: progress.listener },
      progress,
    );
  } catch (error) {
    const { place, message } = failureOf(error) ?? {};
    if (!place) throw error;
    progress.say(`${placeText(opened.project.positionOf(place))}: error: ${message}`);
    process.exitCode = FAILED;
  } finally {
    progress.stop();
  }
}
