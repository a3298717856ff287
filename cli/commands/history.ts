import { Option, type Command } from 'commander';
import { BIGINT, decimal, VARCHAR } from '../../engine/algebra/types';
import { askToAbort, recentRuns } from '../../engine/workspace/history';
import { detailOf } from '../../engine/workspace/run-detail';
import { projectFolder } from '../open-project';
import { wholeNumber, type SharedOptions } from '../options';
import { printRecords } from '../output/records';

const COLUMNS = {
  ...{ run: BIGINT, object: VARCHAR, started: VARCHAR, status: VARCHAR, seconds: decimal(12, 3), rows: BIGINT },
  ...{ warnings: BIGINT, configuration: VARCHAR, schedule: VARCHAR, error: VARCHAR },
};

type Options = SharedOptions & { limit: number; status?: string; run?: number; abort?: number };

export function history(program: Command): void {
  program
    .command('history')
    .description('list the latest runs')
    .argument('[name]', 'only those of this job, workflow or dataflow')
    .option('--limit <runs>', 'the most runs to list', wholeNumber, 20)
    .addOption(
      new Option('--status <status>', 'only those that ended so').choices([
        'succeeded',
        'failed',
        'cancelled',
        'running',
        'killed',
      ]),
    )
    .option('--run <number>', 'print all that is kept of one run, as JSON', wholeNumber)
    .option('--abort <number>', 'cancel a run that is running, in whichever process', wholeNumber)
    .action(async (object: string | undefined, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<Options>();
      const folder = projectFolder(options);
      if (options.abort !== undefined) return askToAbort(folder, options.abort);
      if (options.run !== undefined) return console.log(JSON.stringify(detailOf(folder, options.run), undefined, 2));
      const runs = recentRuns(folder, { ...options, object });
      await printRecords(
        COLUMNS,
        runs.map((each) => ({ ...each, seconds: each.seconds.toFixed(3) })),
        options,
      );
      if (runs.length === 0 && object !== undefined) console.error(`No such run of '${object}' is kept.`);
    });
}
