import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { seeded } from '../../support/flows';
import { Sandbox } from '../../support/sandbox';
import { deliver, generated, hashOf, linesIn, SHOP } from '../../support/vaults';

function shop(change = (text: string) => text) {
  const project = new Sandbox({ ...SHOP, 'Shop.vault.yaml': change(SHOP['Shop.vault.yaml']) });
  generated(project);
  return project;
}

async function everything(project: Sandbox) {
  const tables = (
    await project.query(
      `select table_name from duckdb_tables() where schema_name = 'main' and table_name not like 'stg%' order by 1`,
    )
  ).flat();
  return (
    await project.query(
      `${tables.map((name) => `select '${name}' || t from ${name} t`).join(' union all ')} order by 1`,
    )
  ).flat();
}

describe("a vault's job", function () {
  this.timeout(240_000);

  for (const isSnapshot of [true, false]) {
    it(`keeps what a plain model does, of random ${isSnapshot ? 'snapshots' : 'changes'}`, async () => {
      const project = shop((text) =>
        text
          .replace('snapshot: true', `snapshot: ${isSnapshot}`)
          .replace('format: Home,', `$& snapshot: ${isSnapshot},`),
      );
      const next = seeded(4);
      const pick = (...values: string[]) => values[next(values.length)];
      const ids = [...'abcdefghijklmn'];
      const names = Object.fromEntries(ids.map((id) => [hashOf(id), id]));
      for (const id of ids)
        for (const club of ['', 'x', 'y'])
          names[hashOf(hashOf(id), club ? hashOf(club) : '0'.repeat(32))] = `${id}-${club}`;
      const [details, clubs, homes] = [new Map<string, string>(), new Map<string, string>(), new Map<string, string>()];
      const versions = { details: [] as string[], clubs: [] as string[], homes: [] as string[] };
      const grouped = (rows: string[][], keyOf: (row: string[]) => string, at: number) =>
        new Map(
          rows.map((row) => [
            keyOf(row),
            [...new Set(rows.filter((each) => keyOf(each) === keyOf(row)).map((each) => each[at]))],
          ]),
        );

      for (let day = 1; day <= 5; day++) {
        const members = Array.from({ length: 14 }, () => [
          pick('', ...ids),
          pick('', 'x', 'x', 'y'),
          pick('', 'P', 'P', 'Q'),
          '1',
        ]);
        const places = Array.from({ length: 16 }, () => [pick(...ids), pick('', '1', '2'), pick('U', 'U', 'V')]);
        await project.run('Load_Shop', deliver(project, day, members.map(String), places.map(String)));

        const keyed = members.filter(([id]) => id);
        for (const [id, [name, other]] of grouped(keyed, ([own]) => own, 2))
          if (other === undefined && details.get(id) !== name)
            versions.details.push(`${id},${day},${details.set(id, name).get(id)}`);
        const given = grouped(keyed, ([own]) => own, 1);
        for (const id of ids) {
          const [club, other] = given.get(id) ?? [];
          if (other !== undefined || club === clubs.get(id) || (club === undefined && !isSnapshot)) continue;
          if (clubs.has(id)) versions.clubs.push(`${id}-${clubs.get(id)},${day},1`);
          if (club === undefined) clubs.delete(id);
          else versions.clubs.push(`${id}-${clubs.set(id, club).get(id)},${day},0`);
        }
        const towns = grouped(places, ([id, since]) => `${id},${since}`, 2);
        for (const key of homes.keys())
          if (!towns.has(key) && (isSnapshot || places.some(([id]) => id === key[0])) && homes.delete(key))
            versions.homes.push(`${key},${day},,1`);
        for (const [key, [town, other]] of towns)
          if (other === undefined && homes.get(key) !== town)
            versions.homes.push(`${key},${day},${homes.set(key, town).get(key)},0`);
      }
      assert.deepEqual(
        await linesIn(project, 'sat_details', ['member_hk', 'load_date', 'name'], names),
        versions.details.sort(),
      );
      assert.deepEqual(
        await linesIn(project, 'sat_belonging', ['belongs_hk', 'load_date', 'is_deleted'], names),
        versions.clubs.sort(),
      );
      assert.deepEqual(
        await linesIn(project, 'sat_homes', ['member_hk', 'since', 'load_date', 'town', 'is_deleted'], names),
        versions.homes.sort(),
      );
      assert.deepEqual(
        await linesIn(project, 'sat_homes_current', ['member_hk', 'since', 'town'], names),
        [...homes].map(String).sort(),
      );
    });
  }

  it('changes nothing for a delivery that comes twice, late, with other rows, empty or not at all', async () => {
    const project = shop();
    const [members, homes] = [['a,x,P,1', 'a,y,Q,1', ',x,R,1', 'b,,P,1'], ['z,1,U']];
    await project.run('Load_Shop', deliver(project, 1, ['c,x,P,1']));
    const { printed } = await project.run('Load_Shop', deliver(project, 3, members, homes));
    assert.deepEqual(printed, [
      'Reported in DWH.shop_error from Members: 5',
      'Reported in DWH.shop_error from Homes: 1',
    ]);
    const before = await everything(project);
    await project.run('Load_Shop', deliver(project, 3, members.toReversed(), homes));
    assert.match(
      await project.failure('Load_Shop', deliver(project, 2, members)),
      /of 2024-01-02 00:00:00, and Shop has a later one, of 2024-01-03/,
    );
    assert.match(
      await project.failure('Load_Shop', deliver(project, 3, members, ['z,1,V'])),
      /Homes has been delivered for 2024-01-03 00:00:00 already, with other rows/,
    );
    assert.match(await project.failure('Load_Shop', deliver(project, 4, [])), /The snapshot Members is empty/);
    assert.match(await project.failure('Load_Shop'), /The load date is NULL/);
    rmSync(join(project.folder, 'members.csv'));
    assert.match(await project.failure('Load_Shop', { set: [['g_Day', '4']] }), /members\.csv/);
    assert.deepEqual(await everything(project), before);
  });

  it('deletes nothing for a snapshot that has no keys, or is left out', async () => {
    const project = shop((text) => text.replace('snapshot: true', '$&, when: $g_Day != 3'));
    await project.run('Load_Shop', deliver(project, 1, ['a,x,P,1']));
    await project.run('Load_Shop', deliver(project, 2, [',x,P,1']));
    await project.run('Load_Shop', deliver(project, 3, ['b,x,P,1']));
    assert.deepEqual(await linesIn(project, 'sat_belonging', ['load_date', 'is_deleted']), ['1,0']);
    assert.deepEqual(await linesIn(project, 'shop_error', ['problem', 'source_row']), [
      'missing key,{"id":null,"club":"x","name":"P","paid so far":1.00}',
    ]);
  });

  it('fills a satellite that is added from the same delivery, in a schema and with SHA-256', async () => {
    const changed = (text: string) => text.replace(/load_date: .*/, '$&\n    schema: raw\n    hash: sha256');
    const project = shop(changed);
    await project.run('Load_Shop', deliver(project, 1, ['a,x,P,1']));
    generated(
      project.write({
        'Shop.vault.yaml': `${changed(SHOP['Shop.vault.yaml'])}\n      Clubs: { of: Club, from: Members, tracking: true }`,
      }),
    );
    await project.run('Load_Shop', deliver(project, 1, ['a,x,P,1']));
    assert.deepEqual(await project.query(`select club_hk = sha256('1:x') from raw.sat_clubs_current`), [['true']]);
  });

  it('lets no delivery overtake one that failed halfway', async () => {
    const project = shop();
    await project.run('Load_Shop', deliver(project, 1, ['a,x,P,1']));
    await project.query('alter table hub_club rename column club to other');
    await project.failure('Load_Shop', deliver(project, 2, ['b,y,P,1']));
    await project.query('alter table hub_club rename column other to club');
    assert.match(
      await project.failure('Load_Shop', deliver(project, 3, ['c,z,P,1'])),
      /2024-01-02 00:00:00 has not been loaded whole/,
    );
    await project.run('Load_Shop', deliver(project, 2, ['b,y,P,1']));
    assert.deepEqual(await linesIn(project, 'hub_club', ['club']), ['', 'x', 'y']);
  });

  it('has points in time for a source that comes late, and for a key that another vault has dated later', async () => {
    const text = (more = '') =>
      SHOP['Shop.vault.yaml']
        .replace('snapshot: true', `$&, when: "file_exists('ready')"`)
        .replace('[name, paid so far]', '{ snapshot_date: name }') + more;
    const project = shop(() => text()).write({
      'later.csv': 'id,since,town\nb,1,U',
      'Rules.vault.yaml':
        'datastore: DWH\nuses: Shop\nsources: { Later: { file: later.csv, format: Home, keys: { Member: id } } }',
    });
    generated(project, 'Rules');
    await project.run('Load_Shop', deliver(project, 1, ['a,x,P,1', 'b,x,P,1'], ['a,1,U']));
    await project.run('Load_Rules');
    await project.write({ ready: '' }).run('Load_Shop', { set: [['g_Day', '1']] });
    const names = { [hashOf('a')]: 'a', [hashOf('b')]: 'b' };
    const points = await linesIn(project, 'pit_member', ['member_hk', 'snapshot_date', 'details_date'], names);
    assert.deepEqual(points.slice(1), ['a,1,1', 'b,1,1']);

    // A stage that is skipped takes the columns of a new satellite too.
    const changed = text('\n      Names: { of: Club, from: Members, columns: name }').replace(
      'Club: club',
      'Club: upper(club)',
    );
    const { notes } = generated(project.write({ 'Shop.vault.yaml': changed }));
    assert.match(notes.join(), /computes club_bk in another way now/);
    rmSync(join(project.folder, 'ready'));
    await project.run('Load_Shop', deliver(project, 2, []));
  });

  it('gives keys that run together, or differ in a NULL, their own hashes', async () => {
    const project = new Sandbox({
      'Pair.format.yaml': 'columns: { a: varchar, b: varchar, c: varchar, d: varchar }',
      'pairs.csv': 'a,b,c,d\nx,yz,,p\nxy,z,p,\nx1:y,z,"",p\nx,1:y1:z,p,""\nx, ,q,q\n',
      'Shop.vault.yaml': `
        datastore: DWH
        sources: { Pairs: { file: pairs.csv, format: Pair, keys: { Pair: [a, b] } } }
        hubs: { Pair: { key: { a: varchar, b: varchar } } }
        satellites: { Rest: { of: Pair, from: Pairs, columns: [c, d] } }
        references: { Codes: { from: Pairs, key: b, columns: d } }`,
    });
    generated(project);
    await project.run('Load_Shop');
    assert.deepEqual(await project.query('select count(distinct pair_hk), count(distinct hash_diff) from sat_rest'), [
      ['4', '4'],
    ]);
    await project.write({ 'pairs.csv': 'a,b,c,d\nx,yz,,other\n' }).run('Load_Shop');
    assert.deepEqual(await project.query(`select d from ref_codes where b = 'yz'`), [['p']]);
    assert.deepEqual(await linesIn(project, 'shop_error', ['object', 'problem']), [
      'hub_pair,missing key',
      'ref_codes,changed',
      'ref_codes,conflict',
      'ref_codes,conflict',
    ]);
  });
});
