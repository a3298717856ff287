import fc from 'fast-check';
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CSV, type Format } from '../../../engine/algebra/storage';
import { DATE, INT, VARCHAR } from '../../../engine/algebra/types';
import { surveyFiles } from '../../../engine/connectors/files/survey';
import { grammarOf } from '../../../engine/connectors/delimited/grammar';
import { temporaryFolder } from '../../support/folders';

function surveyor(...types: object[]) {
  const path = join(temporaryFolder(), 'in.csv');
  const format = {
    ...CSV,
    columns: types.map((type, at) => ({ name: `c${at}`, type, nullable: true })),
  } as unknown as Format;
  const layout = {
    delimiter: ',',
    quote: '"',
    width: types.length,
    positions: types.map((_, at) => at),
    start: 0,
    hasTitle: false,
  };
  return (text: string, stretchBytes?: number) => {
    writeFileSync(path, text);
    return surveyFiles([path], grammarOf(format, layout), false, {}, stretchBytes);
  };
}

describe("the survey of a file's bytes", () => {
  it('counts the rows and finds the doubtful fields, wherever its stretches are cut', async () => {
    const survey = surveyor(INT, VARCHAR);
    const row = fc.oneof(
      { weight: 30, arbitrary: fc.constantFrom('1,a', '2,', '3,"a,b"') },
      fc.constantFrom('4,"\n5,b\n"', '1.7,c', ''),
    );
    const finds = fc.asyncProperty(
      fc.array(row, { minLength: 1, maxLength: 200, size: 'max' }),
      fc.integer({ min: 1, max: 600 }),
      async (rows, bytes) => {
        const found = await survey(`${rows.join('\n')}\n`, bytes);
        const spansLines = rows.some((text) => text.includes('\n'));
        assert.deepEqual(
          [found?.rows, found?.doubtful.has(0), found?.hasQuotedLineEnds],
          [rows.filter(Boolean).length, rows.includes('1.7,c'), spansLines],
        );
      },
    );
    await fc.assert(finds);
  });

  it('finds one odd row anywhere in a long file', async () => {
    const survey = surveyor(INT, { kind: 'varchar', length: 3 }, DATE);
    const odd = fc.constantFrom(
      '1,abc,2024-02-29,',
      '1,abc',
      '1,abcd,',
      '1,abc,2023-02-29',
      '2147483648,,',
      ',,',
      '1,"a"b,',
      '1,a\0,',
      '1,a\r,',
      '1, "a",',
    );
    const finds = fc.asyncProperty(odd, fc.nat(30_000), async (row, place) => {
      const found = await survey(`${'1,abc,2024-02-29\n'.repeat(place)}${row}\n${'1,,\n'.repeat(40)}`, 150_000);
      assert.ok(!found || found.doubtful.size > 0);
    });
    await fc.assert(finds);
  });

  it('takes exactly the days of the calendar for plain', async () => {
    const survey = surveyor(DATE, INT);
    const two = (n: number) => String(n).padStart(2, '0');
    for (const year of ['1900', '2000', '2023', '2024']) {
      for (let at = 0; at < 20 * 40; at++) {
        const date = `${year}-${two(Math.floor(at / 40))}-${two(at % 40)}`;
        assert.equal(
          (await survey(`${date},1\n`))?.doubtful.size,
          new Date(date).toJSON()?.startsWith(date) ? 0 : 1,
          date,
        );
      }
    }
  });

  it('copes with a thousand columns', async () => {
    const survey = surveyor(
      ...Array.from({ length: 1000 }, (_, at) => [INT, DATE, { kind: 'varchar', length: 80 }][at % 3]),
    );
    const row = Array.from({ length: 1000 }, (_, at) => ['12', '2024-01-01', 'text'][at % 3]).join(',');
    assert.equal((await survey(`${row}\n`.repeat(200)))?.rows, 200);
  });
});
