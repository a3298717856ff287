import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generatedFiles } from '../scripts/generated-files';
import { ROOT } from '../scripts/paths';

describe('the generated file', () => {
  for (const [file, text] of generatedFiles()) {
    it(`${file} is up to date`, () =>
      assert.ok(readFileSync(join(ROOT, file), 'utf8') === text, 'Run `npm run generate`.'));
  }
});
