import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { matchingAccuracy, streetAccuracy } from '../support/accuracy';
import { rowline } from '../support/command-line';
import { example } from '../support/examples';
import { temporaryFolder, writeFiles } from '../support/folders';
import { needsSharedData, SHARED_DATA } from '../support/needs';
import { Sandbox } from '../support/sandbox';

const linesOf = ({ stdout }: { stdout: string }) => stdout.trimEnd().split('\n');

describe('data quality on the command line', function () {
  this.timeout(120_000);
  let project: Sandbox;
  const run = (...args: string[]) => rowline(project.folder, ...args);
  before(async () => {
    project = example('quality');
    assert.equal((await project.run('Load_And_Score')).printed.length, 3);
  });

  it('profiles a table, a step and a file, and shows what has changed', async () => {
    const [head, first] = linesOf(await run('profile', 'DWH.orders', '--basic'));
    assert.match(`${head}\n${first}`, /^column,rows,nulls,distinct,min,max,.*\nid,8,0,8,101,108,int,/);
    assert.match(linesOf(await run('profile', 'Load_Orders.Checked.fail'))[1], /^id,2,0,2,102,104,/);
    await run('profile', 'Load_Orders.Delivered', '--set', 'g_Delivery=3');
    const later = await run('profile', 'Load_Orders.Delivered');
    assert.match(linesOf(later)[4], /rows 8 → 6;.*new pattern 'Xxx 99'/);
    assert.match(later.stderr, /card_expiry: .* spreadsheet .* --rows "card_expiry:spreadsheet_date"/);
    assert.equal(linesOf(await run('profile', 'Load_Orders.Delivered', '--history')).length, 9);
    assert.deepEqual(linesOf(await run('profile', 'data/orders_1.csv', '--rows', 'customer_id:max')).slice(1), [
      '104,99,Rooibos 250g,Mrz 28',
    ]);
    const overlap = [
      'profile',
      'data/orders_1.csv',
      '--keys',
      'customer_id',
      '--overlap',
      'DWH.person',
      '--other-keys',
      'id',
    ];
    assert.ok(linesOf(await run(...overlap)).includes('unmatched,1,1,99'));
    assert.deepEqual(
      linesOf(await run(...overlap, '--rows', 'other'))
        .slice(1)
        .map((line) => line[0])
        .sort(),
      ['7', '8', '9'],
    );
  });

  it('profiles a file outside a project, with a column as text if a late row needs that', async () => {
    const folder = temporaryFolder();
    writeFiles(folder, { 'a.csv': `n;code;m\n${'9;7;9\n10;8;10\n'.repeat(150_000)}n/a;007;9\n` });
    const late = await rowline(folder, 'profile', 'a.csv');
    assert.match(
      late.stdout,
      /\nn,300001,0,3,10,n\/a,varchar.*\ncode,300001,0,3,007,8,varchar.*\nm,300001,0,2,9,10,int/,
    );
    assert.match(late.stderr, /code has '007'[^]*a.csv:300002.*read as text/);
  });

  it('says what it guesses of a file, takes answers, and finds references to plurals', async () => {
    const folder = temporaryFolder();
    writeFiles(folder, {
      'years.csv': 'country,2022,2023\nDE,1,2\nFR,3,4\n',
      'old.csv': Buffer.from('name,n\nZoë,1\n', 'latin1'),
      'shop/categories.csv': 'id,name\n1,a\n2,b\n',
      'shop/items.csv': 'name,main_category_id\nx,1\ny,2\nz,9\n',
      'shop/empty.csv': '',
    });
    assert.match((await rowline(folder, 'profile', 'years.csv')).stderr, /years.csv is read by a guess/);
    assert.match((await rowline(folder, 'profile', 'years.csv', '--header')).stdout, /\n2022,2,0,2,1,3,/);
    assert.match(
      (await rowline(folder, 'profile', 'old.csv', '--encoding', 'windows-1252')).stdout,
      /\nname,1,0,1,Zoë,/,
    );
    assert.match(
      (await rowline(folder, 'profile', 'shop')).stderr,
      /left out[^]*main_category_id: .* has no id for 1 row: 9\./,
    );
  });

  it('profiles a table that has no file', async () => {
    await project.query('create table extra as select 7 as n');
    assert.match(linesOf(await run('profile', 'DWH.extra'))[1], /^n,1,0,1,7,7/);
  });

  for (const [args, status, message] of [
    [['profile', 'DWh2.orders'], 1, /Did you mean 'DWH'/],
    [['profile', 'DWH.orders', '--rows', 'idd:nulls'], 1, /Did you mean 'id'/],
    [['profile', 'DWH.orders', '--rows', 'id:most'], 1, /Choose from nulls/],
    [['profile', 'DWH.orders', '--set', 'x=1'], 1, /no variable or parameter 'x'/],
    [['profile', 'DWH.orders', '--determines', 'id'], 2, /need --keys/],
    [['score', 'Sale'], 1, /Did you mean 'Sales'/],
    [['score', '--fail-under', '11'], 2, /from 0 to 10/],
    [['rule', 'check', 'Given', '--failed', 'Mail'], 1, /no binding 'Mail'/],
  ] as const)
    it(`refuses ${args.join(' ')}`, async () => {
      const result = await run(...args);
      assert.deepEqual([result.status, result.stdout], [status, '']);
      assert.match(result.stderr, message);
    });

  it('fails a pipeline under a threshold, and shows the failed rows', async () => {
    assert.equal((await run('score', '--fail-under', '10', '--no-keep')).status, 0);
    await project.run('Load_Orders');
    // Four of six expiry dates are right, and five of six customers known.
    const failed = await run('score', '--fail-under', '8');
    assert.deepEqual([failed.status, failed.stderr], [1, 'error: Orders in Sales scores 7.50, which is under 8.\n']);
    assert.ok(linesOf(failed).includes('Sales,Orders,conformity,Card_Expiry,Orders,6.66,yellow,6,2,1,10.00'));
    assert.deepEqual(
      linesOf(await run('rule', 'check', 'Card_Expiry', '--failed', 'Orders'))
        .slice(1)
        .map((line) => line.slice(0, 3)),
      ['102', '104'],
    );
    const tried = await run('rule', 'try', 'Card_Expiry', 'Expiry=Nov 14');
    assert.deepEqual([tried.status, tried.stdout], [1, 'fails\n']);
  });

  it('writes an accepted rule and a draft of a cleansing file, which are valid', async () => {
    project.write({ 'streets.csv': `line\n${'1 Elm Street\n'.repeat(5)}2 Elm Stret\n3 Oak st.\n4 Oak STREET\n` });
    await run('rule', 'advise', 'DWH.orders', '--accept', 'Orders_Id_Unique');
    assert.match(project.read('quality/Orders_Id_Unique.rule.yaml'), /occurrences\(\$Value\) = 1/);
    await run('cleansing', 'draft', 'streets.csv', 'line', '--name', 'Streets');
    assert.match(project.read('quality/Streets.cleansing.yaml'), /Street: \[Stret, st\.\] # 8 times/);
    assert.equal((await run('validate')).stdout, '');
  });

  it('has terms in lineage and on the site', async () => {
    assert.match(linesOf(await run('lineage', 'DWH.orders.card_expiry')).at(-1)!, /,Card expiry$/);
    await run('docs', '--out', 'site');
    assert.match(project.read('site/glossary-sales.html'), /Payments[^]*The last month[^]*rule-card_expiry.html/);
    for (const page of ['format-order', 'rule-card_expiry'])
      assert.match(project.read(`site/${page}.html`), /glossary-sales.html">Card expiry</);
  });
});

describe('data quality on public data', function () {
  this.timeout(120_000);
  before(needsSharedData);
  const willibald = join(SHARED_DATA, 'willibald');
  const fieldsOf = (file: string) =>
    readFileSync(join(willibald, file), 'utf8')
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((line) => line.split(';'));

  it("finds Willibald's spoilt expiry dates and unknown customers unaided", async () => {
    const { stderr } = await rowline(
      temporaryFolder(),
      'profile',
      join(willibald, 'webshop', 'p1'),
      join(willibald, 'roadshow', 'p1'),
    );
    const spoilt = fieldsOf('roadshow/p1/rs_bestellung.csv').filter((fields) => /[a-z]/.test(fields[5])).length;
    assert.match(
      stderr,
      new RegExp(`GueltigBis: Values such as 'Nov \\d\\d', in ${spoilt} rows, look like dates that a spreadsheet`),
    );
    assert.match(stderr, /lieferadresse.csv, KundeID: .*kunde.csv has no KundeID for 6 rows: 997, 999, 998\./);
  });

  it('scores its three deliveries as a trend', async () => {
    const project = new Sandbox({
      'rowline.yaml': JSON.stringify({ version: 1, parameters: { $$Data: willibald, $$Period: 1 } }),
      'Sale.format.yaml': 'columns: { BestellungID: varchar, GueltigBis: varchar }',
      'Expiry.rule.yaml': `
        dimension: conformity
        parameters: { $Expiry: varchar }
        filter: $Expiry is not null
        expression: match_pattern($Expiry, '99/99') = 1
        bindings:
          Roadshow: { file: '[$$Data]/roadshow/p[$$Period]/rs_bestellung.csv', format: Sale, with: { $Expiry: GueltigBis } }`,
      'Shop.scorecard.yaml': 'domains: { Cards: { rules: { Expiry: 1 } } }',
    });
    const expected = [];
    for (const period of [1, 2, 3]) {
      await rowline(project.folder, 'score', '--set', `Period=${period}`, '--label', `p${period}`);
      const dates = fieldsOf(`roadshow/p${period}/rs_bestellung.csv`)
        .map((fields) => fields[5])
        .filter(Boolean);
      expected.push([
        `p${period}`,
        Math.floor((1000 * dates.filter((each) => /^\d\d\/\d\d$/.test(each)).length) / dates.length) / 100,
        period === 2 ? 'green' : 'red',
      ]);
    }
    const trend: Record<string, unknown>[] = JSON.parse(
      (await rowline(project.folder, 'score', '--trend', '--json')).stdout,
    );
    assert.deepEqual(
      trend.filter(({ domain }) => !domain).map(({ label, score, rating }) => [label, score, rating]),
      expected,
    );
  });

  it('matches mistyped customers, and parses street lines', async () => {
    const [{ precision, recall }, { lines, parsed }] = [await matchingAccuracy(), await streetAccuracy()];
    assert.ok(
      precision > 0.99 && recall > 0.9 && parsed / lines > 0.95,
      JSON.stringify([precision, recall, parsed / lines]),
    );
  });
});

describe('a key with a comma in its name', () => {
  it('is named with a backslash before that', async () => {
    const { folder } = new Sandbox({ 'in.csv': '"net, EUR",b\n1,x\n1,x\n1,y\n' });
    const { stdout, stderr } = await rowline(
      folder,
      'profile',
      'in.csv',
      '--keys',
      'net\\, EUR,b',
      '--rows',
      'repeated',
    );
    assert.deepEqual(stdout.trim().split(/\r?\n/).slice(1), ['1,x', '1,x'], stderr);
  });
});
