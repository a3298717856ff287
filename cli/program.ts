import { Command, CommanderError } from 'commander';
import { failureOf } from '../engine/algebra/failure';
import { version } from '../package.json';
import { FAILED, WRONG_USAGE } from './exit-status';
import { addSharedOptions } from './options';

/** Runs the one of these commands that the process's arguments name. */
export function runProgram(commands: readonly ((program: Command) => void)[]): void {
  const program = new Command('rowline')
    .description('Validates and runs warehouse loads that are written in YAML.')
    .version(version)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  addSharedOptions(program);
  for (const add of commands) add(program);

  // A reader such as `head` may leave early. That must not stop a load.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') process.exitCode = FAILED;
    });
  }

  program.parseAsync().catch(report);
}

function report(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
    return;
  }
  process.exitCode = FAILED;
  const unforeseen = `Rowline has a fault: ${String(error)}. Set ROWLINE_DEBUG=1 for details to report.`;
  console.error(process.env.ROWLINE_DEBUG ? error : `error: ${failureOf(error)?.message ?? unforeseen}`);
}
