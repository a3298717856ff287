import { Command, CommanderError } from 'commander';
import { failureOf } from '../engine/algebra/failure';
import { threadsForBranches } from '../engine/workspace/threads';
import { version } from '../package.json';
import { bundle } from './commands/bundle';
import { cleansing } from './commands/cleansing';
import { dap } from './commands/dap';
import { diff } from './commands/diff';
import { docs } from './commands/docs';
import { explain } from './commands/explain';
import { exportCommand } from './commands/export-command';
import { glossary } from './commands/glossary';
import { importing } from './commands/import';
import { history } from './commands/history';
import { init } from './commands/init';
import { lineage } from './commands/lineage';
import { log } from './commands/log';
import { lsp } from './commands/lsp';
import { preview } from './commands/preview';
import { profile } from './commands/profile';
import { query } from './commands/query';
import { reconcile } from './commands/reconcile';
import { rule } from './commands/rule';
import { run } from './commands/run';
import { score } from './commands/score';
import { serve } from './commands/serve';
import { test } from './commands/test';
import { trace } from './commands/trace';
import { validate } from './commands/validate';
import { vault } from './commands/vault';
import { FAILED, WRONG_USAGE } from './exit-status';
import { addSharedOptions } from './options';

Object.assign(process.env, threadsForBranches());

const program = new Command('rowline')
  .description('Validates and runs warehouse loads that are written in YAML.')
  .version(version)
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();
addSharedOptions(program);
for (const add of [
  init,
  validate,
  test,
  run,
  preview,
  trace,
  explain,
  query,
  log,
  history,
  profile,
  rule,
  score,
  cleansing,
  glossary,
  vault,
  lineage,
  docs,
  diff,
  bundle,
  exportCommand,
  importing,
  reconcile,
  serve,
  lsp,
  dap,
])
  add(program);

// A reader such as `head` may leave early. That must not stop a load.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = FAILED;
  });
}

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
    return;
  }
  process.exitCode = FAILED;
  const unforeseen = `Rowline has a fault: ${String(error)}. Set ROWLINE_DEBUG=1 for details to report.`;
  console.error(process.env.ROWLINE_DEBUG ? error : `error: ${failureOf(error)?.message ?? unforeseen}`);
});
