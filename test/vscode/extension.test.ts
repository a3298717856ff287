import { downloadAndUnzipVSCode, resolveCliArgsFromVSCodeExecutablePath, runTests } from '@vscode/test-electron';
import { buildSync } from 'esbuild';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from '../../scripts/paths';
import { temporaryFolder, writeFiles } from '../support/folders';
import { startCodeServer } from './code-server';
import { Profile } from './profile';
import { TESTS, WORKSPACE } from './suite/tests';

interface SuiteRun {
  workspace: string;
  extensionTestsPath: string;
  env: Record<string, string>;
}

async function desktopVsCode() {
  const hasScreen = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  return hasScreen ? downloadAndUnzipVSCode({ cachePath: join(CACHE, 'vscode') }).catch(() => undefined) : undefined;
}

async function runOnDesktop(vscodeExecutablePath: string, { workspace, extensionTestsPath, env }: SuiteRun) {
  const profile = new Profile();
  const [cli] = resolveCliArgsFromVSCodeExecutablePath(vscodeExecutablePath, { reuseMachineInstall: true });
  // On Windows it is a batch file, which only a shell starts.
  const shell = process.platform === 'win32';
  const [program, ...args] = [cli, ...(await profile.installFlags())].map((word) => (shell ? `"${word}"` : word));
  execFileSync(program, args, { shell });
  await runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: profile.extension,
    extensionTestsPath,
    extensionTestsEnv: env,
    launchArgs: [workspace, '--disable-workspace-trust', ...profile.flags],
  });
}

async function runInCodeServer(context: Mocha.Context, { workspace, extensionTestsPath, env }: SuiteRun) {
  const { page, profile, open, stop } = await startCodeServer(context, env);
  try {
    let onExit: (status: number) => void;
    const exited = new Promise((resolve) => (onExit = resolve));
    await page.exposeFunction('codeAutomationExit', (status: number) => onExit(status));
    await page.exposeFunction('codeAutomationLog', () => undefined);
    await open(workspace, { extensionDevelopmentPath: profile.extension, extensionTestsPath });
    assert.equal(await exited, 0);
  } finally {
    await stop();
  }
}

describe('the packaged extension, inside VS Code', function () {
  this.timeout(600_000);
  let failures: Record<string, string | null>;

  before(async function () {
    const folder = temporaryFolder('rowline-');
    const results = join(folder, 'results.json');
    const suiteRun = {
      workspace: temporaryFolder(),
      extensionTestsPath: join(folder, 'suite.js'),
      env: { ROWLINE_TEST_RESULTS: results },
    };
    writeFiles(suiteRun.workspace, WORKSPACE);
    buildSync({
      entryPoints: [join(__dirname, 'suite', 'index.ts')],
      outfile: suiteRun.extensionTestsPath,
      bundle: true,
      platform: 'node',
      external: ['vscode'],
    });
    const desktop = await desktopVsCode();
    await (desktop ? runOnDesktop(desktop, suiteRun) : runInCodeServer(this, suiteRun));
    failures = JSON.parse(readFileSync(results, 'utf8'));
  });

  for (const title of Object.keys(TESTS))
    it(title, () => assert.ok(failures[title] === null, failures[title] ?? 'It was not run.'));
});
