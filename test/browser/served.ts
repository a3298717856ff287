import assert from 'node:assert/strict';
import type { Browser, Page } from 'playwright-core';
import { CLI } from '../../scripts/paths';
import { browserFor, screenshotPath } from '../support/browser';
import { eventually, start } from '../support/command-line';
import type { Sandbox } from '../support/sandbox';

const TOKEN = 'sixteen letters and more';

/** Serves a project to a browser. A test fails if a page has a fault, or has made an image of users' text. */
export function useServedPage(prepare: () => Promise<Sandbox>, onStart: (page: Page) => void) {
  let server: ReturnType<typeof start>, browser: Browser, page: Page;
  const faults: string[] = [];
  before(async function () {
    const { inNetwork, launchBeside } = browserFor(this);
    const { folder } = await prepare();
    const [program, ...args] = [...inNetwork, process.execPath, CLI, 'serve', '--port', '0', '--no-schedules'];
    server = start(program, args, folder, { ROWLINE_SERVE_TOKEN: TOKEN });
    await eventually(() => server.output.stdout.includes('\n'));
    browser = await launchBeside(server.child);
    page = await browser.newPage({ viewport: { width: 1300, height: 900 } });
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('console', (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
    onStart(page);
  });
  afterEach(async () => assert.deepEqual([...faults.splice(0), await page.locator('img').count()], [0]));
  after(async () => {
    await browser?.close();
    server?.child.kill('SIGKILL');
  });
  return {
    shoot: (name: string) => page.screenshot({ path: screenshotPath(`${name}.png`), fullPage: true }),
    async logIn() {
      await page.goto(server.output.stdout.trim());
      await page.getByLabel("The server's token").fill(TOKEN);
      await page.keyboard.press('Enter');
    },
  };
}
