import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../algebra/failure';
import { PROJECT_VERSION } from '../project/definitions/settings';
import { PROJECT_FILE } from '../project/object-files';

export const EXAMPLE_JOB = 'Load_Shop';
export const GIT_IGNORE = '.rowline/\nout/\n*.duckdb\n*.duckdb.wal\n';

const WORKFLOW = `# Set the repository variable ROWLINE_PACKAGE to where your Rowline is: a git+ URL, or the URL or path of its .tgz file.
name: Rowline
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm install --global --install-links "\${ROWLINE_PACKAGE:?Set this repository variable.}"
        env:
          ROWLINE_PACKAGE: \${{ vars.ROWLINE_PACKAGE }}
      - run: rowline validate
      - run: rowline test --junit out/tests.xml
`;

/** Makes a project, as a copy of the example if the folder that Rowline is installed in is given. It replaces no file. */
export function createProject(folder: string, installation?: string): void {
  const example = installation === undefined ? undefined : join(installation, 'examples', 'shop');
  const files = example ? readdirSync(example, { recursive: true, encoding: 'utf8' }).filter(isExampleFile) : [];
  const taken = [PROJECT_FILE, ...files].find((file) => existsSync(join(folder, file)));
  if (taken) throw new Failure('file_access', `${join(folder, taken)} is already there. Choose another folder.`);

  mkdirSync(folder, { recursive: true });
  if (!example) writeFileSync(join(folder, PROJECT_FILE), `version: ${PROJECT_VERSION}\n`);
  else for (const file of files) cpSync(join(example, file), join(folder, file));
  if (!existsSync(join(folder, '.gitignore'))) writeFileSync(join(folder, '.gitignore'), GIT_IGNORE);
  const workflow = join(folder, '.github', 'workflows', 'rowline.yml');
  mkdirSync(dirname(workflow), { recursive: true });
  if (!existsSync(workflow)) writeFileSync(workflow, WORKFLOW);
}

/** Leaves out what a run of the example has made. */
function isExampleFile(file: string): boolean {
  return file.endsWith('.yaml') || dirname(file) === 'data';
}
