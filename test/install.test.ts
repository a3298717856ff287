import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../scripts/paths';
import { start } from './support/command-line';
import { temporaryFolder } from './support/folders';
import { cannotRun } from './support/needs';

async function succeeding(cwd: string, program: string, ...args: string[]) {
  const { status, stdout, stderr } = await start(program, args, cwd).finished;
  assert.equal(status, 0, stderr);
  return stdout;
}

const npm = (cwd: string, ...args: string[]) =>
  succeeding(cwd, process.execPath, process.env.npm_execpath ?? '', ...args);

async function assertRunsExample(source: string) {
  const prefix = temporaryFolder('rowline-');
  await npm(
    prefix,
    'install',
    '--global',
    '--prefix',
    prefix,
    '--install-links',
    '--prefer-offline',
    '--no-audit',
    source,
  );
  const command =
    process.platform === 'win32' ? ['cmd', '/c', join(prefix, 'rowline.cmd')] : [join(prefix, 'bin', 'rowline')];
  const folder = temporaryFolder();
  const rowline = (...args: string[]) => succeeding(folder, command[0], ...command.slice(1), ...args);
  await rowline('init');
  assert.match(await rowline('run', 'Load_Shop'), /is in DWH.revenue/);

  // What few commands need is in bundles of its own, which the example does not load.
  const dist = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'rowline', 'dist');
  const apart = [...readFileSync(join(dist, 'commands.js'), 'utf8').matchAll(/require\("\.\/([\w-]+\.js)"\)/g)];
  assert.ok(apart.length > 0);
  for (const [, bundle] of apart) assert.ok(existsSync(join(dist, bundle)), bundle);
}

describe('installed outside the checkout, rowline runs the example', function () {
  this.timeout(600_000);
  let copy: string;

  // Packing builds, so it is done in a copy.
  before(async function () {
    if (!process.env.npm_execpath) cannotRun(this, 'it was not started by npm.');
    if (!existsSync(join(ROOT, '.git'))) cannotRun(this, 'this is no git checkout.');
    copy = temporaryFolder('rowline-');
    const files = (await succeeding(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split(
      '\0',
    );
    for (const file of files.filter((each) => each && existsSync(join(ROOT, each))))
      cpSync(join(ROOT, file), join(copy, file));
  });

  it('from a git URL', async () => {
    await succeeding(copy, 'git', 'init');
    await succeeding(copy, 'git', 'add', '.');
    await succeeding(
      copy,
      'git',
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@localhost',
      'commit',
      '--no-gpg-sign',
      '-m',
      'Test',
    );
    await assertRunsExample(`git+${pathToFileURL(copy)}`);
  });

  it('from npm pack', async () => {
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');
    await npm(copy, 'pack');
    await assertRunsExample(join(copy, readdirSync(copy).find((file) => file.endsWith('.tgz')) ?? ''));
  });
});
