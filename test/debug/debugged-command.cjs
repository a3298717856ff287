// Stands in for `rowline` in the acceptance cases, and does each plain `run` under the debugger.
process
  .getBuiltinModule('node:module')
  .createRequire(process.argv[1])('tsx/cjs/api')
  .require('./debugged-command.ts', process.argv[1]);
