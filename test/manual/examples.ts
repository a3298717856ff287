import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/paths';
import { rowline } from '../support/command-line';
import type { Files } from '../support/folders';

export function examplesIn(file: string) {
  const text = readFileSync(join(ROOT, file), 'utf8').replaceAll('\r\n', '\n');
  return [...text.matchAll(/^```\w*\n(.*?)^```/gms)].map(([, example]) => example);
}

/** The test takes the page's examples as its arguments, and fails once the page has more. */
export function tryingPage(page: string, test: (...examples: string[]) => Promise<unknown>) {
  it(page, () => {
    const examples = examplesIn(page === 'README' ? 'README.md' : `docs/${page}.md`);
    assert.equal(examples.length, test.length, 'Each example needs a test.');
    return test(...examples);
  });
}

/** Each names its file in a comment on its first line. */
export function filesOf(...examples: string[]): Files {
  return Object.fromEntries(examples.map((example) => [/^# ([\w.]+\.yaml)/.exec(example)![1], example]));
}

export const under = (key: string, text: string) => `${key}:\n${text.replace(/^(?=.)/gm, '  ')}\n`;

export const printing = (script: string) => `steps: [{ script: ${JSON.stringify(script)} }]`;

/** Runs each line that is a command of Rowline's, and gives what they print. */
export async function typed(lines: string, folder: string, status = 0) {
  const outputs: string[] = [];
  for (const [, command] of lines.matchAll(/^(?:\$ )?rowline ([^#\n]*)/gm)) {
    const words = [...command.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
    const ran = await rowline(folder, ...words);
    assert.equal(ran.status, status, `${command}: ${ran.stderr}${ran.stdout}`);
    outputs.push(ran.stdout);
  }
  assert.ok(outputs.length > 0);
  return outputs;
}

/** For an example that shows a command, and below it the start of what that prints. */
export async function assertTranscript(example: string, folder: string, status = 0) {
  const [[printed], shown] = [await typed(example, folder, status), example.replace(/.*\n/, '')];
  assert.equal(printed.slice(0, shown.length), shown);
}
