import fc from 'fast-check';
import assert from 'node:assert/strict';
import { Sandbox } from '../../support/sandbox';

const RUNS = Number(process.env.RUNS ?? 1);
/** More than DuckDB buffers between two operators, and more than one thread's share. */
const ROWS = 140_000;

/** A link as it has to come out: one column `id`. */
interface Link {
  name: string;
  ids: number[];
  ordered: boolean;
  /** Whether a step has removed the multiples of 7, on which `RISKY` fails. */
  safe: boolean;
}

const RISKY = [
  '12 / (S.id % 7) > 3',
  "cast(ifthenelse(S.id % 7 = 0, 'x', '' || S.id % 7), 'int') < 4",
  '(9223372036854775807 - S.id % 7) + 1 > 9223372036854775804',
];
const meetsRisky = (id: number) => id % 7 < 4;

type Maker = (
  input: Link,
  other: Link,
  n: number,
) => [keys: object, outputs: Partial<Link> & { output?: string }] | undefined;

const query = (keys: object) => ({ type: 'query', as: 'S', ...keys });
const joined = (on: string, more = {}) => query({ join: [{ inner: 'Days', on }], select: { id: 'S.id' }, ...more });
const notSeventh = (id: number) => id % 7 !== 0;
const MAKERS: Record<string, Maker> = {
  guard: ({ ids }) => [query({ where: 'id % 7 != 0' }), { ids: ids.filter(notSeventh), safe: true }],
  list: ({ ids }) => [query({ where: 'id % 7 in (1, 2, 3, 4, 5, 6, 8)' }), { ids: ids.filter(notSeventh), safe: true }],
  split: ({ ids }) => [
    { type: 'case', cases: { Zero: 'id % 7 = 0' } },
    { output: '.otherwise', ids: ids.filter(notSeventh), safe: true },
  ],
  join: ({ ids }) => [joined('day = S.id % 7'), { ids: ids.filter(notSeventh), safe: true, ordered: false }],
  joinThenRisk: ({ ids }, _, n) => [
    joined('day = S.id % 7', { where: RISKY[n % 3] }),
    { ids: ids.filter(notSeventh).filter(meetsRisky), safe: true, ordered: false },
  ],
  riskyFilter: ({ ids, safe }, _, n) =>
    safe ? [query({ where: RISKY[n % 3] }), { ids: ids.filter(meetsRisky) }] : undefined,
  riskyJoin: ({ ids, safe }, _, n) =>
    safe ? [joined(`day = 1 and ${RISKY[n % 3]}`), { ids: ids.filter(meetsRisky), ordered: false }] : undefined,
  riskyKey: ({ ids, safe }, _, n) =>
    safe
      ? [joined(`day = ifthenelse(${RISKY[n % 3]}, 1, 0)`), { ids: ids.filter(meetsRisky), ordered: false }]
      : undefined,
  riskySplit: ({ ids, safe }, _, n) =>
    safe
      ? [
          { type: 'case', cases: { Low: RISKY[n % 3].replaceAll('S.', '') } },
          { output: '.Low', ids: ids.filter(meetsRisky) },
        ]
      : undefined,
  riskyMapping: ({ ids, safe }, _, n) =>
    safe
      ? [
          query({ add: { id: `ifthenelse(${RISKY[n % 3]}, id, id + 7)` } }),
          { ids: ids.map((id) => (meetsRisky(id) ? id : id + 7)) },
        ]
      : undefined,
  sort: ({ ids }) => [query({ order_by: 'id desc' }), { ids: ids.toSorted((a, b) => b - a), ordered: true }],
  limit: ({ ids, ordered }, _, n) =>
    ordered ? [query({ limit: [3, 100_000][n % 2] }), { ids: ids.slice(0, [3, 100_000][n % 2]) }] : undefined,
  distinct: ({ ids }) => [query({ distinct: true }), { ids: [...new Set(ids)], ordered: false }],
  merge: (a, b) =>
    a === b
      ? undefined
      : [
          { type: 'merge', from: [a.name, b.name] },
          { ids: [...a.ids, ...b.ids], safe: a.safe && b.safe, ordered: false },
        ],
};

const plan = fc.record({
  fromFile: fc.boolean(),
  steps: fc.array(fc.tuple(fc.constantFrom(...Object.keys(MAKERS)), fc.nat(2), fc.nat(9), fc.nat(5)), {
    minLength: 2,
    maxLength: 9,
  }),
  targets: fc.array(fc.tuple(fc.nat(9), fc.boolean()), { minLength: 1, maxLength: 3 }),
});

function assertRows(found: unknown[], { name, ids, ordered }: Link) {
  const sorted = (values: number[]) => (ordered ? values : values.toSorted((a, b) => a - b)).join();
  assert.ok(sorted(found.map(Number)) === sorted(ids), `${name} has other rows, or another order`);
}

describe('a random dataflow', () => {
  it('finishes with the rows, order and counts that its steps give one after another', async () => {
    const all = Array.from({ length: ROWS }, (_, id) => id);
    const sandbox = new Sandbox({
      'F.format.yaml': 'columns: { id: bigint }',
      'in.csv': `id,more\n${all.join(',abc\n')},abc\n`,
    });
    const agrees = fc.asyncProperty(plan, async ({ fromFile, steps: choices, targets }) => {
      const steps: Record<string, object> = {
        Rows: { type: 'row_generation', count: ROWS },
        In: fromFile
          ? { type: 'source', file: 'in.csv', format: 'F' }
          : { type: 'query', from: 'Rows', select: { id: 'DI_ROW_ID' } },
        Six: { type: 'row_generation', start: 1, count: 6 },
        Days: { type: 'query', from: 'Six', select: { day: 'DI_ROW_ID' } },
      };
      const links: Link[] = [{ name: 'In', ids: all, ordered: true, safe: false }];
      const recent = (back: number) => links[links.length - 1 - (back % links.length)];
      for (const [at, [maker, back, other, n]] of choices.entries()) {
        const input = recent(back);
        const [keys, made] = MAKERS[maker](input, recent(other), n) ?? [];
        if (!made) continue;
        steps[`S${at}`] = { from: input.name, ...keys };
        links.push({ ...input, ...made, name: `S${at}${made.output ?? ''}` });
      }
      for (const [at, [back, toFile]] of targets.entries()) {
        steps[`T${at}`] = {
          type: 'target',
          from: recent(back).name,
          ...(toFile ? { file: `t${at}.csv` } : { table: `DWH.t${at}`, mode: 'recreate' }),
        };
      }
      sandbox.write({ 'Flow.dataflow.yaml': JSON.stringify({ steps }) });

      const isDebugged = choices.length % 3 === 0;
      const { counts } = await sandbox.run('Flow', { signal: AbortSignal.timeout(30_000), isDebugged });
      assert.deepEqual(
        links.map(({ name }) => counts[name]),
        links.map(({ ids }) => ids.length),
      );
      for (const [at, [back, toFile]] of targets.entries()) {
        if (toFile) assertRows(sandbox.read(`t${at}.csv`).split('\n').slice(1, -1), recent(back));
        else assertRows((await sandbox.query(`from t${at}`)).flat(), { ...recent(back), ordered: false });
      }
      assertRows((await sandbox.rows(recent(0).name, { signal: AbortSignal.timeout(30_000) })).flat(), recent(0));
    });
    await fc.assert(agrees, { numRuns: 25 * RUNS, endOnFailure: true });
  }).timeout(120_000 * RUNS);
});
