import type { Command } from 'commander';
import { counted } from '../../engine/syntax/counted';
import { traceLines } from '../../engine/tools/debug/trace-text';
import { openProject, requireValid, supervise } from '../open-project';
import { linkName, memoryOption, wholeNumber, type SharedOptions } from '../options';

export function trace(program: Command): void {
  program
    .command('trace')
    .description('show where rows come from, where they go and why they end, and change nothing')
    .argument('<link>', 'DATAFLOW.STEP, or DATAFLOW.STEP.OUTPUT', linkName)
    .requiredOption('--where <condition>', "which of the link's rows to trace")
    .option('--limit <rows>', 'the most rows to trace', wholeNumber, 10)
    .addOption(memoryOption())
    .action(async ([name, link]: [string, string], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { where: string; limit: number }>();
      const opened = openProject(options);
      const dataflow = opened.project.runnable(name);
      requireValid(opened.project, opened.project.filesNeededBy(dataflow));
      await supervise(opened, options, async (launch, progress) => {
        const { traceRows } = await import('../../engine/tools/debug/trace-rows');
        progress.begin(`${dataflow.name}.${link}`);
        const onWarning = (message: string): void => progress.say(`warning: ${message}`);
        const { traces, count } = await traceRows(launch, {
          dataflow,
          link,
          rows: options.where,
          limit: options.limit,
          onWarning,
        });
        progress.stop();
        if (options.json) console.log(JSON.stringify({ count, traces }, undefined, 2));
        else if (traces.length > 0) console.log(traces.map((each) => traceLines(each).join('\n')).join('\n\n'));
        if (count === 0)
          console.error(
            `No row of ${link} meets the condition. To see where a row is lost, trace it from an earlier step.`,
          );
        if (count > traces.length)
          console.error(`The condition holds for ${counted(count, 'row')}. Trace more with --limit.`);
      });
    });
}
