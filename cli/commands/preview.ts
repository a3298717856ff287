import type { Command } from 'commander';
import { openProject, requireValid, supervise } from '../open-project';
import { linkName, memoryOption, pushdownOption, wholeNumber, type SharedOptions } from '../options';
import { printRows } from '../output/rows';

export function preview(program: Command): void {
  program
    .command('preview')
    .description("show a link's rows, and change nothing")
    .argument('<link>', 'DATAFLOW.STEP, or DATAFLOW.STEP.OUTPUT', linkName)
    .option('--limit <rows>', 'the most rows to show', wholeNumber, 100)
    .addOption(pushdownOption())
    .addOption(memoryOption())
    .action(async ([name, link]: [string, string], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { limit: number }>();
      const opened = openProject(options);
      const dataflow = opened.project.runnable(name);
      requireValid(opened.project, opened.project.filesNeededBy(dataflow));
      await supervise(opened, options, async (launch, progress) => {
        const runtime = await import('../../engine/runtime/preview');
        progress.begin(`${dataflow.name}.${link}`);
        const onWarning = (message: string): void => progress.say(`warning: ${message}`);
        const hasMore = await runtime.preview(launch, { dataflow, link, limit: options.limit, onWarning }, (rows) => {
          progress.stop();
          return printRows(rows, options, launch.signal);
        });
        if (hasMore) console.error(`There are more rows than ${options.limit}. See them with --limit.`);
      });
    });
}
