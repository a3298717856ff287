import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { importTables } from '../../engine/tools/tables/import';
import { available, useServer, type Project } from '../support/servers';
import { table } from '../support/sandbox';
import { declare, flow, loading, stored } from './kit';

const UUID = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';

/** A database's type, the type that it is imported as, a value in SQL, and how Rowline shows it if that is otherwise. */
const TYPES: Record<string, [string, string, string, string?][]> = {
  postgres: [
    ['smallint', 'int', '-32768'],
    ['real', 'double', '0.1'],
    ['money', 'decimal(19,2)', "'-92233720368547758.08'"],
    ['char(5)', 'varchar(5)', "'ab'"],
    ['uuid', 'varchar(36)', `'${UUID}'`],
    ['timestamptz', 'datetime', "'2024-03-31 02:30:00.000001+02'", '2024-03-31 00:30:00.000001'],
    ['timestamp(0)', 'datetime', "'2024-01-01 10:00:00'"],
    ['timetz', 'varchar', "'10:00:00+02'"],
    ['jsonb', 'varchar', `'{"a": 12345678901234567890.10}'`],
    ['json', 'varchar', `'{ "a" :1}'`],
    ['xml', 'varchar', '\'<a b="1"/>\''],
    ['int[]', 'varchar', "'{1,NULL,3}'"],
    ['inet', 'varchar', "'10.1.0.0/16'"],
    ['bit(3)', 'varchar', "'101'"],
    ['daterange', 'varchar', "'[2024-01-01,2024-02-01)'"],
    ['point', 'varchar', "'(0.1,2)'"],
  ],
  mysql: [
    ['tinyint', 'int', '-128'],
    ['boolean', 'boolean', 'true'],
    ['mediumint unsigned', 'int', '16777215'],
    ['int unsigned', 'bigint', '4294967295'],
    ['bigint unsigned', 'decimal(20,0)', '18446744073709551615'],
    ['bit(12)', 'decimal(20,0)', '4095'],
    ['float', 'double', '0.1'],
    ['year', 'int', '2155'],
    ['char(5)', 'varchar(5)', "'ab'"],
    ['varchar(5) character set latin1', 'varchar(5)', "'Zoë'"],
    ["enum('a','b')", 'varchar', "'b'"],
    ["set('a','b')", 'varchar', "'a,b'"],
    ['json', 'varchar', `'{"a": 1}'`],
    ['binary(2)', 'blob', "X'00FF'", '00FF'],
    ['timestamp(3) null', 'datetime', "'2024-01-01 10:00:00.125'"],
    ['time', 'time', "'23:59:59'"],
  ],
  sqlserver: [
    ['tinyint', 'int', '255'],
    ['real', 'double', '0.1'],
    ['money', 'decimal(19,4)', '-922337203685477.5807'],
    ['smallmoney', 'decimal(10,4)', '214748.3647'],
    ['char(5)', 'varchar(5)', "'ab'"],
    ['varchar(5)', 'varchar(5)', "'Zoë'"],
    ['uniqueidentifier', 'varchar(36)', `'${UUID}'`],
    ['binary(2)', 'blob', '0x00FF', '00FF'],
    ['datetime', 'datetime', "'2024-01-01 10:00:00.997'"],
    ['smalldatetime', 'datetime', "'2024-01-01 10:01:00'"],
    ['xml', 'varchar', '\'<a b="1"/>\''],
  ],
  trino: [
    ['real', 'double', '0.1'],
    ['uuid', 'varchar', `uuid '${UUID}'`, UUID],
    [
      'timestamp(6) with time zone',
      'datetime',
      "timestamp '2024-03-31 02:30:00.000001 +02:00'",
      '2024-03-31 00:30:00.000001',
    ],
  ],
};

/** A database's type, a value in SQL, the type that is declared for it, and the refusal. */
const REFUSED: Record<string, [string, string, string, RegExp][]> = {
  postgres: [
    ['numeric', '1.005', 'decimal(9,2)', /holds '1.005'/],
    ['numeric', "'NaN'", 'decimal(9,2)', /holds 'NaN'/],
    ['date', "'infinity'", 'date', /holds 'infinity'/],
    ['date', "'0044-03-15 BC'", 'date', /holds '0044-03-15 BC'/],
    ['time', "'24:00:00'", 'time', /holds '24:00:00'/],
  ],
  mysql: [
    ['time', "'-100:00:00'", 'time', /holds '-100:00:00'/],
    ['boolean', '2', 'boolean', /holds '2'/],
    ['decimal(65,0)', '1'.repeat(40), 'decimal(38,0)', /holds '1{40}'/],
    ['point', 'point(1, 2)', 'blob', /has the type point, which Rowline cannot read/],
  ],
  sqlserver: [['sql_variant', '1', 'int', /has the type sql_variant, which Rowline cannot read/]],
  trino: [['array(int)', 'array[1]', 'varchar', /has the type array\(integer\), which Rowline cannot read/]],
};

for (const name of available('postgres', 'mysql', 'sqlserver', 'trino')) {
  describe(`the own types of ${name}`, function () {
    this.timeout(300_000);
    const fresh = useServer(name);
    let project: Project;
    before(async () => (project = await fresh()));

    it('are imported, and keep their values through DuckDB and within the server', async () => {
      const types = TYPES[name];
      const columns = types.map(([type], at) => `c${at} ${type}`).join(', ');
      for (const each of ['given', 'copied']) await project.query(`create table ${each} (${columns})`);
      await project.query(`insert into given values (${types.map(([, , sql]) => sql).join(', ')})`);
      const { texts } = await importTables(project.launch(), 'DWH', ['given', 'copied']);
      const imported = Object.values<string | { type: string }>(parse(texts[0][1]).columns);
      assert.deepEqual(
        imported.map((column) => (typeof column === 'string' ? column : column.type)),
        types.map(([, type]) => type),
      );
      flow(project.write(Object.fromEntries(texts)), {
        Given: { type: 'source', table: 'DWH.given' },
        Load: { type: 'target', from: 'Given', table: 'DWH.copied' },
      });
      for (const pushdown of [true, false]) await project.run('Flow', { pushdown });
      const row = types.map(([, , sql, shown]) => shown ?? sql.replace(/^'(.*)'$/, '$1'));
      assert.deepEqual(await stored(project, 'copied'), [row, row]);
    });

    it('are refused by name where the language has no such value', async () => {
      for (const [at, [type, sql, declared, message]] of REFUSED[name].entries()) {
        await project.query(`create table odd${at} (v ${type})`);
        await project.query(`insert into odd${at} values (${sql})`);
        declare(project, `odd${at}`, { v: declared }, {});
        await assert.rejects(stored(project, `odd${at}`), message);
      }
    });
  });
}

describe('a REAL through ODBC', function () {
  this.timeout(300_000);
  const fresh = useServer('odbc');
  const VALUES = ['-123456780000000000000', '-0.00012345678', '0.000012345678', '0.1', '16777216'];
  let project: Project;
  beforeEach(async () => {
    project = await fresh();
    await project.query('create table t (id int, v real)');
    await project.query(`insert into t values ${VALUES.map((value, at) => `(${at}, ${value})`).join()}`);
    declare(project, 't', { id: 'int', v: 'double' }, {});
  });

  it("is read with all its digits from a table, and refused in a user's query", async () => {
    assert.deepEqual(
      (await stored(project, 't')).map(([, value]) => Number(value)),
      VALUES.map(Number),
    );
    await assert.rejects(project.query('select v from t'), /column v is a REAL.*Cast it to DOUBLE PRECISION/);
  });

  it('takes no value that it would round', async () => {
    const load = (row: string) => loading(project, 't', { id: 'int', v: 'double' }, table(row));
    await load('8,0.3').run();
    assert.match(await load('9,16777217').failure(), /v is 16777217(\.0)?, which would be rounded by real/);
  });
});
