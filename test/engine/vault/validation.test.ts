import assert from 'node:assert/strict';
import { Project } from '../../../engine/project/project';
import { dedent } from '../../support/folders';
import { BASE_FILES } from '../../support/sandbox';
import { SHOP } from '../../support/vaults';

describe('a vault file is refused', () => {
  for (const [old, typed, place, message] of [
    ['Club: club }', 'Club: club, Clubb: id }', 'Clubb', /no hub or role 'Clubb'/],
    ['{ Member: id } }', '{ Member: [id, since] } }', 'Member', /has 1 part: id/],
    ['{ Member: id } }', '{ Member: idd } }', 'idd', /no column 'idd'/],
    ['{ club: varchar(9) } }', '{ club: varchar(9) }, roles: Details }', 'Details', /already taken/],
    ['{ club: varchar(9) } }', '{ load_date: varchar(9) } }', 'load_date', /already taken/],
    ['optional: Club', 'optional: Home', 'Home', /no key of Members for 'Home'/],
    ['known_by: Details', 'known_by: Belonging', 'Belonging', /no satellite of Member called/],
    ['from: Members, driving', 'from: [Members, Homes], driving', 'Homes', /Homes has no key for Club/],
    ['driving_key: Member', 'driving_key: [Member, Club]', 'driving_key', /leaves out at least one/],
    ['Members, tracking: true', 'Members, columns: name', 'Belongs', /needs a satellite with `tracking: true`/],
    ['Belongs, from: Members', 'Belongs, from: Homes', 'Homes', /Belongs is not loaded from Homes/],
    ['key: since, columns: town', 'tracking: true', 'tracking', /Only a snapshot or a driving key/],
    ['Homes: { of', 'My homes: { of', 'My homes', /becomes part of tables' names/],
    ['format: Home,', 'format: Home, add: { member_hk: 1 },', 'Homes', /its stage needs that name/],
    ['file: homes.csv, format: Home', 'file: homes.csv', 'Homes', /either 'table', or 'file' and 'format'/],
    [/\$g_Day/g, '$g_Load_Date', '$g_Load_Date', /has \$g_Load_Date for itself/],
    ['Homes: { of', 'Details_History: { of', 'Details_History', /name of a view of Details/],
    ['datastore: DWH', 'datastore: DWH\nuses: Shop', 'Shop', /cannot use itself/],
  ] as const) {
    it(`with ${typed.replace('\n', ' ')}`, () => {
      const text = dedent(SHOP['Shop.vault.yaml']).replace(old, typed);
      const found = new Project(Object.entries({ ...BASE_FILES, ...SHOP, 'Shop.vault.yaml': text })).diagnostics();
      assert.deepEqual(
        found.map(({ span, severity }) => [text.slice(span.start, span.end), severity]),
        [[place, 'error']],
        JSON.stringify(found),
      );
      assert.match(found[0].message, message);
    });
  }

  it('with a driving key that one of its sources does not track', () => {
    const text = dedent(SHOP['Shop.vault.yaml'])
      .replace('{ Member: id } }', '{ Member: id, Club: "\'x\'" } }')
      .replace('from: Members, driving', 'from: [Members, Homes], driving');
    const [{ message }] = new Project(
      Object.entries({ ...BASE_FILES, ...SHOP, 'Shop.vault.yaml': text }),
    ).diagnostics();
    assert.match(message, /needs a satellite with `tracking: true` from Homes/);
  });

  it('with a key that would be rounded', () => {
    const text = dedent(SHOP['Shop.vault.yaml'])
      .replace('Club: club', `Club: '"paid so far"'`)
      .replace('club: varchar(9)', 'club: int');
    const [{ severity, message }] = new Project(
      Object.entries({ ...BASE_FILES, ...SHOP, 'Shop.vault.yaml': text }),
    ).diagnostics();
    assert.match(`${severity} ${message}`, /^error Club.club is an int and gets a decimal/);
  });
});
