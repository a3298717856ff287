import fc from 'fast-check';
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CSV, type Format } from '../../../engine/algebra/storage';
import { datePattern } from '../../../engine/algebra/date-pattern';
import { DATE, decimal, INT, VARCHAR } from '../../../engine/algebra/types';
import { surveyFiles } from '../../../engine/connectors/files/survey';
import { SPRINT_CODE } from '../../../engine/connectors/files/survey/sprint-code';
import { Sprinter } from '../../../engine/connectors/files/survey/sprinter';
import { grammarOf } from '../../../engine/connectors/delimited/grammar';
import * as json from '../../../engine/connectors/json/grammar';
import { temporaryFolder } from '../../support/folders';
import { RUNS } from './values';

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
    const finds = fc.asyncProperty(odd, fc.nat(30_000), fc.constantFrom(20_000, 150_000), async (row, place, bytes) => {
      const found = await survey(`${'1,abc,2024-02-29\n'.repeat(place)}${row}\n${'1,,\n'.repeat(40)}`, bytes);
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

describe('the sprinter', () => {
  const SAMPLES: [type: object, ...values: string[]][] = [
    [INT, '0', '-7', '999999999', '"12"'],
    [{ kind: 'bigint' }, '123456789012345678', '-1'],
    [decimal(5, 2), '999.99', '-0.5', '12'],
    [decimal(3, 0), '999'],
    [{ kind: 'double' }, '1.25', '-3'],
    [{ kind: 'boolean' }, 'true', 'false', '"true"'],
    [{ kind: 'varchar', length: 3 }, 'abc', 'é', '"a;b"', '""'],
    [VARCHAR, 'a text of over sixteen bytes', '"x"'],
    [DATE, '29.02.2024', '31.12.9999', '30.04.0001', '"28.02.1900"', '10.10.0100'],
    [{ kind: 'datetime' }, '29.02.2024 23:59:59', '01.01.2000 00:00:00'],
  ];
  function sprinterOver(types: object[], nullable: boolean) {
    const columns = types.map((type, at) => ({ name: `c${at}`, type, nullable }));
    const format = { ...CSV, columns, spelling: { date: datePattern('DD.MM.YYYY') } } as unknown as Format;
    const layout = { delimiter: ';', quote: '"', width: types.length, positions: types.map((_, at) => at) };
    const { shapes, plainFields } = grammarOf(format, layout as never);
    const sprinter = new Sprinter(SPRINT_CODE, shapes!, 1000);
    return (text: string, lineEnd: string) => {
      const length = sprinter.block.write(text);
      const [rows, next] = sprinter.pass(0, length, length, lineEnd, new Set());
      const plainRows = new RegExp(`^(?:(?![ \\t;]*[\\r\\n])${plainFields.join(';')}${lineEnd}){${rows}}$`);
      assert.match(sprinter.block.toString('latin1', 0, next), plainRows);
      return rows;
    };
  }

  it('passes plain rows, and after any damage none that the grammar would not', () => {
    const field = fc
      .constantFrom(...SAMPLES)
      .chain(([type, ...values]) => fc.tuple(fc.constant(type), fc.constantFrom(...values)));
    const damage = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...'0123459-.,;:" \t\r\n\0a/', ''));
    const holds = fc.property(
      fc.array(field, { minLength: 1, maxLength: 4 }),
      fc.boolean(),
      fc.constantFrom('\n', '\r\n'),
      fc.array(damage, { minLength: 30, maxLength: 30 }),
      (fields, nullable, lineEnd, damages) => {
        const pass = sprinterOver(
          fields.map(([type]) => type),
          nullable,
        );
        const text = `${fields.map(([, value]) => value).join(';')}${lineEnd}`.repeat(2);
        assert.equal(pass(text, lineEnd), 2);
        for (const [place, cut, put] of damages) {
          const at = place % text.length;
          pass(text.slice(0, at) + put + text.slice(at + cut), lineEnd);
        }
      },
    );
    fc.assert(holds, { numRuns: 400 * RUNS });
  });

  it('takes the days of the calendar, but for the leap day of a century', () => {
    const pass = sprinterOver([DATE], true);
    const two = (n: number) => String(n).padStart(2, '0');
    for (const year of ['0000', '1900', '2000', '2023', '2024'])
      for (let at = 0; at < 100 * 100; at++) {
        const [month, day] = [two(Math.floor(at / 100)), two(at % 100)];
        const iso = `${year}-${month}-${day}`;
        const isDay = year !== '0000' && iso !== '2000-02-29' && new Date(iso).toJSON()?.startsWith(iso);
        assert.equal(pass(`${day}.${month}.${year}\n`, '\n'), isDay ? 1 : 0, iso);
      }
  });
});

describe('the sprinter in JSON Lines', () => {
  const SAMPLES: [type: object | undefined, ...values: string[]][] = [
    [INT, '0', '-7', '999999999', '10'],
    [{ kind: 'bigint' }, '123456789012345678', '-1'],
    [decimal(5, 2), '999.99', '-0.5', '0.01'],
    [decimal(20, 4), '12345678901.2345'],
    [{ kind: 'double' }, '-1234567.1234567', '0'],
    [{ kind: 'boolean' }, 'true', 'false'],
    [{ kind: 'varchar', length: 3 }, '"abc"', '"é"', '""', '",}"'],
    [VARCHAR, '"a text of over sixteen bytes"'],
    [DATE, '"2024-02-29"', '"0001-12-31"'],
    [{ kind: 'datetime' }, '"2024-02-29T23:59:59"', '"2000-01-01 00:00:00"'],
    [undefined, '"no column"', '-10.5', 'true', 'null'],
  ];

  it('passes plain rows, and after any damage none that the grammar would not', () => {
    const field = fc.constantFrom(...SAMPLES).chain(([type, ...values]) =>
      fc.record({
        type: fc.constant(type),
        value: fc.constantFrom(...values),
        stem: fc.constantFrom('k', 'größe', 'twelve bytes', 'a key of well over thirty-two bytes'),
      }),
    );
    const damage = fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom(...'0019-.,:"\\{} \t\r\n\0eT', '', 'null', '-0'));
    const holds = fc.property(
      fc.array(field, { maxLength: 3 }),
      fc.boolean(),
      fc.constantFrom('', ' '),
      fc.constantFrom('\n', '\r\n'),
      fc.array(damage, { minLength: 60, maxLength: 60 }),
      (more, nullable, blank, lineEnd, damages) => {
        const fields = [{ type: INT, value: '1', stem: 'id' }, ...more].map((each, at) => ({
          ...each,
          name: each.stem + at,
        }));
        const columns = fields.filter(({ type }) => type).map(({ name, type }) => ({ name, type, nullable }));
        const format = { ...CSV, columns } as unknown as Format;
        const text =
          `{${fields.map(({ name, value }) => `"${name}":${blank}${value}`).join(`,${blank}`)}}${lineEnd}`.repeat(2);
        const { shapes, plainFields } = json.grammarOf(json.keysIn(text, format)!, blank, format);
        const sprinter = new Sprinter(SPRINT_CODE, shapes!, 1000);
        const pass = (lines: string) => {
          const length = sprinter.block.write(lines);
          const [rows, next] = sprinter.pass(0, length, length, lineEnd, new Set());
          assert.match(
            sprinter.block.toString('latin1', 0, next),
            new RegExp(`^(?:${plainFields.join('')}${lineEnd}){${rows}}$`),
          );
          return rows;
        };
        assert.equal(pass(text), 2);
        for (const [place, cut, put] of damages) {
          const at = place % text.length;
          pass(text.slice(0, at) + put + text.slice(at + cut));
        }
      },
    );
    fc.assert(holds, { numRuns: 400 * RUNS });
  });
});
