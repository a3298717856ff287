import type { ObjectFile } from '../../engine/project/object-files';
import type { Launch } from '../../engine/runtime/launch';
import { Breakpoints } from '../../engine/tools/debug/breakpoints';
import { DebuggedRun } from '../../engine/tools/debug/debugged-run';
import type { RunEvent } from '../../engine/workspace/run-events';

/** Runs in this process under the debugger, which stops at the first row of every link and traces it. */
export function runDebugged(launch: Launch, object: ObjectFile, onEvent: (event: RunEvent) => void) {
  const { project } = launch;
  const breakpoints = new Breakpoints(project);
  for (const file of project.sources.files) {
    const spots = breakpoints.spotsIn(file).filter(({ kind }) => kind !== 'statement');
    breakpoints.set(
      file,
      spots.map((spot) => ({ ...project.positionOf(spot), hitCondition: '1' })),
    );
  }
  let reject: (error: unknown) => void;
  const problem = new Promise<never>((_, fail) => (reject = fail));
  const look = async (id: number) => {
    const branch = run.branches.get(id)!;
    for (const group of branch.stack[0].groups()) await group.members();
    await branch.stop?.row?.trace();
    run.resume(branch, 'continue');
  };
  const ignore = () => {};
  const listener = { onEvent, onOutput: ignore, onBranch: ignore, onStop: (id: number) => void look(id).catch(reject) };
  const run = new DebuggedRun(launch, object, breakpoints, {}, listener);
  run.stopsAtErrors = true;
  return Promise.race([run.perform(), problem]);
}
