import { Failure } from '../../engine/algebra/failure';
import type { ObjectFile } from '../../engine/project/object-files';
import type { Project } from '../../engine/project/project';
import { isError } from '../../engine/syntax/diagnostics';
import { isMemorySize } from '../../engine/workspace/memory-size';
import { problemsIn, problemTally, problemText } from '../../engine/workspace/problems';
import type { LaunchArguments } from './protocol';

const isText = (value: unknown): boolean => typeof value === 'string';
const isFlag = (value: unknown): boolean => typeof value === 'boolean';
const isMapOf = (value: unknown, fits: (member: unknown) => boolean): boolean =>
  typeof value === 'object' && !Array.isArray(value) && Object.values(value ?? {}).every(fits);

const EXPECTED: Record<keyof LaunchArguments, [fits: (value: unknown) => boolean, what: string]> = {
  program: [(value) => isText(value) && value !== '', 'the path of a job, workflow or dataflow file'],
  set: [
    // JSON may have rounded any other number already.
    (value) =>
      isMapOf(
        value,
        (each) =>
          isText(each) || isFlag(each) || (typeof each === 'number' && String(each).replace(/\D/g, '').length <= 15),
      ),
    'names with their values, such as {"Day": "2024-01-31"}. Put a long number in quotes',
  ],
  configuration: [isText, 'the name of a configuration'],
  stopOnEntry: [isFlag, 'true or false'],
  filters: [(value) => isMapOf(value, isText), 'links with their conditions, such as {"Orders": "id < 100"}'],
  commitFiltered: [isFlag, 'true or false'],
  memory: [(value) => typeof value === 'string' && isMemorySize(value), 'a size such as 256MB'],
  noDebug: [isFlag, 'true or false'],
};

/** Editors add keys of their own, so one that is not known is no error. */
export function checkedArguments(given: Readonly<Record<string, unknown>> = {}): LaunchArguments {
  const present = Object.entries(given).filter(([, value]) => value !== null);
  const values = Object.fromEntries(present);
  for (const [key, [fits, what]] of Object.entries(EXPECTED)) {
    if ((key in values || key === 'program') && !fits(values[key]))
      throw new Failure('execution', `'${key}' has to be ${what}.`);
  }
  return values as unknown as LaunchArguments;
}

export function programIn(project: Project, file: string): ObjectFile {
  const object = project.sources.objectIn(file);
  if (!object) throw new Failure('file_access', `The project has no job, workflow or dataflow in ${file}.`);
  if (object.kind !== 'job' && object.kind !== 'workflow' && object.kind !== 'dataflow')
    throw new Failure('execution', `${file} is no job, workflow or dataflow. Debug one that uses it.`);
  const errors = problemsIn(project, project.filesNeededBy(object)).filter(isError);
  if (errors.length === 0) return object;
  const lines = [
    `${object.name} was not run, because it has ${problemTally(errors)}.`,
    ...errors.slice(0, 10).map(problemText),
  ];
  throw new Failure('execution', lines.join('\n'));
}
