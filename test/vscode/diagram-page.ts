import type { Frame, Page } from 'playwright-core';
import { eventually } from '../support/command-line';
import type { Sandbox } from '../support/sandbox';

/** The parts of an open diagram, found as a user would name them. */
export function partsOf(frame: Frame) {
  const canvas = frame.locator('.canvas');
  const node = (name: string) => canvas.getByRole('option', { name, exact: true }).first();
  return {
    frame,
    canvas,
    node,
    selected: canvas.locator('[role=option][aria-selected=true]'),
    label: (from: string, to: string) => node(`${from} to ${to}`).locator('.pill'),
    output: (name: string) => node(name).locator('.port.source').first(),
    item: (name: string) => frame.locator('.palette').getByRole('option', { name, exact: true }),
    button: (name: string | RegExp) => frame.getByRole('button', { name, exact: true }),
    menu: (name: string) => frame.getByRole('menuitem', { name, exact: true }).click(),
    tab: (name: string) => frame.getByRole('tab', { name, exact: true }).click(),
    box: (label: string) => frame.getByLabel(label, { exact: true }),
  };
}

/** Saves until the file has what it should. */
export function saved(page: Page, sandbox: Sandbox, file: string, expected: string | RegExp) {
  return eventually(async () => {
    await page.keyboard.press('Control+S');
    return typeof expected === 'string' ? sandbox.read(file) === expected : expected.test(sandbox.read(file));
  }).catch(() => {
    throw new Error(`${file} is not ${expected}, but:\n${sandbox.read(file)}`);
  });
}
