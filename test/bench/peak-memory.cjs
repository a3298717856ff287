// Loaded before a measured command, to report its peak resident memory in kilobytes.
const { readFileSync, writeSync } = require('node:fs');

// On Linux, maxRSS starts at that of the process which has started this one.
const peak = () =>
  process.platform === 'linux'
    ? /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
    : process.resourceUsage().maxRSS;

// Each thread writes a line, and the main one the last.
process.on('exit', () => writeSync(3, `${peak()}\n`));
