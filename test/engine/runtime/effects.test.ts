import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../support/command-line';
import { tableFile } from '../../support/flows';
import { temporaryFolder } from '../../support/folders';
import { useMailServer } from '../../support/mail-server';
import { Sandbox, table } from '../../support/sandbox';

function scripted(script: string, files = {}) {
  const variables = { $g_Node: { type: 'varchar' }, $g_Text: { type: 'varchar' } };
  const sandbox = new Sandbox({ 'Job.job.yaml': JSON.stringify({ variables, steps: [{ script }] }), ...files });
  const options = (text: string) => ({ set: Object.entries({ g_Node: process.execPath, g_Text: text }) });
  return Object.assign(sandbox, {
    printed: async (text = '') => (await sandbox.run('Job', options(text))).printed,
    error: (text = '') => sandbox.failure('Job', options(text)),
  });
}

describe('exec', () => {
  const PROGRAMS = {
    'args.js': 'console.log(JSON.stringify(process.argv.slice(2)))',
    'fail.js': 'console.log("out"); console.error("no good"); process.exitCode = 3',
  };

  it('hands each argument over as it is, with no shell', async () => {
    const text = `a b; echo $HOME %PATH% "q" 'é' > made.txt`;
    const sandbox = scripted("print(exec($g_Node, 'args.js', $g_Text, '', '8'));", PROGRAMS);
    assert.deepEqual(await sandbox.printed(text), [JSON.stringify([text, '', '8'])]);
    assert.ok(!sandbox.has('made.txt'));
  });

  it('fails with the status and the errors, but not the arguments', async () => {
    const error = await scripted("exec($g_Node, 'fail.js', 'hunter2');", PROGRAMS).error();
    assert.match(error, /ended with the status 3. no good$/);
    assert.doesNotMatch(error, /hunter2/);
    assert.match(await scripted("exec('no-such-program');").error(), /cannot be started \(ENOENT\)/);
    assert.match(await scripted("exec($g_Node, cast(null, 'varchar'));").error(), /Argument 1 is NULL/);
  });

  it("follows Data Services' flags", async () => {
    const results = async (line: string, flags: number[]) =>
      scripted(flags.map((flag) => `print(nvl(exec($g_Node, $g_Text, ${flag}), 'NULL'));`).join(''), PROGRAMS).printed(
        line,
      );
    const args = '["a b","c"]';
    assert.deepEqual(await results('args.js "a b"  c', [0, 1, 2, 3, 4, 5, 8]), [
      ...[args, 'NULL', args, 'NULL', args, 'NULL'],
      `      0: ${args}`,
    ]);
    const problem = `${process.execPath} ended with the status 3. no good`;
    assert.deepEqual(await results('fail.js', [2, 3, 4, 5, 8]), [
      'NULL',
      'NULL',
      problem,
      problem,
      '      3: out\nno good',
    ]);
    await assert.rejects(results('fail.js', [1]), /status 3/);
  });

  it('does not wait with the flag 256', async () => {
    const sandbox = scripted("exec($g_Node, 'later.js', 256);", {
      'later.js':
        'const fs = require("fs"); setInterval(() => fs.existsSync("go") && process.exit(fs.writeFileSync("done", "")), 5)',
    });
    await sandbox.printed();
    await eventually(() => sandbox.write({ go: '' }).has('done'));
  });

  it('stops a program that writes too much, or whose run is cancelled', async () => {
    const flood = scripted("exec($g_Node, '-e', 'console.log(`x`.repeat(17e6))');");
    assert.match(await flood.error(), /wrote over 16,000,000 bytes/);
    const idle = scripted("exec($g_Node, '-e', 'setTimeout(() => {}, 50000)');");
    const { status } = await idle.attempt('Job', {
      set: [['g_Node', process.execPath]],
      signal: AbortSignal.timeout(300),
    });
    assert.equal(status, 'cancelled');
  });
});

describe('the file functions', () => {
  const FILES = { 'in/a.csv': 'A', 'in/b.CSV': 'B', 'in/c.txt': 'C', 'done/b.CSV': 'old' };

  it('move all files of a mask or none, and overwrite only if asked', async () => {
    const sandbox = scripted("print(file_move('in/*.csv', 'done'));", FILES);
    const { printed, warnings } = await sandbox.run('Job');
    assert.deepEqual([printed, warnings], [['0'], ['file_move did nothing, because b.CSV in done is already there.']]);
    assert.deepEqual(sandbox.list('done'), ['b.CSV']);

    const forced = scripted("print(file_move('in\\*.csv', 'done', 1));", FILES);
    assert.deepEqual(await forced.printed(), ['1']);
    assert.deepEqual([forced.list('in'), forced.read('done/a.csv'), forced.read('done/b.CSV')], [['c.txt'], 'A', 'B']);
  });

  it('never copy a file onto itself, and delete no folder', async () => {
    const sandbox = scripted(
      "print(file_copy('in/a.csv', 'in', 1) || file_delete('done') || file_delete('in/*.txt'));",
      FILES,
    );
    assert.deepEqual(await sandbox.printed(), ['001']);
    assert.deepEqual(
      [sandbox.read('in/a.csv'), sandbox.list('in'), sandbox.list('done')],
      ['A', ['a.csv', 'b.CSV'], ['b.CSV']],
    );
  });

  it('can copy the database that the script has just written', async () => {
    const sandbox = scripted("sql('DWH', 'create table t as select 7'); file_copy('dwh.duckdb', 'copy.duckdb');", {
      'Copy.datastore.yaml': 'type: duckdb\npath: copy.duckdb',
    });
    await sandbox.printed();
    assert.deepEqual(await sandbox.query('from t', {}, 'Copy'), table('7'));
  });
});

describe('sql', () => {
  it('takes a quoted variable as text, whatever it holds', async () => {
    const text = "x'); drop table t; -- \\' [$g_Node]";
    const sandbox = scripted("sql('DWH', 'create table t as select {$g_Text} v'); print(sql('DWH', 'from t'));");
    assert.deepEqual(await sandbox.printed(text), [text]);
  });

  it('runs each of several statements once, and refuses a transaction that is left open', async () => {
    const sandbox = scripted(
      `sql('Archive', 'create table old (n int)');
      sql('DWH', 'insert into archive.old from t; delete from t');
      sql('DWH', 'begin; insert into t values (2); commit');
      sql('DWH', 'begin; insert into t values (3)');`,
      { 'Archive.datastore.yaml': 'type: duckdb\npath: archive.duckdb' },
    );
    await sandbox.query('create table t as select 1 n');
    assert.match(await sandbox.error(), /does not commit it/);
    assert.deepEqual(
      [await sandbox.query('from old', {}, 'Archive'), await sandbox.query('from t')],
      [table('1'), table('2')],
    );
  });

  it('gives the first value in the words of the language, and NULL without a row', async () => {
    const values = ["2.50::decimal(4,2), 'other'", "timestamp '2020-01-02 03:04:05'", '1 where false', 'null'];
    const sandbox = scripted(
      values.map((value) => `print(nvl(sql('DWH', 'select ${value.replaceAll("'", "''")}'), 'none'));`).join(''),
    );
    assert.deepEqual(await sandbox.printed(), ['2.50', '2020-01-02 03:04:05', 'none', 'none']);
  });

  it('changes nothing in a preview, and neither do the other effects', async () => {
    const previewed = (value: string) =>
      new Sandbox({
        ...tableFile('t', 'n int'),
        'a.txt': '',
        'Flow.dataflow.yaml': `steps: { R: { type: row_generation }, Q: { type: query, from: R, select: { x: "${value}" } } }`,
      });
    const written = join(temporaryFolder('rowline-'), 'copy.csv');
    const copy = `sql('DWH', 'select 1; copy t to ''${written.replaceAll('\\', '/')}''')`;
    for (const value of ["sql('DWH', 'delete from t')", copy, 'truncate_table(DWH.t)', "file_delete('a.txt')"]) {
      const sandbox = previewed(value);
      await sandbox.query('create table t as select 1 n');
      assert.deepEqual(await sandbox.rows('Q'), [[null]]);
      assert.deepEqual(
        [await sandbox.query('from t'), sandbox.has('a.txt'), existsSync(written)],
        [table('1'), true, false],
      );
    }
  });
});

describe('smtp_to', () => {
  const { mails, settings } = useMailServer({
    onAuth: ({ username, password }, _, done) =>
      password === 'open sesame' ? done(null, { user: username }) : done(new Error('Wrong password')),
  });
  const LOGIN = { user: 'etl', password: { env: 'ROWLINE_TEST_SMTP' } };
  afterEach(() => delete process.env.ROWLINE_TEST_SMTP);

  it('logs in, and sends the last lines of the trace and the errors', async () => {
    process.env.ROWLINE_TEST_SMTP = 'open sesame';
    const script = `try raise_exception('Oops'); catch (all) print('one'); print('two');
      smtp_to('a@example.com, b@example.com', 'Loaded', 'All is well.', 1, 5);`;
    await scripted(script, settings(LOGIN)).printed();
    const [{ to, user, text }] = mails;
    assert.deepEqual([mails.length, to, user], [1, ['a@example.com', 'b@example.com'], 'etl']);
    assert.match(text, /^Subject: Loaded\r$/m);
    assert.match(text, /All is well.\s+Trace:\s+\S+ two\s+Errors:\s+\S+ Caught: .*Oops\s*$/);
  });

  it('logs in with a secret, and says how to store one that is missing', async () => {
    const login = settings({ user: 'etl', password: { secret: 'MAIL' } });
    const sandbox = scripted("smtp_to('a@example.com', 'Hi', '');", login);
    await sandbox.run('Job', { secrets: [['MAIL', 'open sesame']] });
    assert.match(await sandbox.failure('Job'), /is the secret MAIL. Store it with Rowline: Store Secret/);
    const stored = readdirSync(join(sandbox.folder, '.rowline'), { recursive: true, encoding: 'utf8' });
    const logs = stored.filter((file) => file.endsWith('.jsonl')).map((file) => sandbox.read(join('.rowline', file)));
    assert.ok(logs.length > 1 && !logs.join().includes('sesame'));
  });

  it('logs in with a password that is written out', async () => {
    await scripted("smtp_to('a@example.com', 'Hi', '');", settings({ user: 'etl', password: 'open sesame' })).printed();
    assert.equal(mails[0].user, 'etl');
  });

  it('lets no subject add a header or a recipient', async () => {
    await scripted("smtp_to('a@example.com', $g_Text, '');", settings()).printed('Hi\r\nBcc: c@example.com');
    assert.deepEqual(mails[0].to, ['a@example.com']);
    assert.doesNotMatch(mails[0].text, /^Bcc/m);
  });

  it('fails for a refused recipient or password, and shows no password', async () => {
    const send = (more: object) => scripted("smtp_to($g_Text, 'Hi', '');", settings(more));
    assert.match(await send({}).error('a@example.com, nobody@example.com'), /refused the mail for nobody@example.com/);
    assert.match(await send(LOGIN).error('a@example.com'), /ROWLINE_TEST_SMTP, which is not set/);
    process.env.ROWLINE_TEST_SMTP = 'guessed';
    const sandbox = send(LOGIN);
    assert.match(await sandbox.error('a@example.com'), /Wrong password/);
    assert.doesNotMatch(sandbox.read('.rowline/runs/1.jsonl'), /guessed/);
  });

  it('sends nothing in the clear unless it is told to, and nothing without a server', async () => {
    const script = "try smtp_to('a@example.com', 'Hi', ''); catch (connection) print(error_message());";
    assert.match((await scripted(script, settings({ security: undefined })).printed())[0], /not sent.*STARTTLS/);
    assert.match(await scripted(script).error(), /No mail server is set/);
    assert.deepEqual(mails, []);
  });
});
