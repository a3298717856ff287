import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { globSync } from 'tinyglobby';
import { ROOT } from './paths';
import { SETS } from './test-groups';

const TALLY = /^(\d+) passed, (\d+) failed(?:, (\d+) skipped)?$/;
const MOST_AT_ONCE = 4;

const [set = '', ...options] = process.argv.slice(2);
const chosen = SETS[set] ?? [];
const files = globSync('test/**/*.test.ts', { cwd: ROOT }).sort();
const groups = chosen.map((group) => ({
  ...group,
  files: files.filter((file) => chosen.find((each) => each.files.test(file)) === group),
  // It holds the lines until those of the groups before it have been shown.
  report: new PassThrough({ highWaterMark: 1 << 30 }),
}));

async function runGroups(waiting: typeof groups): Promise<void> {
  for (let group; (group = waiting.shift()); group.report.end()) {
    const args = [require.resolve('mocha/bin/mocha.js'), ...group.files, ...(group.options ?? []), ...options];
    const mocha = spawn(process.execPath, args, { cwd: ROOT, env: { ...process.env, ...group.env } });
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
  if (passed === 0) process.exitCode = 1;
  console.log(`${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`);
}

async function runAll(): Promise<void> {
  await runGroups(groups.filter(({ isAlone }) => isAlone));
  const others = groups.filter(({ isAlone }) => !isAlone);
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), MOST_AT_ONCE) }, () => runGroups(others)));
}

void Promise.all([runAll(), showReports()]);
