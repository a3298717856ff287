import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export type Files = Record<string, string | Buffer>;

const made: string[] = [];

/** Its name has a blank, a quote and an accent, so that every test shows that paths stay text. */
export function temporaryFolder(prefix = "rowline's tést ") {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  made.push(folder);
  return folder;
}

export function removeTemporaryFolders() {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

export function writeFiles(folder: string, files: Files) {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), typeof content === 'string' ? dedent(content) : content);
  }
}

/** A text that starts with a line end is a block in a test's source, and loses its indentation. */
export function dedent(text: string) {
  const indent = /^\n( +)/.exec(text)?.[1];
  return indent === undefined ? text : `${text.replaceAll(`\n${indent}`, '\n').slice(1).trimEnd()}\n`;
}
