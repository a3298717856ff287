import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { propose } from '../../../engine/tools/import-file';
import { needsSharedData, SHARED_DATA } from '../../support/needs';
import { refused, table } from '../../support/sandbox';
import { reading, rowsBothWays } from './reading';

function read(file: string, names: string[], format: object = {}) {
  const columns = Object.fromEntries(names.map((name) => [name, 'varchar']));
  return rowsBothWays(reading({ columns, ...format }, { 'in.csv': readFileSync(join(SHARED_DATA, 'csv', file)) }));
}

describe('public CSV samples', () => {
  before(needsSharedData);

  it('of csv-spectrum give the rows that come with them', async () => {
    const samples = readdirSync(join(SHARED_DATA, 'csv', 'csv-spectrum', 'csvs'));
    assert.ok(samples.length > 5);
    for (const file of samples) {
      const expected = [
        JSON.parse(
          readFileSync(join(SHARED_DATA, 'csv', 'csv-spectrum', 'json', file.replace(/csv$/, 'json')), 'utf8'),
        ),
      ].flat();
      assert.deepEqual(
        await read(`csv-spectrum/csvs/${file}`, Object.keys(expected[0])),
        expected.map(Object.values),
        file,
      );
    }
  });

  it('of csvkit are read, or refused with their cause', async () => {
    const abc = ['a', 'b', 'c'];
    for (const file of ['dummy.tsv', 'test_skip_lines.csv'])
      assert.deepEqual(await read(`csvkit/${file}`, abc), table('1,2,3'));
    for (const file of ['test_utf16_big.csv', 'test_utf16_little.csv']) {
      assert.deepEqual(await read(`csvkit/${file}`, abc, { encoding: 'utf-16' }), table('1,2,3', '4,5,ʤ'));
      await refused(read(`csvkit/${file}`, abc), /'encoding'/);
    }
    assert.deepEqual(await read('csvkit/test_latin1.csv', abc, { encoding: 'latin1' }), table('1,2,3', '4,5,©'));
    await refused(read('csvkit/no_header_row.csv', abc), /header: false/);
    await refused(read('csvkit/bad.csv', ['column_a', 'column_b', 'column_c']), /in.csv:2: .*4 fields, not 3/);
  });
});

describe("Willibald's workbook", () => {
  before(needsSharedData);

  it('has two tables, which are told apart', async () => {
    const files = {
      'in.xlsx': readFileSync(join(SHARED_DATA, 'willibald', 'reference', 'kategorie_termintreue.xlsx')),
    };
    const format = { type: 'excel', columns: { Bezeichnung: 'varchar', Bewertung: 'varchar' } };
    const whole = reading(format, files);
    await refused(whole.rows('In'), /in.xlsx:19: the header stands here again/);
    const { questions } = await propose('in.xlsx', whole.folder);
    assert.deepEqual(
      questions[0].choices.map(({ label }) => label),
      ['A3:D12', 'A19:D29'],
    );
    const rows = await reading({ ...format, range: 'A17:D' }, files).rows('In');
    assert.deepEqual([rows.length, rows[3]], [10, ['pünktlich', 'pünktlich']]);
  });
});
