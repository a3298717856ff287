import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { start } from '../support/command-line';
import { temporaryFolder } from '../support/folders';
import { cannotRun } from '../support/needs';
import { Sandbox } from '../support/sandbox';
import { differences, NIGHTLY, outcomeOf, soundOutcomeOf } from './nightly';

const OWN_MOUNTS = ['--map-root-user', '--mount'];

/** The project lies on a disk of its own while the command runs, and a copy of what is on it then goes to $COPY. */
const onOwnDisk = (preparing: string) => `
  cp -a . "$COPY" && mount -t tmpfs tmpfs "$PWD" && cd "$PWD" && cp -a "$COPY/." . && mkdir tmp || exit 9
  ${preparing} || exit 9
  TMPDIR="$PWD/tmp" timeout -s KILL 60 "$@"; status=$?
  rm -r "$COPY" && cp -a . "$COPY" && exit $status`;

async function runOnOwnDisk(project: Sandbox, preparing: string) {
  const COPY = join(temporaryFolder(), 'copy');
  const command = ['sh', '-c', onOwnDisk(preparing), 'sh', process.execPath, CLI, 'run', 'Nightly'];
  const ran = await start('unshare', [...OWN_MOUNTS, ...command], project.folder, { COPY }).finished;
  rmSync(project.folder, { recursive: true });
  renameSync(COPY, project.folder);
  return ran;
}

describe('a job', function () {
  this.timeout(600_000);
  let expected: Record<string, unknown>;
  before(async function () {
    if (process.platform !== 'linux') return this.skip();
    if (spawnSync('unshare', [...OWN_MOUNTS, 'true']).status !== 0) cannotRun(this, 'no disk can be mounted here.');
    const sound = new Sandbox(NIGHTLY);
    await sound.run('Nightly');
    expected = await soundOutcomeOf(sound);
  });

  async function assertRecovers(preparing: string, message: RegExp) {
    const project = new Sandbox(NIGHTLY);
    const { status, stderr } = await runOnOwnDisk(project, preparing);
    assert.equal(status, 1, stderr);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /has a fault|\n +at /);
    await project.run('Nightly', { recover: true });
    assert.deepEqual(differences(await outcomeOf(project), expected), []);
  }

  const rooms = process.env.RUNS
    ? Array.from({ length: 36 }, (_, at) => 4 * at + 8 * Math.max(0, at - 16) ** 2)
    : [0, 8, 20, 32, 300, 2000];
  for (const kilobytes of rooms)
    it(`says that a disk with ${kilobytes} kB left is full, and is recovered`, () =>
      assertRecovers(
        `mount -o "remount,size=$(($(df -k --output=used . | tail -1) + ${kilobytes}))k" .`,
        /error: .*No space left on device.* Make room on that disk\./,
      ));

  for (const [folder, place] of [
    ['.', /\.rowline/],
    ['out', /Sales.dataflow.yaml:\d+:\d+: .*out/],
  ] as const)
    it(`names the read-only folder '${folder}', and is recovered`, () =>
      assertRecovers(
        `mount --bind ${folder} ${folder} && cd "$PWD" && mount -o remount,bind,ro ${folder}`,
        new RegExp(`(?=.*Read-only file system)(?=.*${place.source}).*Choose a folder`),
      ));
});
