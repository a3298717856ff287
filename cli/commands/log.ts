import { Option, type Command } from 'commander';
import type { Value } from '../../engine/algebra/scalar';
import { BIGINT, decimal, VARCHAR, type Type } from '../../engine/algebra/types';
import { describeEvent, placeText, type RunEvent } from '../../engine/workspace/run-events';
import { readRunLog } from '../../engine/workspace/run-log';
import { projectFolder } from '../open-project';
import { wholeNumber, type SharedOptions } from '../options';
import { printRows } from '../output/rows';

interface View {
  readonly columns: Readonly<Record<string, Type>>;
  rowsOf(event: RunEvent): Value[][];
}

const TRACE: View = {
  columns: { time: VARCHAR, object: VARCHAR, event: VARCHAR, message: VARCHAR },
  rowsOf: (event) => [[event.time, event.object, event.kind, describeEvent(event)]],
};

const MONITOR: View = {
  columns: { dataflow: VARCHAR, link: VARCHAR, rows: BIGINT, target: VARCHAR, seconds: decimal(9, 3) },
  rowsOf(event) {
    if (event.kind !== 'finish') return [];
    return (event.links ?? []).map(({ link, rows, target }) => [
      event.object,
      link,
      String(rows),
      target ?? null,
      event.seconds.toFixed(3),
    ]);
  },
};

const ERRORS: View = {
  columns: { time: VARCHAR, object: VARCHAR, class: VARCHAR, place: VARCHAR, message: VARCHAR },
  rowsOf: (event) =>
    event.kind === 'error'
      ? [[event.time, event.object, event.class, event.position ? placeText(event.position) : null, event.message]]
      : [],
};

export function log(program: Command): void {
  program
    .command('log')
    .description("show a run's trace")
    .argument('[run]', "the run's number (default: the latest)", wholeNumber)
    .option('--monitor', 'show the number of rows on each link')
    .addOption(new Option('--errors', 'show only the errors').conflicts('monitor'))
    .action(async (run: number | undefined, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { monitor?: boolean; errors?: boolean }>();
      const view = options.monitor ? MONITOR : options.errors ? ERRORS : TRACE;
      const columns = Object.entries(view.columns).map(([name, type]) => ({ name, type }));
      await printRows(
        { columns, batches: [readRunLog(projectFolder(options), run).flatMap((event) => view.rowsOf(event))] },
        options,
      );
    });
}
