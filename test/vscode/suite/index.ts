import { writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { TESTS } from './tests';

/** What VS Code calls in its extension host. Each test's failure, or null, goes to a file for mocha to report. */
export async function run() {
  const failures: Record<string, string | null> = {};
  for (const [title, test] of Object.entries(TESTS)) {
    failures[title] = await test(vscode).then(
      () => null,
      (error) => String(error.stack),
    );
  }
  writeFileSync(process.env.ROWLINE_TEST_RESULTS as string, JSON.stringify(failures));
}
