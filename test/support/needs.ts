import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/paths';

export const SHARED_DATA = join(ROOT, '..', 'shared', 'data');

/** Leaves out a suite whose needs cannot be met, and says so. In CI that is a failure, unless ROWLINE_TEST_SKIPS allows it. */
export function cannotRun(context: Mocha.Context, reason: string): never {
  const message = `"${context.test?.parent?.fullTitle()}" cannot run: ${reason}`;
  if (process.env.CI && !process.env.ROWLINE_TEST_SKIPS) throw new Error(message);
  console.log(`    ${message}`);
  return context.skip();
}

export function needsSharedData(this: Mocha.Context) {
  if (!existsSync(SHARED_DATA)) cannotRun(this, 'there is no ../shared/data beside the project.');
}
