import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { diagramOf } from '../../engine/designer/draw';
import { Drafts } from '../../engine/editor/drafts';
import { DIST } from '../../scripts/paths';
import type { FromWorker, ToWorker } from '../../server/worker/protocol';
import { layOutFlow } from '../../webview/designer/picture/flow-layout';
import { median, report } from './report';

const ROUNDS = 9;
const SMALL_ROWS = 5000;

/** The sides take turns. Each gives its seconds. */
async function race(label: string, large: () => Promise<number>, small: () => Promise<number>, goal: number) {
  const pairs = [];
  for (let round = 0; round < ROUNDS; round++) pairs.push([await large(), await small()]);
  const [a, b] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  report(label, `${a.toFixed(3)} s, small ${b.toFixed(3)} s`, a / b, goal, '×');
}

/** From the start of the worker until its first page has come. `folder` has the file of the other benchmarks. */
export async function benchViewData(folder: string) {
  const [start, file] = [Buffer.alloc(1_000_000), openSync(join(folder, 'orders.csv'), 'r')];
  readSync(file, start);
  closeSync(file);
  writeFileSync(
    join(folder, 'few.csv'),
    `${start
      .toString()
      .split('\n')
      .slice(0, SMALL_ROWS + 1)
      .join('\n')}\n`,
  );
  const firstPage = (data: string, link: string, filter: string) => async () => {
    const steps = {
      All: { type: 'source', file: data, format: 'Order' },
      Half: { type: 'query', from: 'All', where: 'quantity > 10' },
    };
    const [started, dataflow] = [performance.now(), 'Viewed.dataflow.yaml'];
    const worker = fork(join(DIST, 'worker.js'), { execArgv: [] });
    const send = (message: ToWorker) => worker.send(message);
    send({ kind: 'view', folder, subject: { dataflow, link }, texts: [[dataflow, JSON.stringify({ steps })]] });
    send({ kind: 'page', offset: 0, choice: { sort: [], filters: Object.assign([], { [QUANTITY]: filter }) } });
    const answer = await new Promise<FromWorker>((resolve) =>
      worker.on('message', (message: FromWorker) => ['page', 'refusal'].includes(message.kind) && resolve(message)),
    );
    const seconds = (performance.now() - started) / 1000;
    send({ kind: 'cancel' });
    await once(worker, 'close');
    assert.ok(answer.kind === 'page' && answer.page.rows.length === 1000, JSON.stringify(answer).slice(0, 300));
    assert.ok(answer.page.rows.every((row) => Number(row[QUANTITY]) > 10));
    return seconds;
  };
  await race('First page, query', firstPage('orders.csv', 'Half', ''), firstPage('few.csv', 'Half', ''), 2);
  await race('First page, grid', firstPage('orders.csv', 'All', '> 10'), firstPage('few.csv', 'All', '> 10'), 2);
}

const QUANTITY = 4;

/** From a new text to its positions: parsing, checking, the diagram and its layout. */
export async function benchDiagram() {
  let round = 0;
  const draw = (count: number) => async () => {
    const steps: Record<string, object> = { S0: { type: 'row_generation', cycle: { a: ['x'], b: ['y'], c: ['z'] } } };
    for (let at = 1; at < count - 1; at++) {
      const [last, main] = [`S${at - 1}`, `S${at - 2}`];
      steps[`S${at}`] = [
        { type: 'query', from: main, where: "a <> 'q'" },
        { type: 'query', from: last, add: { a: 'upper(a)' } },
        { type: 'row_generation' },
        { type: 'lookup', from: main, reference: last, on: `${last}.DI_ROW_ID = ${main}.DI_ROW_ID` },
        { type: 'target', from: last, file: `${at}.csv` },
      ][at % 5];
    }
    // Another shape each time, or the layout would be kept.
    steps.Look = { type: 'peek', from: `S${(round++ % 3) * 5 + 1}` };
    const started = performance.now();
    const diagram = diagramOf(new Drafts([['F.dataflow.yaml', JSON.stringify({ steps }, null, 1)]]), 'F.dataflow.yaml');
    assert.ok(diagram?.kind === 'flow');
    const { boxes } = await layOutFlow(diagram);
    const seconds = (performance.now() - started) / 1000;
    assert.deepEqual(
      [boxes.length, diagram.nodes.flatMap(({ problems }) => problems.filter(({ severity }) => severity === 'error'))],
      [count, []],
    );
    return seconds;
  };
  for (let warming = 0; warming < 3; warming++) await draw(200)();
  await race('Diagram, 200 steps', draw(200), draw(20), 12);
}
