import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { CACHE } from '../../scripts/paths';
import { temporaryFolder } from './folders';
import { cannotRun } from './needs';
import { findChromium } from './programs';

const FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** No flag keeps Chromium from probing the network. Where that is allowed, it and its server get one that is only a loopback. */
export function browserFor(context: Mocha.Context) {
  const path = findChromium() ?? cannotRun(context, 'Chromium is not on the PATH, and CHROMIUM is not set.');
  const isolated = spawnSync('unshare', ['--net', 'ip', 'link', 'set', 'lo', 'up']).status === 0;
  return {
    /** What has to stand before the server's command. */
    inNetwork: isolated ? ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'] : [],
    launchBeside(server: { pid?: number }) {
      const launcher = join(temporaryFolder(), 'browser');
      writeFileSync(launcher, `#!/bin/sh\nexec nsenter --net --target ${server.pid} '${path}' "$@"\n`, { mode: 0o755 });
      return chromium.launch({ executablePath: isolated ? launcher : path, args: FLAGS });
    },
  };
}

export function screenshotPath(name: string) {
  mkdirSync(join(CACHE, 'screenshots'), { recursive: true });
  return join(CACHE, 'screenshots', name);
}
