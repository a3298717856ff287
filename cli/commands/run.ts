import type { Command } from 'commander';
import type { Engine } from '../../engine/connectors/duckdb/engine';
import type { ObjectFile } from '../../engine/project/object-files';
import type { Project } from '../../engine/project/project';
import { describeEvent, placeText, type RunEvent } from '../../engine/workspace/run-events';
import { threadsForBranches } from '../../engine/workspace/threads';
import { FAILED } from '../exit-status';
import { openProject, requireValid, supervise, type OpenProject } from '../open-project';
import { memoryOption, pushdownOption, wholeNumber, type SharedOptions } from '../options';
import type { Progress } from '../output/progress';

type Options = SharedOptions & { recover?: boolean; traceRows?: number; countLinks?: boolean; notify?: boolean };

export function run(program: Command): void {
  program
    .command('run')
    .description('validate and run a job, workflow or dataflow; standard output is what it prints')
    .argument('<name>', 'the job, workflow or dataflow')
    .option('--recover', 'go on from the latest run if it did not succeed, skipping the steps that had finished')
    .option('--trace-rows <rows>', 'log the first rows of each link', wholeNumber)
    .option('--notify', "send the job's notices of success or failure")
    .option('--count-links', 'count the links inside what is pushed to a database server too')
    .addOption(pushdownOption())
    .addOption(memoryOption())
    .action(async (name: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<Options>();
      const opened = openProject(options);
      const object = opened.project.runnable(name);
      // A dataflow has no branches, and threads take time to start.
      if (object.kind !== 'dataflow') Object.assign(process.env, threadsForBranches());
      const engine = new (await import('../../engine/connectors/duckdb/engine')).Engine({ memory: options.memory });
      try {
        // DuckDB starts on another thread while the files are checked, unless all the work might stay on a server.
        if (!hasServers(opened.project)) await engine.shared.instance.startEarly();
        await perform(object, options, opened, engine);
      } finally {
        await engine.close();
      }
    });
}

function hasServers({ sources }: Project): boolean {
  return sources.all('datastore').some((each) => sources.definition('datastore', each).value?.type !== 'duckdb');
}

async function perform(object: ObjectFile, options: Options, opened: OpenProject, within: Engine): Promise<void> {
  requireValid(opened.project, opened.project.filesNeededBy(object));
  await supervise(opened, options, async (launch, progress) => {
    const runtime = await import('../../engine/runtime/run');
    const { recover, traceRows, countLinks } = options;
    const events: RunEvent[] = [];
    let number: number | undefined;
    const status = await runtime.run({ ...launch, recover, traceRows, countLinks, within }, object, (event) => {
      if (event.kind === 'run') number = event.run;
      if (options.json) events.push(event);
      if (!options.json || event.kind !== 'print') show(event, progress);
    });
    if (options.notify && number !== undefined) {
      const { notifyOfEnd } = await import('../../engine/runtime/reports/notices');
      await notifyOfEnd(launch, object, number, (warning) => show({ ...warning, time: '' }, progress));
    }
    progress.stop();
    if (options.json) console.log(JSON.stringify({ status, events }, undefined, 2));
    if (status !== 'succeeded') process.exitCode = FAILED;
  });
}

function show(event: RunEvent, progress: Progress): void {
  switch (event.kind) {
    case 'start':
      return progress.begin(event.object);
    case 'print':
      return progress.say(event.message, process.stdout);
    case 'warning':
      return progress.say(`warning: ${event.message}`);
    case 'error':
      return progress.say(`${event.position ? `${placeText(event.position)}: ` : ''}error: ${event.message}`);
    case 'finish':
      progress.end(event.object);
      if (event.links) progress.say(describeEvent(event));
      return;
    case 'abort':
      return progress.end(event.object);
    case 'note':
    case 'row':
    case 'caught':
    case 'end':
      return progress.say(describeEvent(event));
    case 'run':
      if (event.recovers) progress.say(describeEvent(event));
      return;
  }
}
