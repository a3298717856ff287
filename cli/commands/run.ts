import type { Command } from 'commander';
import { describeEvent, placeText, type RunEvent } from '../../engine/workspace/run-events';
import { FAILED } from '../exit-status';
import { openProject, requireValid, supervise } from '../open-project';
import { memoryOption, type SharedOptions } from '../options';
import type { Progress } from '../output/progress';

export function run(program: Command): void {
  program
    .command('run')
    .description('validate and run a job, workflow or dataflow; standard output is what it prints')
    .argument('<name>', 'the job, workflow or dataflow')
    .addOption(memoryOption())
    .action(async (name: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions>();
      const opened = openProject(options);
      const object = opened.project.runnable(name);
      requireValid(opened.project, opened.project.filesNeededBy(object));
      await supervise(opened, options, async (launch, progress) => {
        const runtime = await import('../../engine/runtime/run');
        const events: RunEvent[] = [];
        const status = await runtime.run(launch, object, (event) => {
          if (options.json) events.push(event);
          if (!options.json || event.kind !== 'print') show(event, progress);
        });
        progress.stop();
        if (options.json) console.log(JSON.stringify({ status, events }, undefined, 2));
        if (status !== 'succeeded') process.exitCode = FAILED;
      });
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
      progress.end();
      if (event.links) progress.say(describeEvent(event));
      return;
    case 'end':
      return progress.say(describeEvent(event));
    case 'run':
      return;
  }
}
