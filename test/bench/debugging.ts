import assert from 'node:assert/strict';
import { Debugger } from '../debug/client';
import { median, report } from './report';
import { ROWS } from './workloads';

const LATE = 4_900_000;
const MEMORY = '256MB';

/** From the start of the adapter until the row has been read. */
async function stopAt(folder: string, name: string, at: string, condition: string) {
  const [file, started] = [`${name}.dataflow.yaml`, performance.now()];
  const session = await new Debugger(folder).start(file, { [file]: [{ at, condition }] }, { memory: MEMORY }, true);
  assert.match(await session.stop(), /^breakpoint/);
  const row = await session.values();
  return { session, row, seconds: (performance.now() - started) / 1000 };
}

/** A step, with all that the editor then asks for. */
async function step(session: Debugger, move: string) {
  const started = performance.now();
  await session.go(move);
  await session.values();
  const { link, inputs } = await session.ask('rowlineStop');
  for (const each of [link, ...inputs]) await session.ask('rowlinePassedRows', { link: each });
  return performance.now() - started;
}

export async function benchDebugger(folder: string, plainRun: (...args: string[]) => number) {
  for (const [label, name, at, condition] of [
    ['Stop, source', 'Filter_And_Map', 'Orders:', `id >= ${LATE - 1}`],
    ['Stop, target', 'Filter_And_Map', 'Save:', `id >= ${LATE - 1}`],
    ['Stop, sorted', 'Sort', 'Save:', `customer_id >= ${(100_000 * LATE) / ROWS}`],
  ]) {
    const [debugged, plain]: number[][] = [[], []];
    for (let round = 0; round < 5; round++) {
      const { session, row, seconds } = await stopAt(folder, name, at, condition);
      const [column, least] = condition.split(' >= ');
      assert.ok(Number(row[column]) - Number(least) < 20);
      await session.end();
      debugged.push(seconds);
      plain.push(plainRun(name, '--memory', MEMORY));
    }
    report(
      label,
      `${median(debugged).toFixed(2)} s, plain run ${median(plain).toFixed(2)} s`,
      median(debugged) / median(plain),
      3,
      '×',
    );
  }

  // The grid's page is equally full in both.
  const sessions = [];
  for (const id of [ROWS - 200, 0])
    sessions.push((await stopAt(folder, 'Filter_And_Map', 'Orders:', `id = ${id}`)).session);
  for (const [label, move] of [
    ['Step Over', 'next'],
    ['Step Back', 'stepBack'],
    ['Step Into', 'stepIn'],
  ]) {
    const times: number[][] = [[], []];
    for (let round = 0; round < 41; round++)
      for (const [at, session] of sessions.entries()) times[at].push(await step(session, move));
    const [last, first] = times.map(median);
    report(label, `${last.toFixed(0)} ms at the end, ${first.toFixed(0)} ms at first`, last / first, 1.25, '×');
  }
  for (const session of sessions) await session.end();
}
