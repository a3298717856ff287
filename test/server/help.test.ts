import assert from 'node:assert/strict';
import type { Hover, InlayHint, MarkupContent, SemanticTokens, SignatureHelp } from 'vscode-languageserver/node';
import { Range } from 'vscode-languageserver/node';
import { fixture, flow, query, type Texts } from './editor';

function shows(title: string, texts: Texts, ...expected: RegExp[]) {
  fixture(title, texts, async (editor) => {
    const { contents, range } = await editor.ask<Required<Hover>>('hover');
    const text = (contents as MarkupContent).value.replace(/\]\(file:[^)]*\/([^/)]*)\)/g, ']($1)').replaceAll('\\', '');
    for (const pattern of expected) assert.match(text, pattern);
    assert.deepEqual(editor.placesOf([{ range }]), editor.marked);
  });
}

const INITIALS = {
  'initials.function.yaml': `
          description: First letters.
          parameters: { $p_Name: varchar, $p_Most: { type: int, default: 2 } }
          returns: varchar(5)
          script: return substr($p_Name, 1, $p_Most);`,
};

describe('hover', () => {
  shows(
    'a column of a file',
    query('where: "\'😀\\t\' = «na‸me»"'),
    /name: varchar\(50\)/,
    /May be NULL/,
    /As on the invoice/,
    /From \[the format Customer\]\(Customer.format.yaml#L3\)/,
  );
  shows('a required column', query('where: >-\n  1 <\n  «i‸d»'), /id: int/, /Never NULL/);
  shows(
    'a required column after an outer join',
    query('join: [{ left: Countries, on: code = country }]\nadd: { a: «co‸de» }'),
    /May be NULL/,
  );
  shows('a column that a filter has tested', query('where: name is not null\nadd: { a: «na‸me» }'), /Never NULL/);
  shows(
    'a computed column',
    flow(
      "A:\n  type: query\n  from: Customers\n  add:\n    label: name || country\nB: { type: query, from: A, where: «lab‸el» = 'a' }",
    ),
    /label: varchar\(52\)/,
    /From \[the step A\]\(Flow.dataflow.yaml#L7\): `name \|\| country`/,
    /Made of `name` in \[the format Customer\].*, `country` in/,
  );
  shows('a required column that is dropped', query('drop: [«‸id»]'), /Never NULL/);
  shows('a mapping', query("select:\n  «la‸bel»: nvl(name, 'none')"), /label: varchar/, /Never NULL/);
  shows('a column in an expression that is half written', query('where: «co‸untry» in (\nlimit'), /varchar\(2\)/);
  shows(
    'a step',
    flow('«‸Q»: { type: query, from: Customers, select: [id, name] }'),
    /query step/,
    /\| id \| int \| not null \|\n\| name \| varchar\(50\) \| {2}\|$/,
  );
  shows(
    'a step with several outputs',
    flow('«‸C»: { type: case, from: Customers, cases: { Big: id > 9 } }'),
    /C.Big[^]*country[^]*C.otherwise/,
  );
  shows(
    'an output',
    flow(
      'V: { type: validation, from: Customers, rules: { R: { check: id > 0 } } }\nP: { type: peek, from: V.«fa‸il» }',
    ),
    /DI_ERRORACTION/,
  );
  shows('a table', flow('S: { type: source, table: DWH.«coun‸try» }'), /\| code \| varchar\(2\) \| not null/);
  shows('a key', query('«hav‸ing»: true'), /The condition that a group has to meet/);
  shows('a key with a default', { 'F.format.yaml': '«‸header»: false' }, /By default `true`/);
  shows("a step's type", flow('L: { type: «look‸up» }'), /never multiplies rows/);
  shows(
    'a function',
    query('where: «sub‸str»(name, 1) = 1'),
    /substr\(text, start, \[length\]\)/,
    /counts from 1/,
    /→/,
  );
  shows(
    'a custom function',
    { ...INITIALS, ...query('where: «ini‸tials»(name) = 1') },
    /initials\(\$p_Name: varchar, \[\$p_Most: int\]\): varchar\(5\)/,
    /First letters/,
  );
  shows(
    'a global',
    {
      'Job.job.yaml': 'variables: { $g_Id: { type: int, default: 7 } }\nsteps: [{ run: Flow }]',
      ...query('where: id = «$g‸_Id»'),
    },
    /\$g_Id: int/,
    /Global of \[the job Job\].* By default `7`/,
  );
  shows(
    'a substitution parameter',
    {
      'rowline.yaml': 'version: 1\nparameters: { $$In: a }\nconfigurations: { prod: { parameters: { $$In: b } } }',
      ...flow('S: { type: source, file: "[«$$‸In»]/a.csv", format: Customer }'),
    },
    /- `a`\n- `b` in prod/,
  );
  fixture(
    "keeps a user's text as text",
    { 'F.format.yaml': 'columns: { ‸a: { type: int, description: "![x](http://a) <b>" } }' },
    async (editor) => {
      const { contents } = await editor.ask<Hover>('hover');
      assert.ok((contents as MarkupContent).value.includes(String.raw`\!\[x\]\(http\:\/\/a\) \<b\>`));
    },
  );
});

function signs(texts: Texts, expected: string) {
  fixture(`${expected} in ${/.*‸.*/.exec(Object.values(texts).join('\n'))?.[0].trim()}`, texts, async (editor) => {
    const help = await editor.ask<SignatureHelp | null>('signatureHelp');
    const { label = '', parameters = [] } = help?.signatures[0] ?? {};
    const [start, end] = (parameters[help?.activeParameter ?? -1]?.label ?? [0, 0]) as number[];
    assert.equal(
      help ? `${label.slice(0, start)}«${label.slice(start, end)}»${label.slice(end)}` : 'nothing',
      expected,
    );
  });
}

describe('signature help', () => {
  signs(query('where: substr(‸'), 'substr(«text», start, [length])');
  signs(query("where: substr(nvl(name, 'a,b'), (1 + ‸2), 3)"), 'substr(text, «start», [length])');
  signs(query('where: substr(upper(‸), 1)'), 'upper(«text»)');
  signs(query('select: { a: substr(name, 1, ‸) }'), 'substr(text, start, «[length]»)');
  signs(query('where: decode(a, 1, b, ‸, 3)'), 'decode(condition…, «result…», default)');
  signs(query('where: decode(a, 1, b, 2, ‸)'), 'decode(condition…, result…, «default»)');
  signs(query('where: upper(name) ‸'), 'nothing');
  signs(
    { ...INITIALS, 'Job.job.yaml': "steps:\n  - script: |\n      if (initials('a',\n        ‸" },
    'initials($p_Name: varchar, «[$p_Most: int]»): varchar(5)',
  );
});

describe('inlay hints', () => {
  fixture(
    'give the types of mapped columns',
    query('select:\n  ‸name:\n  half: id / 2\n  "n": length(name)\n  bad: nmae'),
    async (editor) => {
      const hints = await editor.ask<InlayHint[]>('inlayHint', { range: Range.create(0, 0, 99, 0) });
      assert.deepEqual(
        hints.map(
          ({ position, label }) =>
            `${editor.textAt({ start: { ...position, character: 0 }, end: position }).trim()} ${label}`,
        ),
        ['name varchar(50)', 'half decimal(16,6)', '"n" int'],
      );
    },
  );
});

describe('semantic tokens', () => {
  const TYPES = ['namespace', 'class', 'struct', 'enumMember', 'function', 'parameter', 'variable', 'property'];
  fixture(
    'colour each name by what it stands for',
    {
      'Flow.dataflow.yaml': `
    parameters: { ‸$p: int }
    steps:
      S: { type: source, table: DWH.country }
      C:
        type: case
        from: S
        cases: { A: "'😀' < upper(S.name) || $p || nmae" }`,
    },
    async (editor) => {
      const { data } = await editor.ask<SemanticTokens>('semanticTokens/full');
      const tokens = [];
      for (let at = 0, line = 0, start = 0; at < data.length; at += 5) {
        [line, start] = [line + data[at], data[at + 1] + (data[at] === 0 ? start : 0)];
        tokens.push(
          `${editor.textAt(Range.create(line, start, line, start + data[at + 2]))} ${TYPES[data[at + 3]]}${data[at + 4] & 1 ? '!' : ''}`,
        );
      }
      assert.equal(
        tokens.join(', '),
        '$p parameter!, S struct!, DWH namespace, country class, C struct!, S struct, A enumMember!, upper function, S struct, name property, $p parameter',
      );
    },
  );
});
