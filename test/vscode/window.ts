import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { CACHE } from '../../scripts/paths';
import { eventually } from '../support/command-line';
import type { Sandbox } from '../support/sandbox';
import { startCodeServer, type CodeServer } from './code-server';

/** Gives a suite a VS Code window, and the gestures that all tests need. Each test leaves a screenshot. */
export function useWindow(onStart: (page: Page) => void, { isTrusting = true } = {}) {
  let editor: CodeServer;
  const screenshot = (name: string) => editor?.page.screenshot({ path: join(CACHE, 'screenshots', `${name}.png`) });
  before(async function () {
    editor = await startCodeServer(this, {}, isTrusting);
    onStart(editor.page);
  });
  after(() => editor?.stop());
  // VS Code moves the focus on timers of its own, so a gesture can miss. A fault of the product fails twice.
  beforeEach(function () {
    this.currentTest?.retries(1);
  });
  afterEach(async function () {
    await screenshot(this.currentTest?.title ?? '');
  });

  const choice = (label: string) =>
    editor.page
      .locator('.quick-input-list .label-name')
      .getByText(new RegExp(`^\\s*${label.replace(/[$.()]/g, '\\$&')}$`))
      .first();
  const pick = (label: string) => choice(label).click();
  const gestures = {
    screenshot,
    pick,
    processes: (command: RegExp) => editor.processes(command),
    toast: (text: string) => editor.page.locator('.notification-toast', { hasText: text }),
    async palette(command: string) {
      const { keyboard } = editor.page;
      // A palette that opens before the window has found its extensions never lists their commands,
      // and one closes when an editor takes the focus.
      await eventually(async () => {
        await keyboard.press('F1');
        await keyboard.type(command);
        return choice(command)
          .click({ timeout: 5000, noWaitAfter: true })
          .then(
            () => true,
            () => keyboard.press('Escape'),
          );
      });
    },
    /** The page in sight that has this element. */
    webview: (selector: string) =>
      eventually(async () => {
        for (const frame of editor.page.frames()) {
          const holder = await frame
            .parentFrame()
            ?.frameElement()
            .catch(() => undefined);
          const isShown = await holder?.isVisible().catch(() => false);
          if (
            isShown &&
            (await frame
              .locator(selector)
              .count()
              .catch(() => 0))
          )
            return frame;
        }
      }, selector),
    /** With the mouse, in steps, as a page only then takes it for a drag. */
    async drag(from: Locator, to: Locator) {
      const { mouse } = editor.page;
      await from.hover();
      await mouse.down();
      const { x, y, width, height } = (await to.boundingBox())!;
      await mouse.move(x + width / 2, y + height / 2 - 1, { steps: 8 });
      await mouse.move(x + width / 2, y + height / 2);
      await mouse.up();
    },
    /** Opens the Rowline view, and there an object. */
    async library(name: string) {
      await editor.page.getByRole('tab', { name: 'Rowline' }).click();
      const tree = editor.page.getByRole('tree', { name: 'Object Library' });
      await tree
        .getByRole('treeitem', { name: new RegExp(`^${name}\\b`) })
        .first()
        .click();
    },
    /** Presses the key until that brings up what it should. */
    insist: (key: string, outcome: Locator) =>
      eventually(async () => {
        await editor.page.keyboard.press(key);
        return outcome.waitFor({ timeout: 5000 }).then(
          () => true,
          () => false,
        );
      }),
    openEmpty: () => editor.open(),
    async open(sandbox: Sandbox) {
      await editor.open(sandbox.folder);
      await editor.page.getByRole('treeitem', { name: 'rowline.yaml' }).waitFor();
    },
    async openFile(name: string) {
      await gestures.palette('Go to File...');
      await editor.page.keyboard.type(name);
      await pick(name);
      await editor.page.getByRole('tab', { name: new RegExp(name) }).waitFor();
    },
  };
  return gestures;
}
