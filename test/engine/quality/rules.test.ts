import assert from 'node:assert/strict';
import { score, scorecardNamed } from '../../../engine/runtime/quality/scoring';
import { adviceOnAll } from '../../../engine/tools/quality/advisor';
import { checkRule, drilledRows, tryRule } from '../../../engine/tools/quality/rules';
import { withViews } from '../../../engine/tools/view-data/opener';
import { trendsOf } from '../../../engine/workspace/kept-scores';
import { flowOver, tableFile } from '../../support/flows';
import { refused, table, type Sandbox } from '../../support/sandbox';

const IN = { file: 'In.csv', format: 'In' };
const rule = (dimension: string, expression: string, bindings: object, more = {}) =>
  JSON.stringify({ dimension, parameters: { $v: 'int' }, expression, bindings, ...more });

async function scored(sandbox: Sandbox, set: [string, string][] = []) {
  const launch = sandbox.launch({ set });
  return (await score(launch, [scorecardNamed(launch.project, 'Card')], { isKept: true }))[0];
}

describe('a rule', () => {
  const project = () =>
    flowOver(
      { In: ['id int; n int', '1,5', '2,0', '3,50', '4,', '5,5'] },
      `V: { type: validation, from: In, rules: { Own: { rule: Small, with: { $v: n } }, Once: { rule: Once, with: { $v: n }, on_fail: both } } }
All: { type: merge, from: [V.fail] }`,
      {
        'Small.rule.yaml': rule(
          'accuracy',
          '100 / $v >= $least',
          {
            File: { ...IN, with: { $v: 'n' } },
            Link: { dataflow: 'Flow', link: 'V.pass', with: { $v: 'n', $least: '21' } },
          },
          {
            parameters: { $v: 'int', $least: { type: 'int', default: 10 } },
            filter: 'nvl($v, 1) != 0',
          },
        ),
        'Once.rule.yaml': rule('uniqueness', 'occurrences($v) = 1', {}),
      },
    );

  it('judges alike in a validation step, in its bindings and on typed-in values', async () => {
    const sandbox = project();
    assert.deepEqual(await sandbox.rows('V.pass'), table('1,5', '2,0', '5,5'));
    assert.deepEqual(
      (await sandbox.rows('V.fail')).map((row) => row.slice(0, 4).join()),
      ['1,5,B,n', '3,50,F,n', '4,,F,n', '5,5,B,n'],
    );
    const launch = sandbox.launch();
    const small = launch.project.object('rule', 'Small');
    assert.deepEqual(
      [...(await checkRule(launch, small)).values()],
      [
        { rows: 4, failed: 2 },
        { rows: 2, failed: 2 },
      ],
    );
    const results = [];
    for (const value of ['5', '0', '50', null]) results.push(await tryRule(launch, small, [['v', value]]));
    assert.deepEqual(results, ['passes', 'filtered out', 'fails', 'fails']);
    assert.equal(await tryRule(launch, launch.project.object('rule', 'Once'), []), 'passes');
    await refused(tryRule(launch, small, [['v', '1.5']]), /The value of \$v/);
    await refused(tryRule(launch, small, [['leest', '1']]), /Did you mean '\$least'/);
  });

  it('is proposed from a profile, with a file that counts what was foretold', async () => {
    const rows = Array.from({ length: 200 }, (_, at) =>
      [at, at ? `A*${at % 10}\\` : 'odd', at % 50 ? ["it's", 'Ж'][at % 2] : '', at ? at % 7 : 999].join(),
    );
    const columns = 'id int; code varchar; kind varchar; parent_id int';
    const sandbox = flowOver(
      { In: [columns, ...rows] },
      'A: { type: target, from: In, table: DWH.child }\nK: { type: query, from: In, select: [id] }\nB: { type: target, from: K, table: DWH.parent }',
      {
        ...tableFile('child', columns),
        ...tableFile('parent', 'id int'),
      },
    );
    await sandbox.run();
    const subjects = [{ table: 'DWH.child' }, { table: 'DWH.parent' }];
    const advise = (launch = sandbox.launch()) =>
      withViews(launch, subjects, assert.fail, (open) => adviceOnAll(launch.project, subjects, open));
    const advice = await advise();
    const failing = Object.fromEntries(advice.map((each) => [each.name, each.failing]));
    assert.deepEqual(
      [
        failing.Child_Id_Unique,
        failing.Child_Code_Pattern,
        failing.Child_Kind_Given,
        failing.Child_Kind_Listed,
        failing.Child_Parent_Id_Known,
      ],
      [0, 1, 4, 0, 1],
    );
    const launch = sandbox.write(Object.fromEntries(advice.map(({ file, text }) => [file, text]))).launch();
    assert.deepEqual(launch.project.diagnostics(), []);
    for (const { name } of advice) {
      const [{ failed }] = (await checkRule(launch, launch.project.object('rule', name))).values();
      assert.equal(failed, failing[name], name);
    }
    assert.deepEqual(await advise(launch), []);
  });
});

describe('a scorecard', () => {
  const bound = { with: { $v: 'n' }, file: '[$$File]', format: 'In' };
  const project = (card: string) =>
    flowOver({ In: ['n int', ...Array.from({ length: 30 }, (_, at) => String(at))], None: ['n int'] }, '', {
      'rowline.yaml': 'version: 1\nparameters: { $$File: In.csv, $$Token: x }',
      ...tableFile('empty', 'n int'),
      'Third.rule.yaml': rule('accuracy', '$v < 10', { A: bound, B: { ...bound, with: { $v: 'n - 10' } } }),
      'Most.rule.yaml': rule('conformity', '$v < 27', { A: bound, Empty: { table: 'DWH.empty', with: { $v: 'n' } } }),
      'Card.scorecard.yaml': card,
    });

  it('weighs bindings, dimensions and domains exactly, and leaves out what has no rows', async () => {
    const { domains, ...total } = await scored(
      project(`domains:
  One: { weight: 3, dimensions: { conformity: 0.5 }, rules: { Third: { A: 1, B: 2 }, Most: 1 } }
  Half: { rules: { Third: 1 } }
  Nothing: { rules: { Most: { Empty: 1 } } }`),
    );
    // (10/3 + 2 * 20/3) / 3 = 50/9, then (50/9 + 0.5 * 9) / 1.5 = 181/27, and (3 * 181/27 + 5) / 4 = 113/18.
    assert.deepEqual(
      domains[0].dimensions.map((each) => [each.name, each.score, each.rating]),
      [
        ['accuracy', 5.55, 'yellow'],
        ['conformity', 9, 'green'],
      ],
    );
    assert.deepEqual(
      [total, ...domains].map((each) => [each.score, each.rating]),
      [
        [6.27, 'yellow'],
        [6.7, 'yellow'],
        [5, 'yellow'],
        [null, null],
      ],
    );
  });

  it('keeps a trend without secrets, and finds the failed rows of an earlier score', async () => {
    const sandbox = project('red_below: 3.34\ndomains: { One: { rules: { Third: { A: 1 } } } }');
    const first = await scored(sandbox.write({ 'other.csv': 'n\n1\n77\n' }), [
      ['File', 'other.csv'],
      ['Token', 'hush'],
    ]);
    await scored(sandbox);
    const [{ scores }] = trendsOf(sandbox.folder, ['card'], undefined);
    assert.deepEqual(
      scores.map((each) => [each.score, each.rating, each.set]),
      [
        [5, 'yellow', [['File', 'other.csv']]],
        [3.33, 'red', []],
      ],
    );
    assert.deepEqual(trendsOf(sandbox.folder, ['Card'], 'prod')[0].scores, []);
    const { page } = await drilledRows(sandbox.launch(), {
      scorecard: 'Card',
      time: first.time,
      rule: 'Third',
      binding: 'A',
    });
    assert.deepEqual(page.rows, [['77']]);
  });

  it("sees the job's globals in a link, when a script scores it", async () => {
    const sandbox = flowOver({}, 'Rows: { type: row_generation, count: $g }', {
      'First.rule.yaml': rule('accuracy', '$v = 0', {
        A: { dataflow: 'Flow', link: 'Rows', with: { $v: 'DI_ROW_ID' } },
      }),
      'Card.scorecard.yaml': 'domains: { One: { rules: { First: 1 } } }',
      'Job.job.yaml': JSON.stringify({
        variables: { $g: 'int' },
        steps: [{ script: '$g = 4;' }, { run: 'Flow' }, { script: "print(score('Card'));" }],
      }),
    });
    assert.deepEqual((await sandbox.run('Job')).printed, ['2.50']);
    assert.equal((await scored(sandbox, [['g', '5']])).score, 2);
  });
});
