import assert from 'node:assert/strict';
import { refused, table } from '../../support/sandbox';
import { reading, rowsBothWays } from './reading';

const columns = { id: 'int', name: 'varchar(5)', day: 'date' };
const read = (content: string | Buffer, format: object = {}) =>
  rowsBothWays(reading({ columns, ...format }, { 'in.csv': Buffer.from(content) }));

describe('a delimited file', () => {
  const CLEAN = 'id,name,day\n1,Zoë €,2024-01-31\n2,,2024-02-09\n';
  const savedAs: Record<string, [string | Buffer, object?]> = {
    'a byte-order mark': [`\uFEFF${CLEAN}`],
    CRLF: [CLEAN.replaceAll('\n', '\r\n')],
    CR: [CLEAN.replaceAll('\n', '\r')],
    'mixed line ends': [CLEAN.replace('\n', '\r\n').trimEnd()],
    semicolons: [CLEAN.replaceAll(',', ';')],
    tabs: [CLEAN.replaceAll(',', '\t')],
    'empty rows': [CLEAN.replaceAll('\n', '\n\n,,\n , ,\n')],
    'a title': [`Export of "May\nsep=,\n\n${CLEAN}`],
    'a title, and an empty line below the header': [`Export\n${CLEAN.replace('\n', '\n\n')}`],
    'a title, CRLF, and an empty line below the header': [
      `Export\n${CLEAN.replace('\n', '\n\n')}`.replaceAll('\n', '\r\n'),
    ],
    'a title, and a quote as the first thing below the header': [`Export\n${CLEAN.replace('1,', '"1",')}`],
    'other letter case, order and columns': [' DAY ,more,Name,ID\n2024-01-31,x,Zoë €,1\n2024-02-09,,,2\n'],
    'a separator at the end of each line': [CLEAN.replaceAll('\n', ',\n')],
    'quotes and blanks': ['"id","name","day"\n"1","Zoë €", "2024-01-31" \n 2 ,, 2024-02-09\n'],
    'other date spellings': ['id,name,day\n1,Zoë €,31/1/2024\n2,,2024-02-09\n', { date: 'dd.mm.yyyy' }],
    'lines to skip and no header': [CLEAN.replace('id,', '"\nid,'), { header: false, skip_rows: 2 }],
    'a word for NULL': [CLEAN.replace(',,', ', n/a ,'), { null_text: 'n/a', trim: true }],
    'windows-1252': [Buffer.from(CLEAN.replace('€', '\x80'), 'latin1'), { encoding: 'windows-1252' }],
    'big-endian UTF-16': [Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16(), { encoding: 'utf-16' }],
  };
  for (const [how, [content, format]] of Object.entries(savedAs)) {
    it(`with ${how} reads as a clean one`, async () => {
      assert.deepEqual(await read(content, format), table('1,Zoë €,2024-01-31', '2,,2024-02-09'));
    });
  }

  const faults: [string, string | Buffer, RegExp, object?][] = [
    ['a missing column', 'id,nmae,day\n', /in.csv:1: .*'name' \(is it 'nmae'\?\)/],
    ['a column twice', 'id,name,day,ID\n', /'id' twice/],
    ['nothing in it', '', /empty/],
    ['another encoding', Buffer.from(CLEAN, 'latin1'), /in.csv:2: .*'encoding'/],
    ['undeclared UTF-16', Buffer.from(CLEAN, 'utf16le'), /in.csv:1: .*'encoding'/],
    [
      'a UTF-8 mark in another encoding',
      `\uFEFF${CLEAN}`,
      /in.csv:1: .*utf-8.*'encoding'/,
      { encoding: 'windows-1252' },
    ],
    ['rows above its header', `7,Bo,\n${CLEAN}`, /in.csv:1: This looks like a row.*skip_rows: 1/],
    ['too few fields', `${CLEAN}3,a`, /in.csv:4: .*2 fields, not 3/],
    ['a surplus empty field', `${CLEAN}3,a,,\n`, /in.csv:4: .*4 fields, not 3/],
    ['an open quote', `${CLEAN}3,"a,\n4,b,\n`, /in.csv:4: .*never closed/],
    [
      'day and month in an order that was not declared',
      `${CLEAN}3,a,01/02/2024`,
      /in.csv:4: day: '01\/02\/2024'.*yyyy-mm-dd/,
    ],
    ['a fault below a row of two lines', 'Title\nid,name,day\n1,"a\r\nb",\n\nx,,\n', /in.csv:6: id: 'x'/],
  ];
  for (const [what, content, message, format] of faults)
    it(`with ${what} is refused`, () => refused(read(content, format), message));

  const values: [type: string, good: Record<string, string>, bad: string[], format?: object][] = [
    [
      'int',
      { '+7': '7', '007': '7', '5-': '-5', '2147483647': '2147483647' },
      ['1.7', '0x10', '1_000', '2147483648', '1 2', '-', '١'],
    ],
    ['decimal(4,2)', { '.5': '0.50', '1.500': '1.50', '-99.99': '-99.99' }, ['1.005', '100', '1,5', 'NaN']],
    [
      'decimal(9,2)',
      { '1.234,5': '1234.50', '1234,5': '1234.50' },
      ['1.5', '12.34,5', '1,234.50'],
      { decimal: ',', thousands: '.' },
    ],
    ['bigint', { '1.234E+03': '1234', '-1.20e1': '-12', '5e0': '5' }, ['1.23457E+11', '1e3', '1.25E+01', '1e-1']],
    [
      'decimal(9,4)',
      { '1.5e-03': '0.0015', '1.23450E+03': '1234.5000', '0.00E+00': '0.0000' },
      ['1.5e-04', '1.00000E+05'],
    ],
    ['int', { '1 234': '1234', '1\u00a0234\u202f567': '1234567' }, ['1 23'], { thousands: ' ' }],
    ['double', { '1e3': '1000', '-.25': '-0.25' }, ['inf', 'nan', '1e999']],
    ['varchar(2)', { '😀😀': '😀😀', ' a': ' a' }, ['abc', 'ab ']],
    [
      'date',
      { '2024/2/9': '2024-02-09', '2000-02-29': '2000-02-29' },
      ['1900-02-29', '0000-01-01', '24-01-02', 'epoch', '2024-01-01 10:00'],
    ],
    [
      'datetime',
      { '2024-01-01 10:00:00+00:00': '2024-01-01 10:00:00', '2024-01-01T10:00:00.5': '2024-01-01 10:00:00.5' },
      ['2024-01-01 10:00:00+02', '2024-01-01 10:00:00.1234567', '2024-01-01 24:00:00'],
    ],
    ['time', { '9:05:00': '09:05:00' }, ['25:00:00']],
    ['boolean', { TRUE: 'true', n: 'false' }, ['2']],
  ];
  for (const [type, good, bad, format] of values) {
    it(`holds a ${type} only where it fits exactly`, async () => {
      const file = (fields: string[]) =>
        reading(
          { columns: { n: 'int', v: type }, ...format },
          { 'in.csv': `n|v\n${fields.map((field) => `1|${field}\n`).join('')}` },
        );
      assert.deepEqual(
        (await rowsBothWays(file(Object.keys(good)))).map(([, value]) => value),
        Object.values(good),
      );
      for (const field of bad) await refused(rowsBothWays(file([field])), /in.csv:2: v: /);
    });
  }

  it('keeps the characters that lie across two blocks of a large UTF-16 file', async () => {
    const line = '😀'.repeat(500);
    const content = Buffer.from(`\uFEFFs\n${`${line}\n`.repeat(2000)}`, 'utf16le').swap16();
    const rows = await reading({ columns: { s: 'varchar' }, encoding: 'utf-16' }, { 'in.csv': content }).rows('In');
    assert.deepEqual([rows.length, new Set(rows.flat())], [2000, new Set([line])]);
  });

  it('is checked in columns that no step uses', async () => {
    const sandbox = reading({ columns }, { 'in.csv': `${CLEAN}3,too long,\n` }).write({
      'Flow.dataflow.yaml':
        'steps: { In: { type: source, file: in.csv, format: In }, Q: { type: query, from: In, select: [id] } }',
    });
    await refused(rowsBothWays(sandbox, 'Q'), /in.csv:4: name/);
  });

  it('rejects a bad row with all its problems, up to max_errors', async () => {
    const files = { 'in.csv': `${CLEAN}x,too long,\n"4"\n5,,\n` };
    const sandbox = reading({ columns }, files, { on_error: 'reject', max_errors: 2 });
    assert.deepEqual(
      (await rowsBothWays(sandbox)).map(([id]) => id),
      ['1', '2', '5'],
    );
    assert.deepEqual(await rowsBothWays(sandbox, 'In.rejects'), [
      ['in.csv', '4', "id: 'x' is no int; name: 'too long' has 8 characters, too many for varchar(5)", 'x,too long,'],
      ['in.csv', '5', 'the row has 1 field, not 3', '"4"'],
    ]);
    await refused(
      rowsBothWays(reading({ columns }, files, { on_error: 'reject', max_errors: 1 })),
      /in.csv:5: .*max_errors is 1/,
    );
  });

  it('is one of a mask, in name order, each with its own layout', async () => {
    const files = { 'in/b.csv': 'id\n2', 'in/a[1].csv': 'x;ID\n;1', 'in/c.txt': 'id\n3' };
    const sandbox = reading({ columns: { id: 'int' } }, files, { file: 'in\\*.csv', file_name_column: 'file' });
    assert.deepEqual(await rowsBothWays(sandbox), table('1,in/a[1].csv', '2,in/b.csv'));
  });

  it('that is missing is named', async () => {
    await refused(reading({ columns }, { 'in.csv': '' }, { file: 'inn.csv' }).rows('In'), /inn.csv/);
    await refused(reading({ columns }, { 'in.csv': '' }, { file: '*.txt' }).rows('In'), /\*.txt/);
  });
});
