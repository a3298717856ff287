import assert from 'node:assert/strict';
import { computeOver } from '../../support/expressions';
import { flowOver, seeded } from '../../support/flows';
import { refused, table } from '../../support/sandbox';

/** Lowrance and Wagner's distance, in which swapped neighbours may be edited again. */
function edits(a: string[], b: string[]): number {
  const d = Array.from({ length: a.length + 1 }, (_, i) => Array.from({ length: b.length + 1 }, (_, j) => i + j));
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const [k, l] = [a.slice(0, i - 1).lastIndexOf(b[j - 1]), b.slice(0, j - 1).lastIndexOf(a[i - 1])];
      const swap = k < 0 || l < 0 ? Infinity : d[k][l] + (i - k - 2) + 1 + (j - l - 2);
      d[i][j] = Math.min(d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]), swap);
    }
  }
  return d[a.length][b.length];
}

function similarity(a: string, b: string) {
  const longer = Math.max([...a].length, [...b].length);
  return Math.floor((100 * (longer - edits([...a], [...b]))) / longer);
}

const matching = (keys: string, columns: string, ...rows: string[]) =>
  flowOver(
    { In: [columns, ...rows] },
    `M: { type: match, from: In, ${keys} }\nLoad: { type: target, from: M, file: out.csv }`,
  );

describe('similarity', () => {
  it('counts characters in any script', async () => {
    const [next, letters] = [seeded(1), [...'abcéЖж語😀']];
    const word = () => Array.from({ length: 1 + next(6) }, () => letters[next(next(2) ? 3 : 8)]).join('');
    const pairs = Array.from({ length: 400 }, () => [word(), word()]);
    const { rows } = await computeOver({ a: 'varchar', b: 'varchar' }, pairs, ['similarity(a, b)']);
    assert.deepEqual(
      rows.flat(),
      pairs.map(([a, b]) => String(similarity(a, b))),
    );
  });
});

describe('match', () => {
  it('ignores accents, strokes, dots and apostrophes, and takes white space for no value', async () => {
    const keys = 'blocks: { K: [k] }, compare: { N: { value: n, by: similarity } }, threshold: 100';
    const rows = [
      'a,Łukasz',
      'a,lukasz',
      "b,O'Neill J.R.",
      'b,ONeill JR',
      'c,Bjørn Æbelø',
      'c,Bjorn Aebelo',
      '\u00a0,x',
      '\u00a0,x',
    ];
    const groups = await matching(keys, 'k varchar; n varchar', ...rows).rows('M.best');
    assert.deepEqual(
      groups.map((row) => row.at(-1)),
      ['2', '2', '2', '1', '1'],
    );
  });

  it('agrees with a plain calculation, in whatever order the rows come', async () => {
    const next = seeded(2);
    const word = () => Array.from({ length: 4 + next(2) }, () => 'abж'[next(3)]).join('');
    const maybe = (text: string) => (next(8) === 0 ? '' : text);
    const people = Array.from({ length: 300 }, (_, id) => ({
      id,
      zip: maybe(`z${next(25)}`),
      year: maybe(String(next(25))),
      name: maybe(word()),
      city: maybe('xy'[next(2)]),
      rank: next(4),
    }));
    type Person = (typeof people)[number];
    const scoreOf = (a: Person, b: Person) => {
      if (!((a.zip && a.zip === b.zip) || (a.year && a.year === b.year)) || !a.name || !b.name) return 0;
      const name = similarity(a.name, b.name);
      return name < 60 ? 0 : a.city && b.city ? Math.floor((3 * name + (a.city === b.city ? 100 : 0)) / 4) : name;
    };
    const expected = people.map((person) => {
      const group = new Set([person]);
      for (const member of group) for (const other of people) if (scoreOf(member, other) >= 80) group.add(other);
      const [best] = [...group].sort((a, b) => b.rank - a.rank || a.id - b.id);
      const closest = Math.max(...people.map((other) => (other === person ? 0 : scoreOf(person, other))));
      return [person.id, best.id, group.size, closest >= 80 ? closest : null].join();
    });
    assert.ok(expected.some((line) => Number(line.split(',')[2]) > 3));

    const keys = `blocks: { Zip: [zip], Year: [year] }, threshold: 80, best: [rank desc],
      compare: { Name: { value: name, by: similarity, weight: 3, at_least: 60 }, City: { value: city } }`.replace(
      /\n\s*/,
      ' ',
    );
    const lines = people.map((person) => Object.values(person).join());
    const results = [];
    for (const rows of [lines, lines.toReversed(), lines.toSorted()])
      results.push(
        await matching(keys, 'id int; zip varchar; year int; name varchar; city varchar; rank int', ...rows).rows('M'),
      );
    assert.deepEqual(results.slice(1), [results[0], results[0]]);
    const bestOf = new Map(results[0].filter((row) => row[10] === '1').map((row) => [row[7], row[0]]));
    const found = results[0]
      .toSorted((a, b) => Number(a[0]) - Number(b[0]))
      .map((row) => [row[0], bestOf.get(row[7]), row[8], row[9]].join());
    assert.deepEqual(found, expected);
  });

  it('builds the best record from the values of several rows, also under the debugger', async () => {
    const sandbox = matching(
      'compare: { N: { value: name, by: phonetic } }, threshold: 100, best: [id desc], best_values: { mail: [], seen: [seen] }',
      'id int; name varchar; mail varchar; seen int',
      ...['1,Meier,a,5', '2,MAYER,b,3', '3,Méyer," ",9', '4,Иван,,', '5,иван!,,', '6,Пётр,,', '7,,,', '8,,,'],
    );
    assert.deepEqual(
      (await sandbox.rows('M.best')).map((row) => row.toSpliced(4, 1)),
      table('8,,,,1', '7,,,,1', '6,Пётр,,,1', '5,иван!,,,2', '3,Méyer,b,3,3'),
    );
    assert.equal((await sandbox.run('Flow', { isDebugged: true })).counts['M.pairs'], 4);
  });

  it('takes no pair that has less than half of the weight to compare, or a missing value that differs', async () => {
    const pairs = (keys: string) =>
      matching(
        `threshold: 50, compare: { A: { value: a }, B: { value: b, ${keys} } }`,
        'a int; b int',
        '1,',
        '1,7',
      ).rows('M.pairs');
    assert.deepEqual(await pairs('weight: 1'), table('1,2,100,100,'));
    assert.deepEqual(await pairs('weight: 2'), []);
    assert.deepEqual(await pairs('if_missing: differ'), table('1,2,50,100,0'));
  });

  it('refuses a block that is too large, with its key', async () => {
    const rows = Array.from({ length: 50_000 }, (_, at) => `${at},${at < 3 ? 'Oslo' : 'Rome'}`);
    const sandbox = matching(
      'blocks: { City: [city] }, threshold: 90, compare: { N: { value: id, by: similarity } }',
      'id int; city varchar',
      ...rows,
    );
    assert.match(
      await sandbox.failure(),
      /block City: 49997 rows have the key \(city: 'Rome'\), and 1000 can be compared/,
    );
  });

  it('follows a chain of matches, up to its limit', async () => {
    const chain = (length: number) =>
      matching(
        "blocks: { Even: ['floor(id / 2)'], Odd: ['floor((id + 1) / 2)'] }, threshold: 1, compare: { All: { value: 1 } }",
        'id int',
        ...Array.from({ length }, (_, at) => String(at)),
      ).rows('M.best');
    assert.deepEqual(await chain(101), table('0,1,101'));
    await refused(chain(102), /a chain of over 100 matches/);
  });

  it('gives no rows for none', async () => {
    assert.deepEqual(await matching('threshold: 1, compare: { A: { value: a } }', 'a int').rows('M'), []);
  });
});
