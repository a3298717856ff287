import assert from 'node:assert/strict';
import { FUNCTION_GROUPS, FUNCTIONS } from '../../../engine/functions';
import { computeOver, evaluates } from '../../support/expressions';
import { flowOver, tableFile } from '../../support/flows';
import { useMailServer } from '../../support/mail-server';
import { Sandbox } from '../../support/sandbox';

const CITIES = {
  ...tableFile('city', 'id int; name varchar', ['id']),
  'cities.csv': 'id,name\n1,Lima\n2,Oslo\n3,Pune\n',
  'Short.rule.yaml': `
    dimension: conformity
    parameters: { $Id: int }
    expression: $Id < 3
    bindings: { City: { table: DWH.city, with: { $Id: id } } }`,
  'Cities.scorecard.yaml': 'domains: { Places: { rules: { Short: 1 } } }',
  'City.format.yaml': 'columns: { id: int, name: varchar }',
  'Load_Cities.dataflow.yaml': `
    steps:
      Cities: { type: source, file: cities.csv, format: City }
      Load: { type: target, from: Cities, table: DWH.city }
    audit:
      labels: { $Total: { sum: Cities.id } }`,
};

const NOTES = {
  'Note.format.yaml': 'type: json\ncolumns: { id: "decimal(20,0)", tags: { type: varchar, list: true } }',
  'Memo.format.yaml': 'type: xml\npath: note\ncolumns: { id: "decimal(20,0)", tags: { type: varchar, list: true } }',
};

describe("the manual's examples", () => {
  const { Aggregate, Row, Database, Run, System, Nested, ...scalar } = FUNCTION_GROUPS;
  const { settings } = useMailServer();

  it('cover every function', () => {
    const lacking = FUNCTIONS.filter(
      ({ name, examples }) => !examples.some(([example]) => example.includes(`${name}(`)),
    );
    // DuckDB has no procedures to call, so the servers' contract suite has those examples. The other is always an error.
    assert.deepEqual(lacking.map(({ name }) => name).sort(), ['call_procedure', 'untranslated']);
  });

  for (const { examples } of Object.values(scalar).flat()) {
    evaluates(...examples.map(([expression, value]): [string, string | null] => [expression, value]));
  }

  for (const [expression, value] of Aggregate.flatMap(({ examples }) => examples)) {
    it(`${expression} is ${value}`, async () => {
      const { rows } = await computeOver({ x: 'int' }, [['1'], ['2'], ['2'], ['5'], [null]], [expression]);
      assert.deepEqual(rows, [[value]]);
    });
  }

  for (const [expression, value] of Row.flatMap(({ examples }) => examples)) {
    it(`${expression} is ${value}`, async () => {
      const sandbox = flowOver(
        { Old: ['id int; x int', '2,7', '3,8'], New: ['id int; x int', '1,1', '2,2', '3,2', '4,5', '5,'] },
        `
        Changes: { type: change_capture, before: Old, after: New, keys: [id] }
        Out: { type: query, from: Changes, select: { value: "${expression}" } }`,
      );
      assert.equal((await sandbox.rows('Out')).map(([each]) => each ?? 'NULL').join(' '), value);
    });
  }

  for (const [expression, value] of [...Database, ...Run, ...System, ...Nested].flatMap(({ examples }) => examples)) {
    it(`${expression} is ${value}`, async () => {
      const steps = [{ run: 'Load_Cities' }, { script: `$v = ${expression}; print('{$v}');` }];
      const job = JSON.stringify({ variables: { $v: 'varchar' }, steps });
      const { printed } = await new Sandbox({ ...CITIES, ...NOTES, ...settings(), 'Job.job.yaml': job }).run('Job');
      assert.equal(printed.at(-1), value === null ? 'NULL' : `'${value}'`);
    });
  }
});
