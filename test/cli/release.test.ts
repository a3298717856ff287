import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { executionCommand } from '../../engine/workspace/execution-command';
import { rowline } from '../support/command-line';
import { example } from '../support/examples';
import { temporaryFolder, writeFiles } from '../support/folders';
import { commitAll } from '../support/git';
import { Sandbox } from '../support/sandbox';

describe('rowline diff', () => {
  it('compares the files with a revision, in a project below the root of its repository', async () => {
    const project = example('warehouse');
    const file = 'flows/Load_Sales.dataflow.yaml';
    const root = temporaryFolder();
    const { sources } = project.launch().project;
    writeFiles(join(root, 'etl ä'), Object.fromEntries(sources.files.map((each) => [each, sources.text(each)])));
    commitAll(root);
    const diff = (revision: string) => rowline(join(root, 'etl ä'), 'diff', revision);
    assert.match((await diff('HEAD')).stderr, /Nothing has changed in meaning/);
    writeFiles(join(root, 'etl ä'), { [file]: project.read(file).replace('quantity * price', 'price') });
    assert.equal(
      (await diff('HEAD')).stdout,
      'dataflow Load_Sales\n  mapping Facts.amount: changed\n      - quantity * price\n      + price\n\nAffected targets\n  DWH.fact_sale.amount\n',
    );
    assert.match((await diff('none')).stderr, /There is no revision 'none'/);
  });
});

describe('a bundle', () => {
  const FILES = {
    'rowline.yaml':
      'version: 1\nparameters: { $$Out: dev, $$Api_Token: "", $$Token_Table: t }\nconfigurations:\n  prod: { parameters: { $$Out: prod }, datastores: { Other: live } }\n',
    'Other.datastore.yaml': '{ type: duckdb, path: o.duckdb, configurations: { live: { path: l.duckdb } } }',
    'DWH.datastore.yaml':
      'type: duckdb\r\npath: dwh.duckdb\r\nconfigurations:\r\n  prod: { type: postgres, host: localhost, database: d, user: u, password: s3cret }\r\n',
    'Make.dataflow.yaml':
      'steps:\n  Rows: { type: row_generation }\n  Keep: { type: target, from: Rows, table: DWH.t, mode: recreate }',
    'Read.dataflow.yaml':
      'steps:\n  In: { type: source, table: DWH.t }\n  Out: { type: target, from: In, file: t.csv }',
    'flows/Flow.dataflow.yaml':
      'steps:\n  Rows: { type: row_generation }\n  Out: { type: target, from: Rows, file: "[$$Out]/a.csv" }',
    'Job.job.yaml': 'steps: [{ run: Flow }, { if: 1 = 2, then: [{ run: Read }] }]',
  };
  async function bundled() {
    const [project, elsewhere] = [new Sandbox(FILES), new Sandbox({})];
    const path = join(temporaryFolder(), 'job.bundle');
    const made = await rowline(project.folder, 'bundle', 'Job', '--out', path);
    assert.equal(made.status, 0, made.stderr);
    return { path, elsewhere, notes: made.stderr };
  }

  it('has all that its job needs and no secret, and runs where it is started', async () => {
    const { path, elsewhere, notes } = await bundled();
    const text = readFileSync(path, 'utf8');
    assert.deepEqual(
      Object.keys(parse(text).files).sort(),
      Object.keys(FILES)
        .filter((file) => !file.startsWith('Other'))
        .sort(),
    );
    assert.doesNotMatch(text, /s3cret/);
    assert.match(notes, /The value of \$\$Token_Table is in the bundle/);
    assert.match(notes, /Set DWH_PROD_PASSWORD where the bundle runs/);
    assert.equal((await rowline(elsewhere.folder, 'run', 'Job', '--project', path, '--config', 'prod')).status, 0);
    assert.ok(elsewhere.has('prod/a.csv'));
    assert.match((await rowline(elsewhere.folder, 'history', '--project', path)).stdout, /\n1,Job,.*,prod,/);
  });

  it('is refused if it is cut off, newer, or names a file outside a project', async () => {
    const { path, elsewhere } = await bundled();
    const text = readFileSync(path, 'utf8');
    for (const [changed, message] of [
      [text.slice(0, -40), /is cut off or damaged|is damaged/],
      [text.replace('rowline_bundle: 1', 'rowline_bundle: 2'), /newer Rowline/],
      [text.replace('flows/', '../'), /which is no file of a project/],
    ] as const) {
      writeFileSync(path, changed);
      assert.match((await rowline(elsewhere.folder, 'import', 'bundle', path)).stderr, message);
    }
  });

  it('is not made with a password inside an address', async () => {
    const project = new Sandbox({
      'DWH.datastore.yaml': "{ type: odbc, connection: 'DSN=a;PWD=s3cret' }",
      'Job.job.yaml': "steps: [{ script: \"sql('DWH', 'x');\" }]",
    });
    assert.match(
      (await rowline(project.folder, 'bundle', 'Job', '--out', 'b')).stderr,
      /DWH.datastore.yaml:1:.* seems to hold a secret/,
    );
    assert.ok(!project.has('b'));
  });

  it('is not made with a secret in a variable or a URL, nor over a file of the project', async () => {
    const source = (more: string) => ({
      'Api.format.yaml': '{ type: json, columns: { id: int } }',
      'Job.dataflow.yaml': `steps: { In: { type: source, format: Api, ${more} }, Out: { type: target, from: In, file: o.csv } }`,
    });
    const made = async (files: Record<string, string>, out = 'b') => {
      const project = new Sandbox(files);
      const { stderr } = await rowline(project.folder, 'bundle', 'Job', '--out', out);
      return project.has('b') ? project.read('b') : stderr;
    };
    const job = { 'Job.job.yaml': 'steps: [{ script: print(1); }]' };
    for (const files of [
      source("url: 'http://localhost/a?access_token=s3cret'"),
      { ...job, 'rowline.yaml': 'version: 1\nparameters: { $$Db_Password: s3cret }' },
      { 'Job.job.yaml': `variables: { $g_Token: { type: varchar, default: "'s3cret'" } }\n${job['Job.job.yaml']}` },
    ])
      assert.match(await made(files), /seems to hold a secret/);
    assert.match(
      await made(source('url: http://localhost/a, headers: { X-Auth: s3cret }')),
      /X-Auth: { env: JOB_IN_X_AUTH }/,
    );
    assert.match(await made(job, 'Job.job.yaml'), /is the name of a project's file/);
    const open = 'variables: { $g_Store: varchar }\nsteps: [{ script: "sql($g_Store, \'select 1\');" }]';
    assert.match(await made({ 'Job.job.yaml': open }), /DWH.datastore.yaml/);
  });

  it('leaves the key of a URL out of the site', async () => {
    const project = new Sandbox({
      'Api.format.yaml': '{ type: json, columns: { id: int } }',
      'Get.dataflow.yaml':
        "steps: { In: { type: source, format: Api, url: 'http://localhost/a?key=s3cret' }, Out: { type: target, from: In, file: o.csv } }",
    });
    assert.equal((await rowline(project.folder, 'docs', '--out', 'site')).status, 0);
    const pages = readdirSync(join(project.folder, 'site')).filter((name) => /\.(html|js)$/.test(name));
    const text = pages.map((name) => project.read(`site/${name}`)).join();
    assert.deepEqual([text.includes('localhost/a'), text.includes('s3cret')], [true, false]);
  });

  it('is imported, and changes nothing while conflicts are open', async () => {
    const { path, elsewhere } = await bundled();
    elsewhere.write({
      'rowline.yaml': 'version: 1 # ours\nparameters: { $$Out: own }\n',
      'own/Make.dataflow.yaml': `# Ours\n${FILES['Make.dataflow.yaml']}`,
    });
    const importing = (...more: string[]) => rowline(elsewhere.folder, 'import', 'bundle', path, ...more);
    const { status, stdout } = await importing();
    assert.deepEqual([status, elsewhere.has('Job.job.yaml')], [1, false]);
    assert.match(
      stdout,
      /datastore,DWH,conflict,setting configurations\n.*job,Job,new.*dataflow,Make,same.*setting,parameters.\$\$Out,conflict/s,
    );
    assert.equal((await importing('--on-conflict', 'keep')).status, 0);
    assert.match(elsewhere.read('rowline.yaml'), /# ours.*\$\$Out: own.*prod:/s);
    await elsewhere.run('Job');
    await importing('--on-conflict', 'replace');
    assert.doesNotMatch((await importing()).stdout, /,(new|conflict),/);
  });
});

describe('an execution command', () => {
  const set = [['g', "it's $HOME & `x`"]] as const;
  it('keeps each value one word', () => {
    const of = (shell: 'sh' | 'cmd' | 'powershell') =>
      executionCommand({ name: 'Job', project: 'C:\\my etl', configuration: 'prod', set }, shell);
    assert.equal(
      of('cmd'),
      'rowline run Job --project "C:\\my etl" --config prod --set "g=it\'s $HOME & `x`" --notify',
    );
    assert.equal(
      of('powershell'),
      "rowline run Job --project 'C:\\my etl' --config prod --set 'g=it''s $HOME & `x`' --notify",
    );
    assert.throws(() => executionCommand({ name: '100%', project: '.' }, 'cmd'), /cannot be written safely/);
    if (process.platform !== 'win32')
      assert.equal(
        execFileSync('sh', ['-c', `rowline() { printf %s "$8"; }; ${of('sh')}`]).toString(),
        set[0].join('='),
      );
  });
});

describe('rowline init', () => {
  it('adds a workflow whose commands pass', async () => {
    const folder = temporaryFolder();
    await rowline(folder, 'init');
    const { steps } = parse(readFileSync(join(folder, '.github', 'workflows', 'rowline.yml'), 'utf8')).jobs.check;
    const commands: string[][] = steps
      .map(({ run = '' }) => run.split(' '))
      .filter(([program]: string[]) => program === 'rowline');
    assert.deepEqual(
      commands.map(([, name]) => name),
      ['validate', 'test'],
    );
    for (const [, ...args] of commands) assert.equal((await rowline(folder, ...args)).status, 0);
    assert.match(
      readFileSync(join(folder, 'out', 'tests.xml'), 'utf8'),
      /<testsuites tests="1" failures="0" errors="0"/,
    );
  });
});
