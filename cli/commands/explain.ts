import type { Command } from 'commander';
import { openProject, requireValid, supervise } from '../open-project';
import { pushdownOption, type SharedOptions } from '../options';

export function explain(program: Command): void {
  program
    .command('explain')
    .description('show what runs where, the SQL, and why a step is not pushed down')
    .argument('<dataflow>', "the dataflow's name")
    .option('--count-links', 'as for a run that counts the links inside what is pushed')
    .addOption(pushdownOption())
    .action(async (name: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { countLinks?: boolean }>();
      const opened = openProject(options);
      const dataflow = opened.project.runnable(name);
      requireValid(opened.project, opened.project.filesNeededBy(dataflow));
      await supervise(opened, options, async (launch, progress) => {
        const tool = await import('../../engine/tools/explain');
        const explanation = await tool.explain({ ...launch, countLinks: options.countLinks }, dataflow);
        progress.stop();
        process.stdout.write(
          options.json ? `${JSON.stringify(explanation, undefined, 2)}\n` : tool.explanationText(explanation),
        );
      });
    });
}
