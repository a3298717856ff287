import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { median, report } from './report';

/** Runs Node with these arguments. */
export function measureIn(folder: string, ...args: string[]) {
  const started = performance.now();
  const ran = spawnSync(process.execPath, ['--require', join(__dirname, 'peak-memory.cjs'), ...args], {
    cwd: folder,
    // Node would read that file of certificates at every start.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  if (ran.status !== 0) throw new Error(`${args.join(' ')} failed: ${ran.stderr}`);
  return {
    seconds: (performance.now() - started) / 1000,
    megabytes: (Number(ran.output[3]!.trim().split('\n').at(-1)) * 1024) / 1e6,
  };
}

/** The two take turns, so that a busy spell of the machine slows both. Each gives its seconds. */
export function race(
  label: string,
  sides: (() => number)[],
  rounds: number,
  goal: number | undefined,
  rival = 'by hand',
) {
  const pairs = Array.from({ length: rounds }, () => sides.map((side) => side()));
  const [ours, theirs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  report(label, `${ours.toFixed(2)} s, ${rival} ${theirs.toFixed(2)} s`, ours / theirs, goal, '×');
}

/** For a goal that is narrower than the machine's changes of pace. Each round has its own ratio, and their median counts. */
export function closeRace(...[label, [ours, theirs], rounds, goal, rival]: Parameters<typeof race>) {
  const pairs = Array.from({ length: rounds }, () => [ours(), theirs()]);
  const [own, other] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])).toFixed(2));
  report(label, `${own} s, ${rival} ${other} s`, median(pairs.map(([a, b]) => a / b)), goal, '×');
}
