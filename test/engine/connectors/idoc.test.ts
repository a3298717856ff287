import assert from 'node:assert/strict';
import { refused } from '../../support/sandbox';
import { bytesOf, reading, writing } from './reading';

const columns = {
  E1HEAD: {
    definition: 'E2HEAD002',
    columns: {
      NAME: 'varchar(5)',
      DAY: 'date',
      E1ITEM: { list: true, columns: { QTY: { type: 'decimal(5,2)', width: 7 } } },
    },
  },
};
const format = { type: 'idoc', control: { IDOCTYP: 'SALES01', MANDT: '100', RCVPRN: 'ERP' }, columns };
const source = {
  E1HEAD: { columns: { NAME: 'varchar(5)', DAY: 'date', E1ITEM: { list: true, columns: { QTY: 'decimal(5,2)' } } } },
};
const HEADS = [
  '{"NAME":"A&B","DAY":"2024-02-29","E1ITEM":[{"QTY":1.50},{"QTY":-2.00}]}',
  '{"NAME":"C","DAY":null,"E1ITEM":[]}',
];
const ROWS = `[${HEADS.map((head) => `{"E1HEAD":${head}}`).join()}]`;

/** Texts at their positions, which count from 1 as in SAP's description of EDI_DC40 and EDI_DD40. */
const record = (length: number, fields: Record<number, string>) =>
  `${Object.entries(fields)
    .reduce((line, [at, text]) => line.padEnd(Number(at) - 1) + text, '')
    .padEnd(length)}\n`;
const number = (document: number) => String(document).padStart(16, '0');
const control = (document: number) =>
  record(524, { 1: 'EDI_DC40', 11: '100', 14: number(document), 36: '2', 40: 'SALES01', 278: 'ERP', 379: '00000000' });
const data = (name: string, document: number, numbers: string, fields: string) =>
  record(1063, { 1: name, 31: '100', 34: number(document), 50: numbers, 64: fields });
const FLAT = [
  control(1),
  data('E2HEAD002', 1, '00000100000001', 'A&B  20240229'),
  data('E1ITEM', 1, '00000200000102', '1.50'),
  data('E1ITEM', 1, '00000300000102', '2.00-'),
  control(2),
  data('E2HEAD002', 2, '00000100000001', 'C    00000000'),
];
const headsIn = async (content: string, more: object = {}) =>
  (await reading({ ...format, ...more }, { 'in.idoc': content }).rows('In')).map(([, head]) => head);

describe('a file of IDocs', () => {
  it('is written flat, with a control record and numbered segments', async () => {
    const project = writing('out.idoc', format, ROWS, source);
    await project.run('Write');
    assert.equal(bytesOf(project, 'out.idoc').toString(), FLAT.join(''));
    assert.deepEqual(
      (await project.rows('In')).map(([own]) => JSON.parse(own!).DOCNUM),
      [number(1), number(2)],
    );
  });

  it('is read as SAP writes it: with definitions, other segments, CRLF and no blanks at the ends', async () => {
    assert.deepEqual(await headsIn(FLAT.join('')), HEADS);
    const lines = FLAT.toSpliced(2, 0, data('E2OTHER000', 1, '00000900000102', 'x'));
    assert.deepEqual(
      await headsIn(lines.join('').replaceAll('E1ITEM   ', 'E2ITEM007').replace(/ *\n/g, '\r\n')),
      HEADS,
    );
  });

  for (const [how, lines, message] of [
    ['starts without a control record', FLAT.slice(1), /in.idoc:1: An IDoc starts with its control record/],
    ['has a segment without its parent', FLAT.toSpliced(1, 1), /in.idoc:1: line 2: E1ITEM stands without its parent/],
    ['lacks a control record', FLAT.toSpliced(4, 1), /line 5: E2HEAD002 is of the IDoc 0+2/],
    ['is cut off inside a segment', [...FLAT.slice(0, 2), FLAT[2].slice(0, 65)], /line 3: the last line is short/],
    ['is cut off after a control record', FLAT.slice(0, 5), /in.idoc:5: the IDoc has none of the declared segments/],
    [
      'is of another type',
      FLAT.map((line) => line.replace('SALES01', 'ORDERS5')),
      /the IDoc is of the type ORDERS5, and not SALES01/,
    ],
  ] as const)
    it(`is refused if it ${how}`, () => refused(headsIn(lines.join('')), message));

  it('is written and read as XML', async () => {
    const project = writing('out.xml', { ...format, syntax: 'xml' }, ROWS, source);
    await project.run('Write');
    const [, root, first] = project.read('out.xml').split('\n');
    assert.equal(root, '<SALES01>');
    assert.match(
      first,
      /^<IDOC BEGIN="1"><EDI_DC40 SEGMENT="1"><TABNAM>EDI_DC40<\/TABNAM>.*<\/EDI_DC40><E1HEAD SEGMENT="1"><NAME>A&amp;B<\/NAME><DAY>20240229<\/DAY><E1ITEM SEGMENT="1">/,
    );
    assert.deepEqual(
      await headsIn(project.read('out.xml').replace('<NAME>C</NAME>', '$&<DAY>00000000</DAY>'), { syntax: 'xml' }),
      HEADS,
    );
  });
});
