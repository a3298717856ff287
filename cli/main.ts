import { threadsForBranches } from '../engine/workspace/threads';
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
import { runProgram } from './program';

Object.assign(process.env, threadsForBranches());
runProgram([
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
]);
