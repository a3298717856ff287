import assert from 'node:assert/strict';
import { refused, table } from '../../support/sandbox';
import { bytesOf, readFile, writing } from './reading';

const bytes = (hex: string) => Buffer.from(hex.replaceAll(' ', ''), 'hex');
const read = (hex: string, columns: object, more: object = {}) =>
  readFile('in.dat', bytes(hex), { type: 'cobol', columns, ...more });

describe('a COBOL file', () => {
  // The bytes are worked out from IBM's description of numeric data.
  for (const [keys, hex, value, type = 'decimal(38,2)'] of [
    [{ picture: 'X(4)' }, 'c1 81 f1 40', 'Aa1', 'varchar'],
    [{ picture: '9(4)' }, 'f1 f2 f3 f4', '1234', 'int'],
    [{ picture: 'S99V99' }, 'f1 f2 f3 d4', '-12.34'],
    [{ picture: 'S99V99' }, 'f1 f2 f3 c0', '12.30'],
    [{ picture: 'S99V99', sign: 'leading' }, 'd0 f2 f3 f4', '-2.34'],
    [{ picture: 'S99V99', sign: 'leading separate' }, '60 f1 f2 f3 f4', '-12.34'],
    [{ picture: 'S99V99', sign: 'trailing separate' }, 'f1 f2 f3 f4 4e', '12.34'],
    [{ picture: 'S99V99', usage: 'comp-3' }, '01 23 4d', '-12.34'],
    [{ picture: 'V99', usage: 'comp-3' }, '00 7f', '0.07'],
    [{ picture: 'S9(29)V99', usage: 'comp-3' }, `${'99'.repeat(15)} 9c`, `${'9'.repeat(29)}.99`],
    [{ picture: 'S9(4)', usage: 'comp' }, 'fb 2e', '-1234', 'int'],
    [{ picture: 'S9(7)V99', usage: 'comp' }, '00 00 04 d2', '12.34'],
    [{ picture: 'S9(18)', usage: 'comp' }, '0d e0 b6 b3 a7 63 ff ff', '999999999999999999', 'bigint'],
    [{ picture: '9(4)', usage: 'comp-5' }, 'ff ff', '65535', 'int'],
    [{ picture: '9(8)', usage: 'comp-3', type: 'date' }, '02 02 40 22 9f', '2024-02-29', 'date'],
    [{ picture: '9(8)', type: 'date' }, 'f0'.repeat(8), null, 'date'],
    [{ picture: 'S999', usage: 'comp-3' }, '40 40', null, 'int'],
  ] as const) {
    it(`has ${value} as ${hex} for ${JSON.stringify(keys)}`, async () => {
      assert.deepEqual(await read(hex, { v: keys }), [[value]]);
      const project = writing('out.dat', { type: 'cobol', columns: { v: keys } }, [{ v: value }], { v: type });
      await project.run('Write');
      assert.deepEqual(bytesOf(project, 'out.dat'), bytes(hex));
    });
  }

  it('has its signs in any page of EBCDIC, and in ASCII lines', async () => {
    const columns = { name: { picture: 'X(2)' }, n: { picture: 'S99' } };
    assert.deepEqual(await read('4a d0 f1 d0', columns, { encoding: 'cp273' }), table('Äü,-10'));
    assert.deepEqual(
      await readFile('in.txt', '\uFEFFab1}\r\n\ncd1r\ne\n', {
        type: 'cobol',
        columns,
        encoding: 'utf-8',
        records: 'lines',
      }),
      table('ab,-10', 'cd,-12', 'e,'),
    );
  });

  const packed = { id: { picture: 'X' }, n: { picture: '9(3)', usage: 'comp-3', skip: 1 } };
  it('names bad digits, a sign that cannot be, and a record that is cut off', async () => {
    await refused(
      read('c1 00 12 3f  c2 00 1a 3f', packed),
      /in.dat:2: n: the bytes 1A3F at position 3 are no unsigned packed number/,
    );
    await refused(read('c1 00 12 3d', packed), /in.dat:1: n: the bytes 123D/);
    await refused(read('c1 00 12 3f  c2 00', packed), /in.dat:2: The last record has 2 of its 4 bytes/);
    await refused(
      read('c1 00 12 3f', packed, { records: 'rdw' }),
      /in.dat:1: The bytes C100123F are no record descriptor word/,
    );
    await refused(
      read('40 40', { n: { picture: 'S9(4)', usage: 'comp' } }),
      /4040 at position 1 are no number of 4 digits/,
    );
  });

  const order = {
    count: { picture: '9' },
    lines: { occurs: 3, depending_on: 'count', width: 3, columns: { qty: { picture: 'S999', usage: 'comp-3' } } },
    codes: { picture: 'X', occurs: 2 },
  };
  const source = {
    count: 'int',
    lines: { list: true, columns: { qty: 'int' } },
    codes: { type: 'varchar(1)', list: true },
  };
  const [two, none] = ['f2 001c40 002d40 c1c2', 'f0 c340'];
  for (const [records, hex] of [
    ['fixed', `${two} 404040 ${none} ${'40'.repeat(9)}`],
    ['varying', `${two} ${none}`],
    ['rdw', `000d0000 ${two} 00070000 ${none}`],
  ]) {
    it(`has lists of varying length in ${records} records`, async () => {
      assert.deepEqual(await read(hex, order, { records }), [
        ['2', '[{"qty":1},{"qty":-2}]', '["A","B"]'],
        ['0', '[]', '["C",null]'],
      ]);
      const rows = [
        { count: 2, lines: [{ qty: 1 }, { qty: -2 }], codes: ['A', 'B'] },
        { count: 0, codes: ['C'] },
      ];
      const project = writing('out.dat', { type: 'cobol', columns: order, records }, rows, source);
      await project.run('Write');
      assert.deepEqual(bytesOf(project, 'out.dat'), bytes(hex));
    });
  }

  it('refuses a count that its list does not match', async () => {
    await refused(read(`f4 ${'40'.repeat(11)}`, order), /in.dat:1: lines: count is 4, and the list has room for 3/);
    await refused(
      read('00070000 f1 c340', order, { records: 'rdw' }),
      /the record has 3 bytes, and its columns take 6/,
    );
    const project = writing('out.dat', { type: 'cobol', columns: order }, [{ count: 2, lines: [{ qty: 1 }] }], source);
    assert.match(await project.failure('Write'), /Row 1 for out.dat: lines has 1 item, but count is 2/);
    assert.match(
      await project.write({ 'rows.json': '[{"count":1,"lines":[{"qty":1000}]}]' }).failure('Write'),
      /lines\[1\].qty holds 1000, which does not fit/,
    );
  });

  it('tells counters of one name apart', async () => {
    const group = { columns: { n: { picture: '9' } } };
    const counted = async (name: string, more = {}) =>
      (
        await read('f2 f1 f0 c1c2'.slice('n' in more ? 0 : 3), {
          ...more,
          a: { columns: { a: group } },
          b: group,
          items: { picture: 'X', occurs: 2, depending_on: name },
        })
      )[0].at(-1);
    assert.deepEqual(
      [await counted('a.n'), await counted('b.n'), await counted('n', group.columns)],
      ['["A"]', '[]', '["A","B"]'],
    );
    await assert.rejects(counted('n'), /goes by 'n', which could be a.a.n or b.n/);
  });

  const kinds = (name: object, amount: object) => ({
    kind: { picture: 'X' },
    name: { picture: 'X(3)', ...name },
    amount: { picture: 'S999', usage: 'comp-3', redefines: 'name', ...amount },
    last: { picture: '9' },
  });
  it("reads a redefinition where its 'when' holds, and else where its bytes make sense", async () => {
    const said = kinds({ when: { kind: 'N' } }, { when: { kind: ['A', 'B'] } });
    const hex = 'd5 c1c2c3 f1  c1 123d40 f2';
    assert.deepEqual(await read(hex, said), table('N,ABC,,1', 'A,,-123,2'));
    await refused(read('c1 c1c2c3 f1', said), /amount: the bytes C1C2 at position 2 are no packed number/);
    await refused(read('c3 c1c2c3 f1', said), /the 'when' of none of name, amount holds/);
    assert.deepEqual(
      (await read(hex, kinds({}, {}))).map((row) => row[2]),
      [null, '-123'],
    );

    const own = { kind: 'varchar(1)', name: 'varchar(3)', amount: 'int', last: 'int' };
    const project = writing(
      'out.dat',
      { type: 'cobol', columns: said },
      [
        { kind: 'N', name: 'ABC', last: 1 },
        { kind: 'A', amount: -123, last: 2 },
      ],
      own,
    );
    await project.run('Write');
    assert.deepEqual(bytesOf(project, 'out.dat'), bytes(hex));
    assert.match(
      await writing('out.dat', { type: 'cobol', columns: kinds({}, {}) }, [{ name: 'ABC', amount: 1 }], own).failure(
        'Write',
      ),
      /same bytes, and values that differ/,
    );
  });
});
