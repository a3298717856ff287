import assert from 'node:assert/strict';
import { refused, table } from '../../support/sandbox';
import { bytesOf, readFile, writing } from './reading';

const columns = {
  id: { type: 'int', width: 3, align: 'zeros' },
  amount: { type: 'decimal(6,2)', width: 8 },
  day: { type: 'date', width: 8, skip: 1, pattern: 'yyyymmdd' },
  name: { type: 'varchar(6)', width: 6 },
};
const format = { type: 'fixed', trim: true, columns };
const read = (content: string | Buffer, more: object = {}) => readFile('in.txt', content, { ...format, ...more });
const HEADER = 'id amount   day     name  \n';
const CLEAN = `${HEADER}001   12.50 20240229Zoë 😀 \n-02   -0.07               \n`;
const ROWS = table('1,12.50,2024-02-29,Zoë 😀', '-2,-0.07,,');

describe('a fixed file', () => {
  const savedAs: Record<string, [string | Buffer, object?]> = {
    nothing: [CLEAN],
    'CRLF and a byte-order mark': [`\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    'no blanks at the ends of its lines': [CLEAN.replace(/ +\n/g, '\n')],
    'more blanks there, and empty lines': [CLEAN.replaceAll('\n', '   \n\n')],
    'a title, and a header in capitals': [`Sales of May\n\n${CLEAN.replace(HEADER, 'ID AMOUNT DAY NAME\n')}`],
    comments: [CLEAN.replace('001', '* first\n001'), { comment: '*' }],
    'no line ends': [CLEAN.replaceAll('\n', ''), { line_end: 'none' }],
    'UTF-16': [Buffer.from(`\uFEFF${CLEAN}`, 'utf16le'), { encoding: 'utf-16' }],
    'a decimal comma, and a minus behind': [
      CLEAN.replace('12.50', '12,50').replace('-0.07', '0,07-'),
      { decimal: ',' },
    ],
  };
  for (const [how, [content, more]] of Object.entries(savedAs))
    it(`with ${how} reads as a clean one`, async () => assert.deepEqual(await read(content, more), ROWS));

  for (const [how, content, message, more] of [
    ['has no header', CLEAN.slice(HEADER.length), /in.txt:1: The header is missing.*header: false/],
    ['has a row above its header', `001   12.50 20240229Ann   \n${CLEAN}`, /in.txt:1: This looks like a row/],
    [
      'ends inside a number',
      `${HEADER}001   12.5\n`,
      /in.txt:2: the row has 10 characters, not 26, and ends inside amount/,
    ],
    ['is cut off between two fields', `${HEADER}001   12.50`, /in.txt:2: .*may be cut off/],
    ['has a longer row', `${HEADER}001   12.50 20240229Annabel\n`, /in.txt:2: the row has 27 characters, not 26/],
    [
      'has too large a number',
      `${HEADER}00112345.50 20240229Ann   \n`,
      /in.txt:2: amount: '12345.50' is no decimal\(6,2\)/,
    ],
    ['has no such day', `${HEADER}001   12.50 20230229Ann   \n`, /day: '20230229' is no date of the pattern yyyymmdd/],
    [
      'lacks the end of a record',
      CLEAN.replaceAll('\n', '').slice(0, -1),
      /in.txt:3: The last record has 25 characters/,
      { line_end: 'none' },
    ],
  ] as const)
    it(`is refused if it ${how}`, () => refused(read(content, more), message));

  it('takes only blanks for padding', async () => {
    assert.deepEqual(await read(`${HEADER}001   12.50 20240229Ann\u3000 \u00a0\n`), [
      ['1', '12.50', '2024-02-29', 'Ann\u3000 \u00a0'],
    ]);
  });

  it('keeps the blanks of a text without trim', async () => {
    assert.deepEqual(await read(`${HEADER}001   12.50 20240229 Ann\n`, { trim: false }), [
      ['1', '12.50', '2024-02-29', ' Ann  '],
    ]);
  });

  const source = { id: 'int', amount: 'decimal(6,2)', day: 'date', name: 'varchar(6)' };
  it('is written with its widths', async () => {
    const project = writing(
      'out.txt',
      format,
      '[{"id":1,"amount":12.5,"day":"2024-02-29","name":"Zoë 😀"},{"id":-2,"amount":-0.07}]',
      source,
    );
    await project.run('Write');
    assert.equal(project.read('out.txt'), CLEAN);
  });

  it('is written in EBCDIC without line ends', async () => {
    const own = {
      type: 'fixed',
      header: false,
      encoding: 'cp273',
      line_end: 'none',
      columns: { name: { type: 'varchar', width: 2 } },
    };
    const project = writing('out.dat', own, [{ name: 'Ä' }, { name: 'a1' }], { name: 'varchar' });
    await project.run('Write');
    assert.equal(bytesOf(project, 'out.dat').toString('hex'), '4a4081f1');
  });

  it('cuts no value that is written', async () => {
    assert.match(
      await writing('out.txt', format, [{ id: 1234 }], source).failure('Write'),
      /id holds '1234', which is too long for its width of 3/,
    );
    assert.match(
      await writing('out.txt', format, [{ name: 'a\nb' }], source).failure('Write'),
      /name holds 'a.b', which would be read as a line end/,
    );
  });
});
