import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { CACHE } from '../../scripts/paths';
import { eventually } from '../support/command-line';
import type { Sandbox } from '../support/sandbox';
import { startCodeServer, type CodeServer } from './code-server';

/** Gives a suite a VS Code window, and the gestures that all tests need. Each test leaves a screenshot. */
export function useWindow(onStart: (page: Page) => void) {
  let editor: CodeServer;
  const screenshot = (name: string) => editor?.page.screenshot({ path: join(CACHE, 'screenshots', `${name}.png`) });
  before(async function () {
    editor = await startCodeServer(this);
    onStart(editor.page);
  });
  after(() => editor?.stop());
  afterEach(async function () {
    await screenshot(this.currentTest?.title ?? '');
  });

  const choice = (label: string) =>
    editor.page.locator('.quick-input-list .label-name').getByText(label, { exact: true }).first();
  const pick = (label: string) => choice(label).click();
  return {
    screenshot,
    pick,
    toast: (text: string) => editor.page.locator('.notification-toast', { hasText: text }),
    async palette(command: string) {
      const { keyboard } = editor.page;
      // A palette that opens before the window has found its extensions never lists their commands.
      await eventually(async () => {
        await keyboard.press('F1');
        await keyboard.type(command);
        return choice(command)
          .waitFor({ timeout: 2000 })
          .then(
            () => true,
            () => keyboard.press('Escape'),
          );
      });
      await pick(command);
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
    async open(sandbox: Sandbox) {
      await editor.open(sandbox.folder);
      await editor.page.getByRole('treeitem', { name: 'rowline.yaml' }).waitFor();
    },
  };
}
