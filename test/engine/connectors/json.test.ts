import assert from 'node:assert/strict';
import { refused, table } from '../../support/sandbox';
import { readFile, writing } from './reading';

const flat = { id: 'int', amount: 'decimal(38,2)', name: 'varchar(5)' };
const nested = {
  id: 'int',
  customer: { columns: { name: 'varchar', since: { type: 'date', header: 'first day', pattern: 'dd.mm.yyyy' } } },
  lines: {
    list: true,
    columns: { price: { type: 'decimal(30,2)', nullable: false }, tags: { type: 'varchar', list: true } },
  },
};
const ORDER =
  '{"id":1,"customer":{"name":"A \\"1\\"","first day":"02.01.2024"},"lines":[{"price":1234567890123456789012345678.91,"tags":["x",null]}]}';

describe('a JSON file', () => {
  const read = (content: string, more: object = {}) =>
    readFile('in.json', content, { type: 'json', columns: flat, ...more });
  const [one, two] = [
    '{"id": 1, "amount": 123456789012345678901234567890.12, "name": "Zoë"}',
    '{"id": 2, "amount": 1.5e1}',
  ];
  const savedAs: Record<string, [string, object?]> = {
    'a list': [`[${one}, ${two}]`],
    'a byte-order mark, CRLF and indents': [`\uFEFF[\r\n\t${one},\r\n\t${two}\r\n]\r\n`],
    'one object after another': [`${one}\n${two}`],
    'keys in capitals, others, and numbers in quotes': [
      `[${one.replace('"id": 1', '"more": [{"id": 9}], "ID": "1"')}, ${two}]`,
    ],
    'a path': [`{"meta": {"rows": [1]}, "Data": {"rows": [${one}, ${two}]}, "next": null}`, { path: 'data/rows' }],
    'a list on the path': [`{"days": [{"rows": [${one}]}, {"rows": null}, {"rows": ${two}}]}`, { path: 'days/rows' }],
  };
  for (const [how, [content, more]] of Object.entries(savedAs))
    it(`with ${how} reads as a clean one`, async () =>
      assert.deepEqual(await read(content, more), table('1,123456789012345678901234567890.12,Zoë', '2,15.00,')));

  for (const [how, content, message, more] of [
    ['is cut off', `[\n${one},\n{"id": 2`, /in.json:3: The file ends inside a value. It seems to be cut off/],
    ['is cut off between rows', `[\n${one}`, /in.json:2: The file ends/],
    ['is empty', ' ', /in.json:1: The file is empty/],
    ['lacks a comma', `[\n${one}\n${two}]`, /in.json:3: This is no JSON: , or \] has to stand here/],
    ['has a key with two values', '[\n{"id": 1,\n"id": 2}]', /in.json:3: This is no JSON: Duplicate key/],
    ['has one in two spellings', '[{"Id": 1, "ID": 2}]', /in.json:1: ID: it is given twice/],
    ['has a fraction for an int', '[\n\n{"id": 1.5}]', /in.json:3: id: '1.5' is no int/],
    ['has a list for an int', '[{"id": [1]}]', /id: a list is no int/],
    ['has half a character', '[{"name": "\\ud83d"}]', /name: it holds half a character/],
    [
      'has its rows further in',
      `{"value": [${one}]}`,
      /none of the columns, but value. If the rows are inside it, set 'path'/,
    ],
    [
      'lacks the path',
      '{"values": []}',
      /It has no 'value', which 'path' names. Did you mean 'values'/,
      { path: 'value' },
    ],
    ['has null on its path', '{"data": null, "errors": [1]}', /It has no/, { path: 'data/orders' }],
    ['is nested without end', '['.repeat(1e6), /nested 100 levels deep/],
  ] as const)
    it(`is refused if it ${how}`, () => refused(read(content, more), message));

  it('has offsets from UTC only where its format says what becomes of them', async () => {
    const content = JSON.stringify([
      { at: '2024-01-01T00:30:00.5+01:00', day: '2024-01-02-05:00', time: '23:45-0030' },
      { at: '2024-01-01 10:00:00-05', day: '2024-01-02T00:00:00+01:00', time: 'PT13H5M' },
      { at: '2024-01-01T10:00:00Z', day: '2024-01-02Z', time: '10:00:01' },
    ]);
    const columns = { at: 'datetime', day: 'date', time: 'time' };
    await refused(read(content, { columns }), /\+01:00' has an offset from UTC, and the format has no 'offsets'/);
    assert.deepEqual(await read(content, { columns, offsets: 'to_utc' }), [
      ['2023-12-31 23:30:00.5', '2024-01-02', '00:15:00'],
      ['2024-01-01 15:00:00', '2024-01-02', '13:05:00'],
      ['2024-01-01 10:00:00', '2024-01-02', '10:00:01'],
    ]);
    assert.deepEqual((await read(content, { columns, offsets: 'drop' }))[0], [
      '2024-01-01 00:30:00.5',
      '2024-01-02',
      '23:45:00',
    ]);
  });

  it('tells keys apart that differ only in letter case', async () => {
    const content = '[{"E": 1, "e": "a"}]';
    assert.deepEqual(await read(content, { columns: { e: 'varchar' } }), table('a'));
    assert.deepEqual(
      await read(content, { columns: { e: 'varchar', at: { type: 'int', header: 'E' } } }),
      table('a,1'),
    );
  });

  it('is not written with a year that its pattern would move', async () => {
    const format = { type: 'json', date: 'dd.mm.yy', columns: { day: 'date' } };
    const project = writing('out.json', format, [{ day: '1950-01-01' }, { day: '2049-12-31' }], { day: 'date' });
    await project.run('Write');
    assert.deepEqual(await project.rows('In'), table('1950-01-01', '2049-12-31'));
    const failure = await project.write({ 'rows.json': '[{"day": "1949-12-31"}]' }).failure('Write');
    assert.match(failure, /1949-12-31 would be read in another century/);
  });

  it('is read across the ends of its blocks', async () => {
    const rows = Array.from({ length: 40_000 }, (_, id) => ({ id, name: `é"${id % 100}`, pad: 'x'.repeat(id % 50) }));
    assert.deepEqual(
      await read(JSON.stringify({ rows }, null, 1), { path: 'rows' }),
      rows.map(({ id, name }) => [String(id), null, name]),
    );
  });

  it('has nested rows and lists, whose numbers stay exact', async () => {
    assert.deepEqual(await read(`[${ORDER}, {"id": 2, "lines": []}]`, { columns: nested }), [
      [
        '1',
        '{"name":"A \\"1\\"","since":"2024-01-02"}',
        '[{"price":1234567890123456789012345678.91,"tags":["x",null]}]',
      ],
      ['2', null, '[]'],
    ]);
  });

  it('names what does not fit by its path, and rejects the row', async () => {
    const content = '[{"id": 1},\n{"id": 2, "lines": [{"price": 1}, {"price": 0.001}, {}]}]';
    assert.deepEqual(
      await readFile('in.json', content, { type: 'json', columns: nested }, { on_error: 'reject' }, 'In.rejects'),
      [
        [
          'in.json',
          '2',
          "lines[2].price: '0.001' is no decimal(30,2); lines[3].price: a value is required",
          content.slice(12, -1),
        ],
      ],
    );
  });

  it('is written with its names, patterns and path', async () => {
    const project = writing(
      'out.json',
      { type: 'json', path: 'a/b', columns: nested },
      `[${ORDER}, {"id": 2}]`,
      nested,
    );
    await project.run('Write');
    assert.equal(project.read('out.json'), `{"a":{"b":[\n${ORDER},\n{"id":2,"customer":null,"lines":null}\n]}}\n`);
    await project.write({ 'rows.json': '[]' }).run('Write');
    assert.deepEqual(JSON.parse(project.read('out.json')), { a: { b: [] } });
  });
});

describe('a file of JSON Lines', () => {
  const columns = { ...flat, day: 'date', rate: 'double', ok: 'boolean' };
  const read = (content: string, keys = {}, link?: string) =>
    readFile('in.jsonl', content, { type: 'jsonl', columns }, keys, link);
  const FIRST = '{"id":1,"amount":1.10,"name":"a","day":"2024-02-29","rate":0.1,"ok":true}\n';

  for (const [line, expected] of [
    ['{"id":2,"amount":1234567890123456.78}', '2,1234567890123456.78,,,,'],
    ['{"id":2,"amount":9999999999999.99}', '2,9999999999999.99,,,,'],
    ['{"id":"2","amount":"1.5","name":1.50}', '2,1.50,1.50,,,'],
    ['{"id":2.0,"name":"\\u00e9\\ud83d\\ude00","day":""}', '2,,é😀,,,'],
    ['{"name":"ééééé","id":2}', '2,,ééééé,,,'],
    ['{"id":2,"name":-0,"rate":0.30000000000000004}', '2,,-0,,0.30000000000000004,'],
    ['{"id":2,"day":"/Date(86400000)/"}', '2,,,1970-01-02,,'],
  ])
    it(`reads ${line}`, async () =>
      assert.deepEqual(await read(`${FIRST}\n${line}\n`), table('1,1.10,a,2024-02-29,0.1,true', expected)));

  for (const line of [
    '{"id":1.7}',
    '{"id":2,"amount":1.005}',
    '{"id":2,"amount":1.000000000000000001}',
    '{"id":2,}',
    '{"id":02}',
    '{"id":2,"name":"abcdef"}',
    '{"id":2,"day":"2023-02-29"}',
    '{"id":2,"name":"a',
    '{"id":3000000000}',
  ])
    it(`rejects ${line}`, async () => {
      assert.deepEqual(
        (await read(`${FIRST}${line}\n`, { on_error: 'reject' }, 'In.rejects')).map(([, number, , text]) => [
          number,
          text,
        ]),
        [['2', line]],
      );
    });
});
