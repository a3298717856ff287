import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createOnigScanner, createOnigString, loadWASM } from 'vscode-oniguruma';
import { INITIAL, parseRawGrammar, Registry, type IGrammar } from 'vscode-textmate';
import { grammar } from '../../syntaxes/grammar';

let loaded: IGrammar;

/** Each «piece» of the text is one token, with the next of these scopes. */
function colours(marked: string, ...scopes: string[]) {
  it(JSON.stringify(marked), () => {
    let state = INITIAL;
    const found = marked.split('\n').flatMap((line) => {
      const { tokens, ruleStack } = loaded.tokenizeLine(line.replace(/[«»]/g, ''), state);
      state = ruleStack;
      return [...line.matchAll(/«(.*?)»/g)].map(({ index, 1: piece }, before) => {
        const start = index - 2 * before;
        return tokens
          .find((token) => token.startIndex <= start && token.endIndex >= start + piece.length)
          ?.scopes.at(-1);
      });
    });
    assert.deepEqual(
      found,
      scopes.map((scope) => `${scope}.rowline`),
    );
  });
}

const [KEY, CALL, COLUMN, VARIABLE] = [
  'entity.name.tag',
  'support.function',
  'variable.other.column',
  'variable.other.readwrite',
];
const [TEXT, PLAIN, COMMENT, INSERTION] = [
  'string.quoted.single',
  'string.unquoted',
  'comment.line.number-sign',
  'variable.other.insertion',
];

describe('the grammar', () => {
  before(async () => {
    await loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')));
    const registry = new Registry({
      onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
      loadGrammar: async () => parseRawGrammar(JSON.stringify(grammar()), 'grammar.json'),
    });
    loaded = (await registry.loadGrammar('source.rowline')) as IGrammar;
  });

  colours(
    "steps:\n  Q:\n    «where»: «upper»(«name») = '«a»' «# why»\n    from: «In»",
    KEY,
    CALL,
    COLUMN,
    TEXT,
    COMMENT,
    PLAIN,
  );
  colours(
    'select:\n  «id»:\n  a: "\'«Hello»\' || «$v»"\n  b: 1 + «"Odd name"»\nfrom: «x»',
    KEY,
    TEXT,
    VARIABLE,
    COLUMN,
    PLAIN,
  );
  colours(
    'Q: { «type»: «query», where: «a» > 1, select: { «n»: «count»(*), m: "«nvl»(a, 0)" }, from: «In» }',
    KEY,
    PLAIN,
    COLUMN,
    KEY,
    CALL,
    CALL,
    PLAIN,
  );
  colours('join:\n  - on: «a» = 1\n      and «b»\n    «left»: «B»', COLUMN, COLUMN, KEY, PLAIN);
  colours(
    'order_by:\n- «a» «desc»\n- "«nvl»(a, 0)"\ngroup_by: [«a», "«nvl»(a, 0)"]',
    COLUMN,
    'keyword.other.operator',
    CALL,
    COLUMN,
    CALL,
  );
  colours(
    "steps:\n  - script: |\n      «if» («$a») «print»('«[$a]»');\n\n      «# note: x»\n  - «run»: «Next»",
    'keyword.control',
    VARIABLE,
    CALL,
    INSERTION,
    COMMENT,
    KEY,
    PLAIN,
  );
  colours(
    'description: |\n  «where: nothing(is) code»\nfile: "«[$$Inbox]»/a.csv"\ncolumns:\n  a: «decimal(9,2)»',
    'string.unquoted.block',
    INSERTION,
    'support.type',
  );
  colours("where: a = 'half «written»\n«from»: «In»\ndescription: «it's plain»", TEXT, KEY, PLAIN, PLAIN);
  colours("where: a = '' or «b» = 'it''s' or «c»", COLUMN, COLUMN);
});
