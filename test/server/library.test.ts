import assert from 'node:assert/strict';
import { URI } from 'vscode-uri';
import type { ProjectInfo } from '../../server/language/protocol';
import { fixture, flow } from './editor';

const PROJECT = {
  'rowline.yaml': `
    ‸version: 1
    parameters: { $$In: 'data\\in' }
    configurations: { prod: { smtp: { host: mail, from: etl, password: { secret: MAIL } } } }`,
  'flows/Other.dataflow.yaml': 'steps:',
  ...flow(`
    Masked: { type: source, file: "[$$In]/c (1)_*.csv", format: Customer }
    Load: { type: target, from: Masked, table: DWH.copy, mode: recreate }`),
};

describe('the object library', () => {
  fixture('lists template tables, secrets, and the files that have a format', PROJECT, async ({ connection }) => {
    const [{ objects, configurations, secrets, formatted }] = await connection.sendRequest<ProjectInfo[]>(
      'rowline/projects',
      {},
    );
    assert.deepEqual(objects.at(-1), { name: 'DWH.copy', kind: 'template table', file: 'Flow.dataflow.yaml' });
    assert.deepEqual([configurations, secrets], [['prod'], ['MAIL']]);
    const files = ['customers.csv', 'customersxcsv', 'data/in/c (1)_7.csv', 'data/in/c (1)_/7.csv'];
    assert.deepEqual(
      files.map((file) => formatted.some(({ pattern }) => new RegExp(pattern).test(file))),
      [true, false, true, false],
    );
  });

  fixture('finds a place for a new object, and refuses a name that will not do', PROJECT, async (editor) => {
    const place = (kind: string, name: string) =>
      editor.connection.sendRequest('rowline/newFile', { uri: editor.uriOf('rowline.yaml'), kind, name });
    assert.deepEqual(await place('job', 'Night'), { path: URI.parse(editor.uriOf('Night.job.yaml')).fsPath });
    assert.deepEqual(await place('job', 'OTHER'), { refusal: 'flows/Other.dataflow.yaml is already there.' });
    for (const [kind, name] of [
      ['job', '../up'],
      ['format', 'a.b'],
      ['table', 'DWH'],
    ])
      assert.ok('refusal' in ((await place(kind, name)) as object), name);
  });
});
