// Loaded before a measured command, to report its peak resident memory in kilobytes.
const { readFileSync, writeSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

// On Linux, maxRSS starts at that of the process which has started this one.
const peak = () =>
  process.platform === 'linux'
    ? /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
    : process.resourceUsage().maxRSS;

if (isMainThread) process.on('exit', () => writeSync(3, String(peak())));
