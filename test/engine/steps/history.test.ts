import fc from 'fast-check';
import assert from 'node:assert/strict';
import { flowOver, tableFile } from '../../support/flows';
import { table, type Sandbox } from '../../support/sandbox';

type Cell = string | null;

/** A change of `city` makes a new version, and one of `phone` does not. */
interface State {
  city: Cell;
  phone: Cell;
}

interface Version extends State {
  k: Cell;
  from: number;
  /** Left out while it is open. */
  to?: number;
}

const design = fc.record({
  close: fc.constantFrom('same', 'day_before'),
  hasFlag: fc.boolean(),
  hasLowDate: fc.boolean(),
  highDate: fc.constantFrom('9999-12-31', null),
  hasSurrogate: fc.boolean(),
});
type Design = typeof design extends fc.Arbitrary<infer T> ? T : never;

const KEYS = ['a', 'b', 'A', null];
const state = fc.record({ city: fc.constantFrom('Oslo', 'oslo', null), phone: fc.constantFrom('1', '2', null) });
const dateOf = (day: number) => new Date(Date.UTC(2020, 0, day)).toISOString().slice(0, 10);
const LOW_DAY = -100;
const RUNS = { numRuns: Number(process.env.RUNS ?? 1) * 8 };

/** The plain way: one change at a time, on a list. */
class History {
  readonly versions: Version[] = [];

  constructor(private readonly design: Design) {}

  change(k: Cell, day: number, now: State | undefined) {
    const open = this.versions.find((each) => each.k === k && each.to === undefined);
    if (open && now?.city === open.city) return void (open.phone = now.phone);
    if (open) open.to = day;
    const isFirst = this.design.hasLowDate && !this.versions.some((each) => each.k === k);
    if (now) this.versions.push({ k, ...now, from: isFirst ? LOW_DAY : day });
  }

  rows() {
    const { close, highDate, hasFlag } = this.design;
    return this.versions.map(({ k, city, phone, from, to }) => [
      ...[k, city, phone, dateOf(from)],
      to === undefined ? highDate : dateOf(close === 'same' ? to : to - 1),
      hasFlag ? (to === undefined ? 'Y' : 'N') : null,
    ]);
  }
}

function projectFor({ close, hasFlag, hasLowDate, highDate, hasSurrogate }: Design, changes: string, own: string) {
  const keys = [
    `${own}, valid_from: since, valid_to: until, compare: [city], close: ${close}, high_date: ${highDate}`,
    ...(hasFlag ? ['current_flag: is_open'] : []),
    ...(hasLowDate ? [`low_date: ${dateOf(LOW_DAY)}`] : []),
  ];
  const columns = 'id bigint; k varchar; city varchar; phone varchar; since date; until date; is_open varchar(1)';
  return flowOver(
    { In: ['n int; op varchar; day date; k varchar; city varchar; phone varchar'] },
    `
      ${changes}
      Versions: { type: history_preserving, from: Changes, ${keys.join(', ')} }
      Keyed: { type: key_generation, from: Versions, table: DWH.dim, column: id }
      Load: { type: target, table: DWH.dim, ${hasSurrogate ? 'from: Keyed' : 'from: Versions, keys: [k, since]'} }`,
    {
      ...tableFile('dim', columns, hasSurrogate ? ['id'] : []),
      'rowline.yaml': 'version: 1\nparameters: { $$Day: "" }',
    },
  );
}

const stored = (sandbox: Sandbox) => sandbox.query('select * from dim order by all');
const sorted = (rows: Cell[][]) => rows.map((row) => JSON.stringify(row)).sort();

async function load(sandbox: Sandbox, rows: (Cell | number)[][], day = 0) {
  sandbox.write({ 'In.csv': ['n,op,day,k,city,phone', ...rows.map((row) => row.join())].join('\n') });
  const { counts, warnings } = await sandbox.run('Flow', { set: [['Day', dateOf(day)]] });
  assert.deepEqual(warnings, []);
  return counts.Load;
}

async function assertSound(sandbox: Sandbox, model: History, { close }: Design) {
  assert.deepEqual(sorted((await stored(sandbox)).map((row) => row.slice(1))), sorted(model.rows()));
  const overlaps = await sandbox.query(`
    from dim a join dim b on a.k is not distinct from b.k and a.rowid != b.rowid and a.since <= b.since
    where b.since ${close === 'same' ? '<' : '<='} coalesce(a.until, date '9999-12-31')`);
  assert.deepEqual(overlaps, []);
}

describe('history', function () {
  this.timeout(RUNS.numRuns * 10_000);

  it('of any snapshots has one open version a key, no overlaps, and stays as it is if one is loaded again', () => {
    const snapshot = fc.array(fc.option(state, { nil: undefined, freq: 3 }), { minLength: 4, maxLength: 4 });
    const holds = fc.asyncProperty(
      design,
      fc.array(snapshot, { minLength: 3, maxLength: 5 }),
      async (design, snapshots) => {
        const sandbox = projectFor(
          design,
          `Rows: { type: query, from: In, select: [k, city, phone] }
      Changes: { type: table_comparison, from: Rows, table: DWH.dim, keys: [k], detect_deletes: true }`,
          'effective: $$Day',
        );
        const model = new History(design);
        for (const [at, states] of snapshots.entries()) {
          const day = 1 + at * at;
          const rows = states.flatMap((now, key) => (now ? [[key, '', '', KEYS[key], now.city, now.phone]] : []));
          await load(sandbox, rows, day);
          KEYS.forEach((k, key) => model.change(k, day, states[key]));
          await assertSound(sandbox, model, design);
          const open = await sandbox.query("select k from dim where coalesce(until, date '9999-12-31') = '9999-12-31'");
          assert.deepEqual(sorted(open), sorted(KEYS.filter((_, key) => states[key]).map((k) => [k])));
          assert.equal(await load(sandbox, rows, day + (at % 2)), 0);
        }
      },
    );
    return fc.assert(holds, RUNS);
  });

  it('of any change log is the same however the log is cut, and stays as it is if the log is loaded again', () => {
    const change = fc.tuple(fc.constantFrom(...KEYS), fc.option(state, { nil: undefined, freq: 4 }));
    const log = fc.array(fc.array(change, { maxLength: 12, size: 'max' }), { minLength: 2, maxLength: 3 });
    const holds = fc.asyncProperty(design, log, async (design, parts) => {
      const sandbox = projectFor(
        design,
        'Changes: { type: map_cdc_operation, from: In, sequence: [n], operation: op }',
        'table: DWH.dim, keys: [k], effective: day',
      );
      const model = new History(design);
      const all: (Cell | number)[][] = [];
      let day = 0;
      for (const part of parts) {
        const rows = part.flatMap(([k, now]) => {
          // A low date hides that such a delete came before the first version.
          if (!now && design.hasLowDate && !model.versions.some((each) => each.k === k)) return [];
          model.change(k, ++day, now);
          return [[day, now ? 'U' : 'D', dateOf(day), k, now?.city ?? null, now?.phone ?? null]];
        });
        all.push(...rows);
        await load(sandbox, rows.toReversed());
        await assertSound(sandbox, model, design);
        assert.equal(await load(sandbox, all), 0);
      }
    });
    return fc.assert(holds, RUNS);
  });

  const DIM = tableFile('dim', 'id int; k int; city varchar; since datetime; until datetime', ['id']);
  const ofLog = (keys = '') =>
    flowOver(
      { In: ['k int; city varchar; at datetime'] },
      `
      Versions: { type: history_preserving, from: In, table: DWH.dim, keys: [k], effective: at, valid_from: since, valid_to: until${keys} }
      Keyed: { type: key_generation, from: Versions, table: DWH.dim, column: id }
      Load: { type: target, from: Keyed, table: DWH.dim }`,
      DIM,
    );
  const withRows = (sandbox: Sandbox, ...rows: string[]) =>
    sandbox.write({ 'In.csv': ['k,city,at', ...rows].join('\n') });

  it('refuses a change that would rewrite the past, and one without a time', async () => {
    const sandbox = withRows(ofLog(), '1,Oslo,2020-01-01', '1,Lima,2020-03-01');
    await sandbox.run();
    const before = await stored(sandbox);
    assert.match(
      await withRows(sandbox, '2,Rome,2020-01-01', '1,Pune,2020-02-01').failure(),
      /\(k: 1\) at 2020-02-01.*too late.*2020-03-01/,
    );
    assert.match(
      await withRows(sandbox, '3,Rome,').failure(),
      /Step Versions.*'effective' is NULL for the key \(k: 3\)\. Give it a value/,
    );
    assert.deepEqual(await stored(sandbox), before);
  });

  it('takes the last of the changes of one moment, and keeps a version that a later load closes at its start', async () => {
    const sandbox = withRows(ofLog(', high_date: null'), '1,Oslo,2020-01-01 08:00:00', '1,Lima,2020-01-01 08:00:00');
    await sandbox.run();
    await withRows(sandbox, '1,Pune,2020-01-01 08:00:00').run();
    assert.deepEqual(
      await stored(sandbox),
      table('1,1,Lima,2020-01-01 08:00:00,2020-01-01 08:00:00', '2,1,Pune,2020-01-01 08:00:00,'),
    );
    assert.equal((await sandbox.run()).counts.Load, 0);
  });

  it('ends a key that an update has changed, and refuses a logged delete without a time', async () => {
    const sandbox = flowOver(
      {
        In: [
          'n int; op varchar; k int; city varchar; at datetime',
          '1,I,1,Oslo,2020-01-01',
          '2,B,1,Oslo,2020-02-01',
          '2,U,9,Oslo,2020-02-01',
        ],
      },
      `
      Log: { type: map_cdc_operation, from: In, sequence: n, operation: op }
      Versions: { type: history_preserving, from: Log, table: DWH.dim, keys: [k], effective: at, valid_from: since, valid_to: until, high_date: null }
      Keyed: { type: key_generation, from: Versions, table: DWH.dim, column: id }
      Load: { type: target, from: Keyed, table: DWH.dim }`,
      DIM,
    );
    await sandbox.run();
    await sandbox.run();
    assert.deepEqual(
      await stored(sandbox),
      table('1,1,Oslo,2020-01-01 00:00:00,2020-02-01 00:00:00', '2,9,Oslo,2020-02-01 00:00:00,'),
    );
    assert.match(
      await sandbox.write({ 'In.csv': 'n,op,k,city,at\n3,D,9,,' }).failure(),
      /'effective' is NULL for the key \(k: 9\)/,
    );
  });

  it('of snapshots with their own times reopens a key that comes back, and never drops a change as old', async () => {
    const sandbox = flowOver(
      { In: ['k int; city varchar; at datetime'] },
      `
      Changes: { type: table_comparison, from: In, table: DWH.dim, keys: [k], detect_deletes: true }
      Versions: { type: history_preserving, from: Changes, effective: at, valid_from: since, valid_to: until, high_date: null }
      Keyed: { type: key_generation, from: Versions, table: DWH.dim, column: id }
      Load: { type: target, from: Keyed, table: DWH.dim }`,
      DIM,
    );
    const [oslo, lima, rome] = ['1,Oslo,2020-01-01', '1,Lima,2020-02-01', '2,Rome,2020-01-01'];
    for (const rows of [[oslo, rome], [lima], [lima, rome]]) await withRows(sandbox, ...rows).run();
    assert.deepEqual(
      await sandbox.query(
        'select until is null, since > lag(until) over (order by id) from dim where k = 2 order by id',
      ),
      table('false,', 'true,true'),
    );
    assert.match(await withRows(sandbox, oslo, rome).failure(), /\(k: 1\) at 2020-01-01.*too late/);
  });

  it('removes the open version for a delete if it is asked to, and keeps only a flag if there are no dates', async () => {
    const sandbox = flowOver(
      { In: ['k int; city varchar', '1,Oslo', '2,Rome'] },
      `
      Changes: { type: table_comparison, from: In, table: DWH.dim, keys: [k], detect_deletes: true, generated_key: id }
      Versions: { type: history_preserving, from: Changes, current_flag: live, flag_values: [1, 0], deletes: delete }
      Keyed: { type: key_generation, from: Versions, table: DWH.dim, column: id, increment: 10 }
      Load: { type: target, from: Keyed, table: DWH.dim }`,
      tableFile('dim', 'id int; k int; city varchar; live int', ['id']),
    );
    await sandbox.run();
    await sandbox.write({ 'In.csv': 'k,city\n1,Lima' }).run();
    assert.deepEqual(await stored(sandbox), table('10,1,Oslo,0', '30,1,Lima,1'));
  });
});
