import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { globSync } from 'tinyglobby';
import { ROOT } from './paths';

/** Each runs in a process of its own, beside others. Suites that share a server are in one, and the longest come first. */
const GROUPS = [
  /^test\/(vscode|browser)\//,
  /^test\/(servers\/|faults\/|examples|willibald)/,
  /^test\/engine\/(connectors|functions|runtime)\//,
  /^test\/engine\//,
  /^test\/(cli|debug)\//,
  /./,
];

const TALLY = /^(\d+) passed, (\d+) failed(?:, (\d+) skipped)?$/;
const MOST_AT_ONCE = 4;

const options = process.argv.slice(2);
const files = globSync('test/**/*.test.ts', { cwd: ROOT }).sort();
const groups = GROUPS.map((group) => ({
  files: files.filter((file) => GROUPS.find((each) => each.test(file)) === group),
  // It holds the lines until those of the groups before it have been shown.
  report: new PassThrough({ highWaterMark: 1 << 30 }),
}));

async function runGroups(waiting: typeof groups): Promise<void> {
  for (let group; (group = waiting.shift()); group.report.end()) {
    const args = [require.resolve('mocha/bin/mocha.js'), ...group.files, ...options];
    const mocha = spawn(process.execPath, args, { cwd: ROOT });
    for (const stream of [mocha.stdout, mocha.stderr]) stream.pipe(group.report, { end: false });
    const [status] = (await once(mocha, 'close')) as [number | null];
    if (status !== 0) process.exitCode = 1;
  }
}

async function showReports(): Promise<void> {
  let totals = [0, 0, 0];
  for (const { report } of groups)
    for await (const line of createInterface(report)) {
      const counts = TALLY.exec(line)?.slice(1);
      if (counts) totals = totals.map((sum, at) => sum + Number(counts[at] ?? 0));
      else console.log(line);
    }
  const [passed, failed, skipped] = totals;
  console.log(`${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`);
}

const waiting = [...groups];
for (let count = Math.min(availableParallelism(), MOST_AT_ONCE); count > 0; count--) void runGroups(waiting);
void showReports();
