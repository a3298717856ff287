import assert from 'node:assert/strict';
import { flowOver, seeded, tableFile, type Input } from '../../support/flows';
import { MODELS, type Cell, type Row } from './models';

const COLUMNS = 'n int; k int; g varchar; v int';

/** DuckDB works in batches of 2,048 rows. With ROWS=300000 its threads share the work too. */
const SIZES = [0, 1, 40, Number(process.env.ROWS ?? 5000)];

/** Keys repeat, and any column but `n` may be NULL. */
function someRows(count: number, seed: number): Row[] {
  const below = seeded(count + seed);
  const orNull = <T>(value: T) => (below(6) === 0 ? null : value);
  return Array.from({ length: count }, (_, at) => ({
    n: at + 1,
    k: orNull(below(2 + (count >> 2))),
    g: orNull(['a', 'b', 'A'][below(3)]),
    v: orNull(below(6)),
  }));
}

const input = (rows: Row[]): Input => [COLUMNS, ...rows.map(({ n, k, g, v }) => [n, k, g, v].join())];
const lines = (rows: Cell[][]) => rows.map((row) => JSON.stringify(row.map((cell) => cell?.toString() ?? null)));
const keyOf = ({ k, g }: Row) => JSON.stringify([k, g]);
const lastOfEach = (rows: Row[]) => new Map(rows.map((row) => [keyOf(row), row]));

/** A diff of thousands of lines would take minutes. */
function assertSame(actual: string[], expected: string[], what: string) {
  const at = expected.findIndex((line, index) => line !== actual[index]);
  assert.deepEqual([what, actual.length, actual[at]], [what, expected.length, expected[at]]);
}

describe('each step, over NULL and repeated keys', () => {
  for (const [name, { step, outputs }] of Object.entries(MODELS)) {
    it(name, async () => {
      for (const size of SIZES) {
        const [rows, others] = [someRows(size, 1), someRows(size === 1 ? 0 : size || 5, 2)];
        const sandbox = flowOver({ In: input(rows), Other: input(others) }, `Out: { ${step} }`);
        const { counts } = await sandbox.run();
        for (const [output, model] of Object.entries(outputs)) {
          const [link, expected] = [`Out${output}`, lines(model(rows, others))];
          assertSame(lines(await sandbox.rows(link)), expected, `${link} of ${size} rows`);
          assert.equal(counts[link], expected.length);
        }
      }
    });
  }

  const loads = {
    'table_comparison, key_generation and a target': `
      Changes: { type: table_comparison, from: Rows, table: DWH.t, keys: [k, g], detect_deletes: true, generated_key: id }
      Keyed: { type: key_generation, from: Changes, table: DWH.t, column: id }
      Load: { type: target, from: Keyed, table: DWH.t }`,
    'change_capture and a target with keys of its own': `
      Stored: { type: source, table: DWH.t }
      Changes: { type: change_capture, before: Stored, after: Rows, keys: [k, g] }
      Keyed: { type: key_generation, from: Changes, table: DWH.t, column: id }
      Load: { type: target, from: Keyed, table: DWH.t, keys: [k, g] }`,
    upsert: `
      Keyed: { type: key_generation, from: Rows, table: DWH.t, column: id }
      Load: { type: target, from: Keyed, table: DWH.t, keys: [k, g], mode: upsert }`,
  };

  for (const [name, steps] of Object.entries(loads)) {
    it(name, async () => {
      const sandbox = flowOver(
        { In: input([]) },
        `
      Last: { type: remove_duplicates, from: In, keys: [k, g], keep: last }
      Rows: { type: query, from: Last, drop: [n] }${steps}`,
        tableFile('t', 'id bigint; k int; g varchar; v int', ['id']),
      );
      let stored = new Map<string, Row & { id?: Cell }>();
      for (const [seed, size] of [0, 40, 40, SIZES[3], SIZES[3], 1, 0].entries()) {
        const rows = someRows(size, seed);
        const fresh = lastOfEach(rows);
        const { events } = await sandbox.write({ 'In.csv': ['n,k,g,v', ...input(rows).slice(1)].join('\n') }).run();

        const kept = name === 'upsert' ? new Map([...stored, ...fresh]) : fresh;
        const { inserts, updates, deletes } = events
          .flatMap((event) => (event.kind === 'finish' ? event.links! : []))
          .at(-1)!;
        const known = [...fresh].filter(([key]) => stored.has(key));
        assert.deepEqual(
          { inserts, updates, deletes },
          {
            inserts: fresh.size - known.length,
            updates: known.filter(([key, { v }]) => name === 'upsert' || stored.get(key)!.v !== v).length,
            deletes: [...stored.keys()].filter((key) => !kept.has(key)).length,
          },
        );

        const table = await sandbox.query('select k, g, v, id from t');
        const expected = lines([...kept.values()].map(({ k, g, v }) => [k, g, v]));
        assertSame(lines(table.map((row) => row.slice(0, 3))).sort(), expected.sort(), `load ${seed}`);
        const ids = new Map(table.map(([k, g, , id]) => [JSON.stringify([k && Number(k), g]), id]));
        for (const [key] of known) assert.equal(ids.get(key), stored.get(key)!.id);
        stored = new Map([...kept].map(([key, row]) => [key, { ...row, id: ids.get(key) }]));
      }
    });
  }

  it('map_cdc_operation, whether or not it takes the net effect', async () => {
    for (const [size, keys] of SIZES.flatMap((size) => [[size, '[k, g]'] as const, [size, '[]'] as const])) {
      const stored = lastOfEach(someRows(size, 3));
      const start = [...stored.values()];
      // Few enough changes to each key for them to be applied one by one.
      const log = someRows(size, 4)
        .filter(({ k, n }) => k !== null || n < 100)
        .flatMap((row) => {
          const old = stored.get(keyOf(row));
          const changes: [string, Row][] = !old
            ? [['I', row]]
            : row.v === 0
              ? [['D', old]]
              : [
                  ['B', old],
                  ['U', row],
                ];
          if (changes[0][0] === 'D') stored.delete(keyOf(row));
          else stored.set(keyOf(row), row);
          return changes.map(([letter, { k, g, v }]) => [row.n, letter, k, g, v].join());
        });
      const sandbox = flowOver(
        { Start: input(start), Log: ['seq int; op varchar; k int; g varchar; v int', ...log] },
        `
        Changes: { type: map_cdc_operation, from: Log, sequence: [seq], operation: op, keys: ${keys} }
        Load: { type: target, from: Changes, table: DWH.t, keys: [k, g] }`,
        tableFile('t', 'k int; g varchar; v int'),
      );
      await sandbox.query(
        `create table t as select k, g, v from read_csv(${sandbox.sqlPath('Start.csv')},
          header = true, columns = {n: 'int', k: 'int', g: 'varchar', v: 'int'})`,
      );
      assert.deepEqual((await sandbox.run()).warnings, []);
      const expected = lines([...stored.values()].map(({ k, g, v }) => [k, g, v]));
      assertSame(lines(await sandbox.query('from t')).sort(), expected.sort(), `${size} rows by ${keys}`);
    }
  });

  it('hierarchy_flattening', async () => {
    for (const size of SIZES) {
      const below = seeded(size);
      const parents = Array.from({ length: size }, (_, node) => (node === 0 || below(20) === 0 ? null : below(node)));
      const pathOf = (node: number): number[] => (parents[node] === null ? [node] : [...pathOf(parents[node]), node]);
      const paths = parents.map((_, node) => pathOf(node));
      const depth = paths.reduce((most, path) => Math.max(most, path.length - 1), 0);
      const inner = new Set(parents);
      const rows = parents.map((parent, node) => `${parent ?? ''},${node}`);
      const sandbox = flowOver(
        { In: ['parent int; child int', ...rows, ...rows.slice(0, 3)] },
        `
        Pairs: { type: hierarchy_flattening, from: In, parent: parent, child: child }
        Paths: { type: hierarchy_flattening, from: In, parent: parent, child: child, mode: horizontal, max_depth: ${depth} }`,
      );
      const pairs = paths.flatMap((path, node) =>
        path.map((ancestor, at) => [ancestor, node, path.length - 1 - at, Number(at === 0), Number(!inner.has(node))]),
      );
      const levels = paths.map((path, node) => [
        node,
        path.length - 1,
        ...Array.from({ length: depth + 1 }, (_, at) => path[at] ?? null),
      ]);
      assertSame(lines(await sandbox.rows('Pairs')).sort(), lines(pairs).sort(), `pairs of ${size}`);
      assertSame(lines(await sandbox.rows('Paths')).sort(), lines(levels).sort(), `paths of ${size}`);
    }
  });
});
