import type { Command } from 'commander';
import { INT, VARCHAR } from '../../engine/algebra/types';
import { openProject } from '../open-project';
import type { SharedOptions } from '../options';
import { printRows } from '../output/rows';

type Options = SharedOptions & { impact?: boolean; conditions?: boolean; out?: string };

export function lineage(program: Command): void {
  program
    .command('lineage')
    .description('follow a column back to its sources, through every step and table')
    .argument(
      '<column>',
      'DATASTORE.TABLE.COLUMN, DATAFLOW.STEP.COLUMN or FILE.COLUMN; without the column, all of them',
    )
    .option('--impact', 'follow it on to all that it affects')
    .option('--conditions', 'also show the columns that decide which rows there are')
    .option('--out <file>', 'write it to an .xlsx or a .json file')
    .action(async (name: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<Options>();
      const { lineageOf } = await import('../../engine/analysis/lineage');
      const found = lineageOf(openProject(options).project, {
        name,
        isImpact: options.impact,
        withConditions: options.conditions,
      });
      for (const dataflow of found.skipped) console.error(`warning: ${dataflow} has errors, and is left out.`);
      if (options.out !== undefined)
        return (await import('../../engine/tools/lineage-export')).exportLineage(found, options.out);
      const { names, rows } = (await import('../../engine/analysis/lineage/tables')).lineageTable(found);
      const columns = names.map((each) => ({ name: each, type: each === 'depth' ? INT : VARCHAR }));
      await printRows({ columns, batches: [[...rows]] }, options);
    });
}
