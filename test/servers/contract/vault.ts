import assert from 'node:assert/strict';
import type { useServer } from '../../support/servers';
import { deliver, generated, hashOf, linesIn, SHOP, ZERO_KEY } from '../../support/vaults';

export function vault(_: string, fresh: ReturnType<typeof useServer>) {
  it('loads a generated vault with the same hashes, and has its views', async function () {
    this.timeout(900_000);
    const project = await fresh(SHOP);
    generated(project);
    await project.run(
      'Load_Shop',
      deliver(project, 1, ['a,x,Zoë,1.5', 'A,,Al,', 'b,x,Bo,1', 'b,x,Bob,1'], ['a,1,Ulm', 'a,2,Hof']),
    );
    await project.run('Load_Shop', deliver(project, 2, ['a ,y,Zoë,2', 'b,x,Bo,1'], ['a,2,Hof', 'q,1,Aue']));

    const names = { ...Object.fromEntries([...'aAbqxy'].map((key) => [hashOf(key), `#${key}`])), [ZERO_KEY]: '#0' };
    const lines = (table: string, ...columns: string[]) => linesIn(project, table, columns, names);
    assert.deepEqual(await lines('hub_member', 'member_hk', 'id', 'record_source'), [
      '#0,,SYSTEM',
      '#A,A,Members',
      '#a,a,Members',
      '#b,b,Members',
      '#q,q,Homes',
    ]);
    assert.deepEqual(await lines('sat_details_history', 'member_hk', 'load_date', 'load_end_date', 'hash_diff'), [
      `#A,1,,${hashOf('Al', null)}`,
      `#a,1,2,${hashOf('Zoë', '1.50')}`,
      `#a,2,,${hashOf('Zoë', '2.00')}`,
      `#b,2,,${hashOf('Bo', '1.00')}`,
    ]);
    const links = [hashOf(hashOf('a'), hashOf('y')), hashOf(hashOf('b'), hashOf('x'))];
    assert.deepEqual(await lines('sat_belonging_current', 'belongs_hk'), links.sort());
    assert.deepEqual(await lines('sat_homes_current', 'member_hk', 'since', 'town'), ['#a,2,Hof', '#q,1,Aue']);
    assert.deepEqual(await lines('shop_error', 'load_date', 'problem', 'hash_key'), [
      '1,conflict,#b',
      '1,conflict,#b',
      '2,unknown key,#q',
    ]);
    const points = await lines('pit_member', 'member_hk', 'snapshot_date', 'details_date');
    assert.deepEqual(points.slice(2), ['#A,1,1', '#A,2,1', '#a,1,1', '#a,2,2', '#b,1,', '#b,2,2', '#q,2,']);
  });
}
