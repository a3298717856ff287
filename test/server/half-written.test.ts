import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Range } from 'vscode-languageserver/node';
import { projectFiles } from '../../engine/workspace/project-folder';
import { ROOT } from '../../scripts/paths';
import { Editor } from './editor';

const AT_THE_CURSOR = [
  'completion',
  'signatureHelp',
  'hover',
  'definition',
  'references',
  'documentHighlight',
  'prepareCallHierarchy',
  'codeAction',
];
const OF_THE_FILE = ['semanticTokens/full', 'inlayHint', 'documentSymbol', 'codeLens'];
const REQUEST_FAILED = -32803;
/** Otherwise the requests take turns. */
const IS_THOROUGH = process.env.RUNS !== undefined;

/** Every range in an answer about this document, however deep. */
function rangesIn(answer: unknown): Range[] {
  if (Range.is(answer)) return [answer];
  const isOwn = typeof answer === 'object' && answer !== null && !('uri' in answer) && !('edit' in answer);
  return isOwn ? Object.values(answer).flatMap(rangesIn) : [];
}

describe('the language server, on the prefixes of an example', function () {
  this.timeout(600_000);
  for (const example of readdirSync(join(ROOT, 'examples'))) {
    const folder = join(ROOT, 'examples', example);
    const texts = Object.fromEntries(
      projectFiles(folder).map((file) => [file, readFileSync(join(folder, file), 'utf8')]),
    );
    // A vault's example is large, and its other kinds of files are in the other examples.
    const vault = Object.keys(texts).find((file) => file.endsWith('.vault.yaml'));
    it(`answers each request in ${example}, with places that are in the file`, async () => {
      const editor = await Editor.on(texts, '\n', {});
      for (const [file, whole] of Object.entries(vault ? { [vault]: texts[vault] } : texts)) {
        const uri = editor.uriOf((editor.file = file));
        await editor.connection.sendNotification('textDocument/didOpen', {
          textDocument: { uri, languageId: 'rowline', version: 0, text: '' },
        });
        for (let length = 0; length <= whole.length; length++) {
          // Inside a word or a run of blanks, one prefix is much like the next.
          if (!IS_THOROUGH && /^(\w{3}| {3})$/.test(whole.slice(length - 2, length + 1))) continue;
          const text = whole.slice(0, length);
          const document = TextDocument.create(uri, '', 0, text);
          const end = document.positionAt(length);
          editor.selection = { start: end, end };
          const change = { textDocument: { uri, version: length + 1 }, contentChanges: [{ text }] };
          const refused = (error: { code: number }) => assert.equal(error.code, REQUEST_FAILED, String(error));
          const all = { range: { start: { line: 0, character: 0 }, end }, context: { diagnostics: [] } };
          const requests = [
            ...AT_THE_CURSOR.map(
              (method) => () => editor.ask(method, { context: { diagnostics: [], includeDeclaration: true } }),
            ),
            ...[...OF_THE_FILE, 'codeAction'].map((method) => () => editor.ask(method, all)),
            () => editor.ask('prepareRename').catch(refused),
            () => editor.ask('rename', { newName: 'other' }).then(() => undefined, refused),
          ];
          const answers = await Promise.all([
            editor.connection.sendNotification('textDocument/didChange', change),
            ...requests.filter((_, at) => IS_THOROUGH || (at + length) % 5 === 0).map((request) => request()),
          ]).catch((error) => assert.fail(`${error} after ${JSON.stringify(text.slice(-80))} in ${file}`));
          for (const { start, end: last } of answers.flatMap(rangesIn)) {
            const isThere = [start, last].every(
              (each) => JSON.stringify(document.positionAt(document.offsetAt(each))) === JSON.stringify(each),
            );
            assert.ok(
              isThere && document.offsetAt(start) <= document.offsetAt(last),
              `${JSON.stringify([start, last, text.slice(-80)])} in ${file}`,
            );
          }
        }
        await editor.connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
      }
      assert.deepEqual(editor.complaints, []);
    });
  }
});
