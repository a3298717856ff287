import { Option, type Command } from 'commander';
import type { Value } from '../../engine/algebra/scalar';
import { BIGINT, BOOLEAN, decimal, VARCHAR, type Type } from '../../engine/algebra/types';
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
  columns: {
    dataflow: VARCHAR,
    link: VARCHAR,
    rows: BIGINT,
    target: VARCHAR,
    seconds: decimal(9, 3),
    state: VARCHAR,
    inserts: BIGINT,
    updates: BIGINT,
    deletes: BIGINT,
    statements: VARCHAR,
  },
  rowsOf(event) {
    if (event.kind !== 'finish' && event.kind !== 'abort') return [];
    const { object, links = [], seconds, statements = [] } = event;
    const text = (count: number | undefined): Value => count?.toString() ?? null;
    return links.map(({ link, rows, target = null, inserts, updates, deletes }) => {
      // One query computes every link, and one commit serves every target.
      const own = statements.filter(
        ({ step, name }) => step === link || (step === undefined && (name === 'query' || target !== null)),
      );
      const times = own.map(({ name, seconds: time }) => `${name} ${time.toFixed(3)}`).join(' ') || null;
      const state = event.kind === 'finish' ? 'done' : 'undone';
      return [
        object,
        link,
        text(rows),
        target,
        seconds.toFixed(3),
        state,
        text(inserts),
        text(updates),
        text(deletes),
        times,
      ];
    });
  },
};

const ERRORS: View = {
  columns: { time: VARCHAR, object: VARCHAR, class: VARCHAR, place: VARCHAR, message: VARCHAR, caught: BOOLEAN },
  rowsOf: (event) =>
    event.kind === 'error' || event.kind === 'caught'
      ? [
          [
            event.time,
            event.object,
            event.class,
            event.position ? placeText(event.position) : null,
            event.message,
            String(event.kind === 'caught'),
          ],
        ]
      : [],
};

export function log(program: Command): void {
  program
    .command('log')
    .description("show a run's trace")
    .argument('[run]', "the run's number (default: the latest)", wholeNumber)
    .option('--monitor', "show each link's state and rows, each target's changes, and each statement's time")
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
