import { Failure } from '../algebra/failure';
import { reaches } from '../project/call-graph';
import type { ObjectFile } from '../project/object-files';
import { sameName } from '../syntax/names';
import { runningOf, type RunSummary } from '../workspace/history';
import type { Launch } from './launch';

/** The runs under way, in any process, of the object itself, of a job that it runs, and of all that runs it if it is a job. */
export function rivalsOf({ folder, project: { sources } }: Launch, object: ObjectFile): RunSummary[] {
  const holds = (outer: ObjectFile, inner: ObjectFile): boolean =>
    inner.kind === 'job' && reaches(sources, outer, inner);
  return runningOf(folder, (name) => {
    const other = sources.find('runnable', name);
    return sameName(name, object.name) || (other !== undefined && (holds(object, other) || holds(other, object)));
  });
}

/** Runs that people start may go side by side, each with its own values. None may beside a scheduled one. */
export function refuseOverlap(launch: Launch, object: ObjectFile): void {
  const other = rivalsOf(launch, object).find((each) => launch.schedule ?? each.schedule);
  if (other)
    throw new Failure(
      'execution',
      `${other.object} is running already, as run ${other.run}. Wait for it, or abort it.`,
    );
}
