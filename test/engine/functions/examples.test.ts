import assert from 'node:assert/strict';
import { FUNCTION_GROUPS, FUNCTIONS } from '../../../engine/functions';
import { computeOver, evaluates } from '../../support/expressions';
import { Sandbox } from '../../support/sandbox';

describe("the manual's examples", () => {
  const { Aggregate, Run, ...scalar } = FUNCTION_GROUPS;

  it('cover every function', () => {
    const lacking = FUNCTIONS.filter(
      ({ name, examples }) => !examples.some(([example]) => example.includes(`${name}(`)),
    );
    assert.deepEqual(lacking, []);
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

  for (const [expression, value] of Run.flatMap(({ examples }) => examples)) {
    it(`${expression} is ${value}`, async () => {
      const job = { variables: { $v: 'varchar' }, steps: [{ script: `$v = ${expression}; print('{$v}');` }] };
      const { printed } = await new Sandbox({ 'Job.job.yaml': JSON.stringify(job) }).run('Job');
      assert.equal(printed.at(-1), value === null ? 'NULL' : `'${value}'`);
    });
  }
});
