import assert from 'node:assert/strict';
import { basicsOf, profileOf } from '../../../engine/tools/profile';
import { checkRule } from '../../../engine/tools/quality/rules';
import { withViews } from '../../../engine/tools/view-data/opener';
import { table } from '../../support/sandbox';
import type { Project } from '../../support/servers';
import { fill, flow, json } from '../kit';
import type { Fresh, Kind } from './contract';

export function quality(_: Kind, fresh: Fresh) {
  let project: Project;
  before(async () => {
    project = await fresh();
    await fill(
      project,
      'people',
      { id: 'int', name: 'varchar(9)' },
      table('1,ann', '2,Ann', '3,ann ', '4,', '5,Жук', '6,ann'),
    );
  });

  it('is profiled by code point', () =>
    withViews(project.launch(), [], assert.fail, async (open) => {
      const view = await open({ table: 'DWH.people' });
      const [[, basics], [, whole]] = [await basicsOf(view), (await profileOf(view)).columns];
      for (const { nulls, distinct, smallest, largest } of [basics, whole])
        assert.deepEqual([nulls, distinct, smallest, largest], [1, 4, 'Ann', 'Жук']);
      assert.deepEqual(whole.commonest[0], { value: 'ann', count: 2 });
    }));

  it('is checked by a rule', async () => {
    const bindings = {
      All: { table: 'DWH.people', with: { $v: 'name' } },
      Short: { table: 'DWH.people', with: { $v: 'substr(name, 2, 2)' } },
    };
    const rule = {
      dimension: 'uniqueness',
      parameters: { $v: 'varchar(9)' },
      filter: '$v is not null',
      expression: 'occurrences($v) = 1',
      bindings,
    };
    const launch = project.write({ 'Once.rule.yaml': json(rule) }).launch();
    const tallies = await checkRule(launch, launch.project.object('rule', 'Once'));
    assert.deepEqual(
      [...tallies.values()],
      [
        { rows: 5, failed: 2 },
        { rows: 5, failed: 4 },
      ],
    );
  });

  it('is cleansed and matched', async () => {
    const steps = {
      In: { type: 'source', table: 'DWH.people' },
      Exact: { type: 'match', from: 'In', blocks: { B: ['name'] }, compare: { C: { value: 'name' } }, threshold: 100 },
      Clean: { type: 'data_cleanse', from: 'In', fields: { f: { value: 'name', as: 'firm' } } },
      Loose: { type: 'match', from: 'Clean', compare: { C: { value: 'f_name', by: 'similarity' } }, threshold: 100 },
      Load: { type: 'target', from: 'Exact', table: 'DWH.matched', mode: 'recreate' },
    };
    await flow(project, steps).run();
    const sizes = async (link: string) => (await project.rows(link)).map((row) => `${row[0]}:${row.at(-1)}`).join(' ');
    assert.deepEqual([await sizes('Exact.best'), await sizes('Loose.best')], ['1:2 2:1 3:1 4:1 5:1', '1:4 4:1 5:1']);
  });
}
