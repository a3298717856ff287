import assert from 'node:assert/strict';
import { gunzipSync, gzipSync } from 'node:zlib';
import { refused, table } from '../../support/sandbox';
import { bytesOf, readFile, reading, rowsBothWays, writing } from './reading';

const columns = { id: 'int', name: 'varchar' };

describe('the options of a delimited file', () => {
  it('read escapes inside quotes and outside, and leave other backslashes alone', async () => {
    const content = 'id,name\n1,a\\,b\n2,"say \\"hi\\""\n3,C:\\new\\\\\n4,two\\\r\nlines\n5,\\N\n6,\\\\N\n';
    assert.deepEqual(await readFile('in.csv', content, { columns, escape: '\\', null_text: '\\N' }), [
      ['1', 'a,b'],
      ['2', 'say "hi"'],
      ['3', 'C:\\new\\'],
      ['4', 'two\r\nlines'],
      ['5', null],
      ['6', '\\N'],
    ]);
    await refused(readFile('in.csv', `${content}x,y\n`, { columns, escape: '\\' }), /in.csv:9: id: 'x' is no int/);
  });

  it('pass over comments, but not inside quotes', async () => {
    const content = '# id,name,of "old\nid,name\n1,a # b\n#2,gone\n3,"c\n# d"\n';
    assert.deepEqual(await readFile('in.csv', content, { columns, comment: '#' }), [
      ['1', 'a # b'],
      ['3', 'c\n# d'],
    ]);
  });

  it('take a delimiter of several characters, and a pattern for each column', async () => {
    const dates = { us: { type: 'date', pattern: 'mm/dd/yyyy' }, own: 'date' };
    assert.deepEqual(
      await readFile('in.csv', 'us|~|own\n01/02/2024|~|01/02/2024\n', {
        columns: dates,
        delimiter: '|~|',
        date: 'dd/mm/yyyy',
      }),
      table('2024-01-02,2024-02-01'),
    );
    assert.deepEqual(
      await readFile('in.csv', 'us,own\n01/02/2024,01/02/2024\n', { columns: dates, date: 'dd/mm/yyyy' }),
      table('2024-01-02,2024-02-01'),
    );
  });

  const rows = [
    { id: -1, name: '=1+1' },
    { id: 2, name: 'a|' },
  ];
  for (const [keys, expected] of [
    [{ line_end: 'crlf', byte_order_mark: true }, '\uFEFFid,name\r\n-1,=1+1\r\n2,a|\r\n'],
    [{ guard_formulas: true }, "id,name\n-1,'=1+1\n2,a|\n"],
    [{ delimiter: '||' }, 'id||name\n-1||=1+1\n2||"a|"\n'],
    [{ delimiter: '|', quote: '', escape: '\\' }, 'id|name\n-1|=1+1\n2|a\\|\n'],
  ] as const) {
    it(`write ${JSON.stringify(keys)}`, async () => {
      const project = writing('out.csv', { columns, ...keys }, rows, columns);
      await project.run('Write');
      assert.equal(project.read('out.csv'), expected);
    });
  }
});

describe('a gzip file', () => {
  it('is read by its name, beside plain ones of a mask', async () => {
    const files = { 'a.csv.gz': gzipSync('id,name\n1,a\n'), 'b.csv': 'id,name\n2,b\n' };
    assert.deepEqual(
      await rowsBothWays(reading({ columns }, files, { file: '*.csv*', file_name_column: 'f' })),
      table('1,a,a.csv.gz', '2,b,b.csv'),
    );
  });

  it('is written, and added to', async () => {
    const project = writing('out.csv.gz', { columns }, [{ id: 1, name: 'a' }], columns, { mode: 'append' });
    for (let run = 0; run < 2; run++) await project.run('Write');
    assert.equal(gunzipSync(bytesOf(project, 'out.csv.gz')).toString(), 'id,name\n1,a\n1,a\n');
    assert.deepEqual(
      project.list('.').filter((name) => name.endsWith('.tmp')),
      [],
    );
  });

  it('is refused if it is cut off, or a bomb', async () => {
    await refused(
      readFile('in.csv.gz', gzipSync('id,name\n1,a\n').subarray(0, -6), { columns }),
      /in.csv.gz: It cannot be unpacked.*cut off/,
    );
    const bomb = Buffer.concat(Array(20).fill(gzipSync(Buffer.alloc(10_000_000, '\n'))));
    await refused(reading({ columns }, { 'in.csv.gz': bomb }).rows('In'), /over 400 times its size/);
  });
});
