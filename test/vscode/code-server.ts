import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { browserFor } from '../support/browser';
import { eventually, start } from '../support/command-line';
import { cannotRun } from '../support/needs';
import { Profile } from './profile';
import { obtainCodeServer } from '../support/programs';

const SERVER_FLAGS = ['--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy'];

export interface CodeServer {
  readonly page: Page;
  readonly profile: Profile;
  /** `payload` names paths that VS Code would get as flags on a desktop. */
  open(folder: string, payload?: Record<string, string>): Promise<void>;
  stop(): Promise<void>;
}

/** A real VS Code in a real browser, with the packaged extension installed. */
export async function startCodeServer(
  context: Mocha.Context,
  env: NodeJS.ProcessEnv = {},
  isTrusting = true,
): Promise<CodeServer> {
  const { inNetwork, launchBeside } = browserFor(context);
  const [node, entry] = obtainCodeServer() ?? cannotRun(context, 'code-server could not be installed with micromamba.');
  const profile = new Profile();
  const config = ['--config', join(profile.folder, 'config.yaml')];
  writeFileSync(config[1], 'auth: none\n');
  env = { ...env, EXTENSIONS_GALLERY: '{}' };
  const installed = await start(node, [entry, ...config, ...(await profile.installFlags())], profile.folder, env)
    .finished;
  assert.equal(installed.status, 0, installed.stderr);

  const flags = [...config, ...profile.flags, ...SERVER_FLAGS, ...(isTrusting ? ['--disable-workspace-trust'] : [])];
  const [program, ...args] = [...inNetwork, node, entry, ...flags];
  const server = start(program, args, profile.folder, env);
  const stopServer = async () => {
    server.child.kill();
    await server.finished;
  };
  try {
    const address = await eventually(() => /listening on http:\/\/([\d.:]+)/.exec(server.output.stdout)?.[1]);
    const browser = await launchBeside(server.child);
    const page = await browser.newPage({
      viewport: { width: 1400, height: 850 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    return {
      page,
      profile,
      async open(folder, payload = {}) {
        const paths = Object.entries(payload).map(([key, path]) => [key, `vscode-remote://${address}${path}`]);
        await page.goto(
          `http://${address}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(JSON.stringify(paths))}`,
        );
      },
      stop: () => browser.close().finally(stopServer),
    };
  } catch (error) {
    await stopServer();
    throw error;
  }
}
