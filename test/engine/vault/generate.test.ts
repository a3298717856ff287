import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { problemsIn } from '../../../engine/workspace/problems';
import { loadProject } from '../../../engine/workspace/project-folder';
import { rowline } from '../../support/command-line';
import { Sandbox } from '../../support/sandbox';
import { generated, SHOP } from '../../support/vaults';

const FLOW = 'Shop/satellites/Load_Sat_Details.dataflow.yaml';

describe('generating a vault', () => {
  let project: Sandbox;
  const edit = (file: string, old: string | RegExp, text: string) =>
    project.write({ [file]: Buffer.from(project.read(file).replace(old, text)) });
  beforeEach(() => generated((project = new Sandbox(SHOP))));

  it('gives files without a warning, and then nothing, also after a move or with CRLF', () => {
    assert.deepEqual(problemsIn(loadProject(project.folder)), []);
    edit(FLOW, /\n/g, '\r\n');
    renameSync(join(project.folder, 'Shop', 'hubs'), join(project.folder, 'elsewhere'));
    assert.deepEqual(generated(project), { texts: [], removed: [], edited: [], notes: [] });
  });

  it('removes what the vault has lost, and tells of tables that differ from the stored ones', () => {
    edit('Shop.vault.yaml', /\n +Homes: \{ of.*/, '');
    edit('Shop.vault.yaml', '[name, paid so far]', '[name]');
    const { removed, notes } = generated(project);
    assert.deepEqual(
      removed?.map((file) => file.replace(/.*\//, '')),
      ['DWH.sat_homes.table.yaml', 'Load_Sat_Homes.dataflow.yaml', 'View_Sat_Homes.dataflow.yaml'],
    );
    assert.match(notes.join(), /DWH.sat_details has other columns now.*DWH.sat_homes is not loaded any more/);
  });

  it('overwrites an edit only when it is told to', async () => {
    const run = (...flags: string[]) => rowline(project.folder, 'vault', 'generate', ...flags);
    edit(FLOW, 'steps:', '# mine\nsteps:');
    assert.match((await run('--check')).stderr, /Load_Sat_Details.dataflow.yaml has been edited, and stays as it is\./);
    edit('Shop.vault.yaml', '[name, paid so far]', '[name]');
    const [refused, checked] = [await run(), await run('--check')];
    assert.deepEqual([refused.status, checked.status], [1, 1]);
    assert.match(
      refused.stderr,
      /someone has edited:\nShop\/satellites\/Load_Sat_Details.*\nNothing of Shop was written/,
    );
    assert.match(project.read('Shop/satellites/DWH.sat_details.table.yaml'), /paid so far/);
    assert.match((await run('--keep-edits')).stderr, /stays as it is, although the vault has changed/);
    assert.match(project.read(FLOW), /# mine/);
    assert.match((await run('--force')).stderr, /The edits of .* are replaced/);
    assert.deepEqual([(await run('--check')).status, /# mine/.test(project.read(FLOW))], [0, false]);
  });

  it("takes no name that is another file's", () => {
    project.write({ 'Stage_More.dataflow.yaml': 'steps: {}' });
    edit('Shop.vault.yaml', 'sources:', 'sources:\n  More: { file: a.csv, format: Home }');
    assert.throws(
      () => generated(project, 'Shop', 'replace'),
      /needs the name Stage_More, which Stage_More.dataflow.yaml has/,
    );
  });
});

describe('suggesting a vault', function () {
  this.timeout(120_000);
  const suggested = async (project: Sandbox, ...rows: string[]) => {
    const { status, stderr } = await rowline(project.folder, 'vault', 'suggest', ...rows);
    assert.equal(status, 0, stderr);
    generated(project, 'Raw');
    await project.run('Load_Raw');
    return project.read('Raw.vault.yaml');
  };

  it("goes by tables' keys", async () => {
    const project = new Sandbox();
    await project.query(`
      create table person (nr int primary key, boss int references person (nr), name text, load_date date);
      create table team (area text, code int, title text, primary key (area, code));
      create table works (who int references person (nr), c int, a text, hours int, primary key (who, a, c), foreign key (a, c) references team (area, code));
      insert into person values (1, null, 'Ann', null); insert into team values ('n', 1, 'T'); insert into works values (1, 1, 'n', 8)`);
    const text = await suggested(
      project.write({
        'DWH.person.table.yaml':
          'keys: nr\ncolumns: { nr: int, boss: int, name: varchar }\nforeign_keys: [{ columns: boss, table: DWH.person, keys: nr }]',
      }),
      'DWH.person',
      'DWH.team',
      'DWH.works',
    );
    assert.match(text, /Person: \{ table: DWH.person, keys: \{ Person: nr, Boss: boss \}, optional: \[Boss\] \}/);
    assert.match(text, /Works: \{ hubs: \[Person, Team\], from: Works \}/);
    assert.deepEqual(
      await project.query(
        'select area, code, hours from lnk_works join hub_team using (team_hk) join sat_works_details using (works_hk)',
      ),
      [['n', '1', '8']],
    );
  });

  it("goes by files' profiles, and writes their formats", async () => {
    const project = new Sandbox({
      'in/buyers.csv': 'id,name,is_deleted\n1,Ann,x\n2,Bo,x\n3,Cy,x',
      'in/homes.csv': 'buyer_id,since,town\n1,2001,Ulm\n1,2005,Hof\n2,2001,Ulm',
      'in/units.csv': 'unit,label\nkg,Kilo\nl,Litre',
      'in/log.csv': 'at,what,note\n1,a,\n1,a,\n2,a,x\n2,b,',
    });
    const text = await suggested(project, 'in');
    assert.match(text, /Homes_Details: \{ of: Buyers, from: Homes, key: \[since\], columns: \[town\] \}/);
    assert.match(text, / {2}Units: \{ from: Units, key: \[unit\]/);
    assert.deepEqual(await project.query('select count(*) from ref_log'), [['3']]);
  });
});
