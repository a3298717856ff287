import { Failure, failureOf } from '../../engine/algebra/failure';
import { run } from '../../engine/runtime/run';
import { isError } from '../../engine/syntax/diagnostics';
import { problemsIn, problemTally } from '../../engine/workspace/problems';
import { loadProject } from '../../engine/workspace/project-folder';
import type { FromWorker, RunRequest, ToWorker } from './protocol';

const cancellation = new AbortController();

// The editor may have closed. The run then ends as a cancelled one does, with its targets as they were.
process.on('disconnect', () => cancellation.abort());
process.on('SIGTERM', () => cancellation.abort());
process.on('message', (message: ToWorker) => {
  if (message.kind === 'cancel') cancellation.abort();
  else void serve(message);
});

let lastSent = Promise.resolve();

function send(message: FromWorker): void {
  lastSent = new Promise((resolve) => process.send?.(message, () => resolve()));
}

async function serve({ folder, name, configuration, set, recover }: RunRequest): Promise<void> {
  try {
    const project = loadProject(folder);
    const object = project.runnable(name);
    const problems = problemsIn(project, project.filesNeededBy(object));
    send({ kind: 'problems', problems });
    if (problems.some(isError))
      throw new Failure(
        'execution',
        `${object.name} was not run, because it has ${problemTally(problems.filter(isError))}.`,
      );
    const onProgress = (fraction: number): void => send({ kind: 'progress', fraction });
    const launch = { project, folder, configuration, set, recover, signal: cancellation.signal, onProgress };
    await run(launch, object, (event) => send({ kind: 'event', event }));
  } catch (error) {
    send({ kind: 'refusal', message: failureOf(error)?.message ?? `Rowline has a fault: ${String(error)}` });
  }
  await lastSent;
  if (process.connected) process.disconnect();
}
