// Stands in for `rowline` in the acceptance cases, and does each plain `run` under the debugger.
require('tsx/cjs');
require('./debugged-command.ts');
