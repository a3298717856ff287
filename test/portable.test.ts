import assert from 'node:assert/strict';
import { globSync } from 'tinyglobby';
import { scripts } from '../package.json';
import { ROOT } from '../scripts/paths';
import { example } from './support/examples';
import type { Sandbox } from './support/sandbox';

describe('on other systems', () => {
  it("the project's files have names that Windows and macOS can keep apart", () => {
    const files = globSync('**', { cwd: ROOT, dot: true, ignore: ['node_modules', '.git', '.cache', 'dist'] });
    assert.equal(new Set(files.map((file) => file.toLowerCase())).size, files.length);
    assert.deepEqual(
      files.filter((file) => /[<>:"|?*\\]|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/i.test(file)),
      [],
    );
  });

  it('its scripts mean the same to cmd.exe', () => {
    const commands = Object.values(scripts).flatMap((script) => script.split(' && '));
    assert.deepEqual(
      commands.filter((command) => !/^(npm|node|tsx|tsc|eslint|prettier|mocha)\b[\w ./:-]*$/.test(command)),
      [],
    );
  });

  it('an example loads the same from a checkout with CRLF, and with backslashes in its paths', async () => {
    const [plain, windows] = [example('warehouse'), example('warehouse')];
    for (const file of globSync('**/*.{yaml,csv}', { cwd: windows.folder })) {
      const text = windows.read(file).replace(/file: "(.*?)"/g, (_, path) => `file: '${path.replaceAll('/', '\\')}'`);
      windows.write({ [file]: Buffer.from(text.replaceAll('\n', '\r\n')) });
    }
    assert.ok(globSync('flows/*', { cwd: windows.folder }).some((file) => /file: .*\\/.test(windows.read(file))));
    const loaded = async (project: Sandbox) => {
      await project.run('Initial_Load');
      return project.query(
        'select sale_id, amount, c.* from fact_sale join dim_customer c using (customer_key) order by 1',
      );
    };
    assert.deepEqual(await loaded(windows), await loaded(plain));
  });
});
