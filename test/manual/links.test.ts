import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { ROOT } from '../../scripts/paths';

const anchorsIn = (path: string) =>
  [...readFileSync(path, 'utf8').matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe('the manual', () => {
  it('has no broken link', () => {
    const links = globSync(['README.md', 'docs/**/*.md'], { cwd: ROOT, absolute: true }).flatMap((page) =>
      [...readFileSync(page, 'utf8').matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)].map(([link, file, anchor]) => ({
        link,
        path: file ? join(dirname(page), file) : page,
        anchor,
      })),
    );
    assert.ok(links.length > 0);
    assert.deepEqual(
      links.filter(({ path, anchor }) => !existsSync(path) || (anchor && !anchorsIn(path).includes(anchor))),
      [],
    );
  });
});
