import fc from 'fast-check';
import assert from 'node:assert/strict';
import { failureOf } from '../../../engine/algebra/failure';
import { readFile, rowsBothWays, writing } from './reading';
import { RUNS, VALUES } from './values';

type Column = { type: string } & Record<string, unknown>;
const isBare = (type: string) => /^(int|bigint|decimal|double|boolean)/.test(type);

/** The JSON of a nested value as Rowline shows it. */
const shown = (type: string, value: string | null) =>
  value === null
    ? 'null'
    : isBare(type)
      ? value
      : JSON.stringify(type === 'datetime' ? value.replace(' ', 'T') : value);

interface Kind {
  readonly formats: readonly object[];
  readonly columns: readonly Column[];
  /** The texts that it can hold. */
  readonly text?: fc.Arbitrary<string>;
  /** The keys of a list of rows, if it can have one. */
  readonly list?: object;
}

const ALL = Object.keys(VALUES).map((type) => ({ type }));
const line = (...characters: string[]) =>
  fc.string({ unit: fc.constantFrom(...characters), maxLength: 5 }).map((text) => `a${text}z`);
const KINDS: Record<string, Kind> = {
  delimited: {
    formats: [
      { escape: '\\', comment: '#' },
      { delimiter: '||', line_end: 'crlf', byte_order_mark: true },
      { delimiter: ', ', comment: '-' },
      { delimiter: ';;', escape: '\\', null_text: 'NULL' },
    ],
    columns: ALL,
  },
  fixed: {
    formats: [
      { trim: true },
      { trim: true, header: false, decimal: ',', date: 'dd.mm.yyyy' },
      { trim: true, line_end: 'none', encoding: 'utf-16' },
    ],
    columns: ALL.map((column) => ({ ...column, width: 41 })),
    text: line(...' ,"\\é😀'),
  },
  json: { formats: [{}, { path: 'a/b', date: 'dd.mm.yyyy', encoding: 'utf-16' }], columns: ALL, list: { list: true } },
  jsonl: { formats: [{}, { line_end: 'crlf' }], columns: ALL, list: { list: true } },
  xml: {
    formats: [{}, { path: 'a/b/c', namespace: 'urn:a' }],
    columns: [...ALL, { type: 'varchar', xml: 'attribute' }],
    text: fc.string({ unit: fc.constantFrom(...'a <>&"\t\r\n]😀'), maxLength: 5 }),
    list: { list: true },
  },
  excel: { formats: [{}, { header: false, range: 'C3' }], columns: ALL, text: line(...' =<&\r\n\u0001😀', '_x0041_') },
  parquet: { formats: [{}], columns: ALL, list: { list: true } },
  cobol: {
    formats: [{}, { records: 'rdw', encoding: 'cp273' }, { records: 'varying', encoding: 'windows-1252' }],
    columns: [
      { type: 'varchar', picture: 'X(7)' },
      { type: 'bigint', picture: 'S9(18)', usage: 'comp-5', isRequired: true },
      { type: 'bigint', picture: 'S9(19)', sign: 'leading' },
      { type: 'decimal(38,4)', picture: 'S9(34)V9(4)', usage: 'comp-3' },
      { type: 'decimal(38,4)', picture: 'S9(34)V9(4)' },
      { type: 'date', picture: '9(8)', usage: 'comp-3' },
    ],
    text: line(...' {}äß"\\'),
  },
  idoc: {
    formats: [{ control: { IDOCTYP: 'T' } }, { control: { IDOCTYP: 'T' }, syntax: 'xml' }],
    columns: [{ type: 'varchar', width: 7 }, { type: 'decimal(38,4)', width: 40 }, { type: 'date' }],
    text: line(...' <&é😀'),
    list: { list: true },
  },
};

describe('files of each type', () => {
  for (const [type, { formats, columns, text = VALUES.varchar, list }] of Object.entries(KINDS)) {
    it(`read back as they were written: ${type}`, async () => {
      const cells = columns.map((column) => {
        const value = column.type === 'varchar' ? text : VALUES[column.type];
        return column.isRequired ? value : fc.option(value);
      });
      const row = fc.tuple(
        fc.integer().map(String),
        fc.tuple(...cells),
        fc.array(fc.tuple(...cells), { maxLength: 3 }),
      );
      const named = (change: (column: Column) => unknown) =>
        Object.fromEntries(columns.map((column, at) => [`c${at}`, change(column)]));
      const [own, plain] = [named((column) => ({ ...column, isRequired: undefined })), named((column) => column.type)];
      const id = {
        type: 'int',
        width: type === 'fixed' ? 11 : undefined,
        picture: type === 'cobol' ? 'S9(10)' : undefined,
      };
      const isFlat = type !== 'idoc';
      const declared = { ...(isFlat && { id, ...own }), ...(list && { items: { ...list, columns: own } }) };
      const source = { ...(isFlat && { id: 'int', ...plain }), ...(list && { items: { list: true, columns: plain } }) };
      const members = (values: (string | null)[]) =>
        values.map((value, at) => `"c${at}":${shown(columns[at].type, value)}`).join();
      const readsBack = fc.asyncProperty(
        fc.constantFrom(...formats, ...formats),
        fc.boolean(),
        fc.array(row, { minLength: 1, maxLength: 20, size: 'max' }),
        async (keys, isPacked, given) => {
          const rows = given.map(([key, values, items]) => ({
            key,
            values,
            items: `[${(isFlat ? items : [values, ...items]).map((each) => `{${members(each)}}`).join()}]`,
          }));
          const json = rows.map(({ key, values, items }) => `{"id":${key},${members(values)},"items":${items}}`);
          const project = writing(
            isPacked ? 'data.gz' : 'data',
            { type, ...keys, columns: declared },
            `[${json.join()}]`,
            source,
          );
          await project.run('Write');
          assert.deepEqual(
            (await rowsBothWays(project)).map((each) => (isFlat ? each : each.slice(1))),
            rows.map(({ key, values, items }) => [...(isFlat ? [key, ...values] : []), ...(list ? [items] : [])]),
          );
        },
      );
      await fc.assert(readsBack, { numRuns: 5 * RUNS, endOnFailure: true });
    }).timeout(60_000 * RUNS);
  }

  const widths = {
    id: { type: 'int', width: 3 },
    s: { type: 'varchar(3)', width: 3 },
    n: { type: 'decimal(3,2)', width: 6 },
    d: { type: 'date', width: 10 },
  };
  for (const [file, format, good, pieces] of [
    [
      'in.txt',
      { type: 'fixed', header: false, trim: true, columns: widths },
      ['  1ab   2.502024-02-29', '-20é  -00.05          ', '003         2023-12-31'],
      ' \t01.-aé\n\r\u00a0',
    ],
    [
      'in.jsonl',
      { type: 'jsonl', columns: { id: 'int', s: 'varchar(3)', n: 'decimal(4,2)', d: 'date' } },
      [
        '{"id":1,"s":"ab","x":1.5,"n":2.50,"d":"2024-02-29"}',
        '{"id":-20,"s":"\\n","n":null}',
        '{"id":3,"d":"2023-12-31"}',
      ],
      ' ,:"{}\\01.-eé\n',
    ],
  ] as const) {
    it(`give the same rows or the same message, whether ${file} is read quickly or with care`, async () => {
      const slip = fc.tuple(fc.nat(5000), fc.nat(1), fc.constantFrom('', ...pieces));
      const agree = fc.asyncProperty(
        fc.array(fc.constantFrom(...good), { maxLength: 20 }),
        fc.array(slip, { maxLength: 1 }),
        async (rows, slips) => {
          const text = slips.reduce(
            (all, [place, cut, piece]) =>
              all.slice(0, place % all.length) + piece + all.slice((place % all.length) + cut),
            [good[0], ...rows, ''].join('\n'),
          );
          await readFile(file, text, format).catch((error) => assert.ok(failureOf(error), error));
        },
      );
      await fc.assert(agree, { numRuns: 30 * RUNS });
    }).timeout(60_000 * RUNS);
  }
});
