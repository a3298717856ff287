import ExcelJS from 'exceljs';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { refused, table } from '../../support/sandbox';
import { readFile, reading, writing } from './reading';

/** Made by another library. */
async function workbook(fill: (sheet: ExcelJS.Worksheet, book: ExcelJS.Workbook) => void) {
  const book = new ExcelJS.Workbook();
  fill(book.addWorksheet('Sales'), book);
  return Buffer.from(await book.xlsx.writeBuffer());
}

const columns = { id: 'int', amount: 'decimal(9,2)', day: 'date', name: 'varchar' };
const read = async (content: Buffer | Promise<Buffer>, more: object = {}) =>
  readFile('in.xlsx', await content, { type: 'excel', columns, ...more });
const CELLS = [
  ['id', 'amount', 'day', 'name'],
  [1, 0.1 + 0.2, new Date('2024-02-29'), 'Zoë'],
  [2, { formula: 'B2*2', result: 0.6 }],
];
const ROWS = table('1,0.30,2024-02-29,Zoë', '2,0.60,,');

describe('a workbook', () => {
  const savedAs: Record<string, [Parameters<typeof workbook>[0], object?]> = {
    nothing: [(sheet) => sheet.addRows(CELLS)],
    'titles, empty rows and a margin': [
      (sheet) => sheet.addRows([['Sales'], [], ...CELLS.flatMap((row) => [[null, ...row], [' ']])]),
    ],
    'the dates of 1904': [(sheet, book) => [(book.properties.date1904 = true), sheet.addRows(CELLS)]],
    'numbers and dates as text': [
      (sheet) =>
        sheet.addRows([CELLS[0], ['1', '0,30', '29.02.2024', { richText: [{ text: 'Z' }, { text: 'oë' }] }], [2, 0.6]]),
      { decimal: ',', date: 'dd.mm.yyyy' },
    ],
    'a sheet by name': [(_, book) => book.addWorksheet('Later').addRows(CELLS), { sheet: 'later' }],
    'a sheet by number': [(_, book) => book.addWorksheet('Later').addRows(CELLS), { sheet: 2 }],
    'a hidden first sheet': [(sheet, book) => [(sheet.state = 'hidden'), book.addWorksheet('Later').addRows(CELLS)]],
    'a range': [
      (sheet) => sheet.addRows([...CELLS.map((row) => ['x', ...row]), ['x', 'Total', 0.9]]),
      { range: 'B2:E3', header: false },
    ],
  };
  for (const [how, [fill, more]] of Object.entries(savedAs))
    it(`with ${how} reads as a clean one`, async () => assert.deepEqual(await read(workbook(fill), more), ROWS));

  for (const [how, row, message] of [
    ['a third decimal', [1, 1 / 3], /in.xlsx:2: amount: '0.333333333333333' is no decimal\(9,2\)/],
    ['an error', [1, { error: '#DIV/0!' }], /amount: cell B2 has the error #DIV\/0!/],
    [
      'a formula that was never computed',
      [1, { formula: 'A2' }],
      /amount: cell B2 has a formula without a stored value/,
    ],
    ['a plain number for a date', [1, 1, 45000], /day: '45000' is no date/],
    ['a date for a number', [new Date('2024-01-02')], /id: '2024-01-02' is no int/],
    ['a number that has lost digits', [1, 1, null, 4111111111111110], /name: cell D2 has a number of over 15 digits/],
  ] as const)
    it(`is refused for ${how}`, () => refused(read(workbook((sheet) => sheet.addRows([CELLS[0], [...row]]))), message));

  it('is refused if it lacks the sheet or the header, or is no whole workbook', async () => {
    const whole = await workbook((sheet) => sheet.addRows(CELLS));
    await refused(read(whole, { sheet: 'Sale' }), /in.xlsx: It has no sheet 'Sale'. Did you mean 'Sales'/);
    await refused(
      read(whole, { columns: { id: 'int', price: 'int' } }),
      /in.xlsx, sheet Sales:1: The header lacks the column 'price'/,
    );
    await refused(read(whole.subarray(0, -100)), /in.xlsx: It is no .xlsx workbook, or it is cut off/);
    await refused(read(Buffer.from('d0cf11e0a1b11ae1', 'hex')), /an old .xls workbook, or has a password/);
  });

  it('is refused if it is a zip bomb', async () => {
    const zip = new ZipFile();
    zip.addBuffer(Buffer.alloc(110_000_000, ' '), 'xl/worksheets/sheet1.xml');
    zip.end();
    await refused(read(buffer(zip.outputStream)), /over 400 times its size, as a zip bomb does/);
  });

  it('gives times, booleans, and codes with the zeros that they show', async () => {
    const book = workbook((sheet) => {
      sheet.addRow([0.75, 45351.5000115741, true, 1067, 1e-7, 12345678]);
      ['h:mm', 'dd/mm/yyyy hh:mm', 'General', '[$-409]00000;@', 'General', '000\\-00\\-0000'].forEach(
        (code, at) => (sheet.getCell(1, at + 1).numFmt = code),
      );
    });
    const own = { at: 'time', seen: 'datetime', ok: 'boolean', code: 'varchar', tiny: 'decimal(9,8)', ssn: 'varchar' };
    assert.deepEqual(
      await read(book, { header: false, columns: own }),
      table('18:00:00,2024-02-29 12:00:01,true,01067,0.00000010,012-34-5678'),
    );
  });

  it('has more texts than stay in memory', async () => {
    const names = Array.from({ length: 60_000 }, (_, at) => `é${at}`);
    const all = [...names, ...names.slice(-2000).reverse()];
    const book = await workbook((sheet) => sheet.addRows(all.map((name) => [name])));
    assert.deepEqual(
      (
        await reading({ type: 'excel', header: false, columns: { name: 'varchar' } }, { 'in.xlsx': book }).rows('In')
      ).flat(),
      all,
    );
  });

  it('is written with real numbers and dates, and text stays text', async () => {
    const own = { ...columns, wide: 'bigint', seen: 'datetime' };
    const rows =
      '[{"id":1,"amount":0.3,"day":"2024-02-29","name":"=1+1 <_x0041_>","wide":1234567890123456789,"seen":"2024-02-29T12:00:01"},{"day":"1850-01-01"}]';
    const project = writing('out.xlsx', { type: 'excel', sheet: 'A & B', range: 'B2', columns: own }, rows, own);
    await project.run('Write');
    const sheet = (await new ExcelJS.Workbook().xlsx.readFile(join(project.folder, 'out.xlsx'))).getWorksheet('A & B')!;
    const cells = (row: number) => (sheet.getRow(row).values as unknown[]).slice(2);
    assert.deepEqual(cells(2), Object.keys(own));
    assert.deepEqual(cells(3).with(3, ''), [
      1,
      0.3,
      new Date('2024-02-29'),
      '',
      '1234567890123456789',
      new Date('2024-02-29T12:00:01Z'),
    ]);
    assert.deepEqual(
      [sheet.getCell('E3').type, sheet.getCell('C3').numFmt, sheet.getCell('D4').value],
      [ExcelJS.ValueType.String, '0.00', '1850-01-01'],
    );
    assert.equal((await project.rows('In'))[0][3], '=1+1 <_x0041_>');
  });
});
