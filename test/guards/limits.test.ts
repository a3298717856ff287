import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { ZipFile } from 'yazl';
import { partsAround, SHEET_PART } from '../../engine/connectors/excel/parts';
import { CLI } from '../../scripts/paths';
import { rowline, start } from '../support/command-line';
import type { Files } from '../support/folders';
import { Sandbox } from '../support/sandbox';
import { listening, send } from '../support/serving';

// The numbers are those of the table in docs/performance.md.
const ROW = 16_000_000;
const LONG_ROW = /A row may have 16,000,000 characters/;
const DEEP = /nested 100 levels deep/;

/** Runs Flow with little memory, and gives the file that it wrote, or else its message. */
async function outcomeOf(files: Files) {
  const project = new Sandbox(files);
  const { child, finished } = start(process.execPath, ['--max-old-space-size=400', CLI, 'run', 'Flow'], project.folder);
  const timer = setTimeout(() => child.kill('SIGKILL'), 50_000);
  const { status, stdout, stderr } = await finished.finally(() => clearTimeout(timer));
  assert.doesNotMatch(stderr.slice(0, 2000), /Rowline has a fault|heap/);
  return { status, stderr, result: (project.has('out.csv') ? project.read('out.csv') : stdout).trim() };
}

async function takes(files: Files, expected: string) {
  const { status, stderr, result } = await outcomeOf(files);
  assert.deepEqual([status, result], [0, expected], stderr);
}

async function refuses(files: Files, message: RegExp) {
  const { status, stderr } = await outcomeOf(files);
  assert.match(stderr, message);
  assert.equal(status, 1);
  assert.ok(stderr.length < 1000, 'The message repeats the input.');
}

/** Flow writes the length of the column `a`. */
const reading = (type: string, content: string | Buffer, more: object = {}): Files => ({
  'In.format.yaml': JSON.stringify({ type, columns: { a: 'varchar' }, ...more }),
  'in.data': Buffer.from(content),
  'Flow.dataflow.yaml': `
    steps:
      In: { type: source, file: in.data, format: In }
      Sized: { type: query, from: In, select: { n: length(a) } }
      Out: { type: target, from: Sized, file: out.csv }`,
});

async function workbook(row: string, parts: Record<string, string> = {}) {
  const zip = new ZipFile();
  const sheet = `<worksheet><sheetData><row r="1">${row}</row></sheetData></worksheet>`;
  for (const [name, text] of Object.entries({ ...partsAround('Sheet1', []), [SHEET_PART]: sheet, ...parts }))
    zip.addBuffer(Buffer.from(text), name, { compress: false });
  zip.end();
  return reading('excel', await buffer(zip.outputStream), { header: false });
}

const x = (length: number) => 'x'.repeat(length);
const script = (text: string): Files => ({ 'Flow.job.yaml': JSON.stringify({ steps: [{ script: text }] }) });

describe('the limits, with 400 MB of heap', () => {
  const rows: Record<string, (length: number) => Files | Promise<Files>> = {
    'a delimited file': (length) => reading('delimited', `a\n"${x(length)}"\n`),
    JSON: (length) => reading('json', `[{"a":"${x(length)}"}]`),
    'JSON Lines': (length) => reading('jsonl', `{"a":"${x(length)}"}\n`),
    XML: (length) => reading('xml', `<rows><row><a>${x(length)}</a></row></rows>`),
    'a workbook': (length) => workbook(`<c t="inlineStr"><is>${`<r><t>${x(length / 20)}</t></r>`.repeat(20)}</is></c>`),
  };
  for (const [what, filesOf] of Object.entries(rows))
    it(`hold for one value of ${what}`, async () => {
      const [below, above] = [await filesOf(ROW - 1000), await filesOf(ROW + 100_000)];
      await Promise.all([takes(below, `n\n${ROW - 1000}`), refuses(above, LONG_ROW)]);
    });

  it('let a row be made of millions of small parts', () =>
    Promise.all([
      takes(reading('json', `[{"a":"${'\\n'.repeat(7_900_000)}"}]`), 'n\n7900000'),
      takes(reading('jsonl', `{"a":"x","b":[${'0,'.repeat(3_000_000)}0]}\n`), 'n\n1'),
      takes(reading('xml', `<rows><row><a>x</a>${'<b>1</b>'.repeat(1_000_000)}</row></rows>`), 'n\n1'),
    ]));

  it('hold for what stands between the rows', async () => {
    const comment = `<!--${'<x>'.repeat(ROW / 2)}-->`;
    await Promise.all([
      refuses(reading('xml', `<rows>${comment}</rows>`), LONG_ROW),
      refuses(await workbook('', { [SHEET_PART]: `<worksheet>${comment}</worksheet>` }), LONG_ROW),
      refuses(
        await workbook('', { 'xl/styles.xml': `<styleSheet>${'<a/>'.repeat(10_000_000)}</styleSheet>` }),
        /styles.xml: It may have 1,000,000 elements/,
      ),
    ]);
  });

  const nested = (levels: number) => '<b>'.repeat(levels) + '</b>'.repeat(levels);
  const nestings: Record<string, (levels: number) => Files | Promise<Files>> = {
    JSON: (levels) => reading('jsonl', `{"a":"x","b":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}}\n`),
    XML: (levels) => reading('xml', `<rows><row><a>x</a>${nested(levels - 2)}</row></rows>`),
    'a workbook': (levels) => workbook(`<c t="str"><v>x</v></c>${nested(levels - 3)}`),
  };
  for (const [what, filesOf] of Object.entries(nestings))
    it(`hold for nesting in ${what}`, async () =>
      Promise.all([takes(await filesOf(100), 'n\n1'), refuses(await filesOf(101), DEEP)]));

  it('hold for a project file', () => {
    const padded = (length: number) => ({ 'Flow.job.yaml': 'steps: [{ script: print(1); }]\n#'.padEnd(length, 'x') });
    const aliases = Array.from({ length: 9 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at}, `.repeat(10)}]`);
    return Promise.all([
      takes(padded(2_000_000), '1'),
      refuses(padded(2_000_001), /A file may have 2,000,000 characters/),
      refuses({ 'Flow.job.yaml': ['a0: &a0 x', ...aliases].join('\n') }, /too-large.*alias/i),
    ]);
  });

  it('hold for nesting in YAML and in expressions', () => {
    const bracketed = (levels: number) => script(`print(${'('.repeat(levels)}1${')'.repeat(levels)});`);
    return Promise.all([
      takes(bracketed(95), '1'),
      refuses(bracketed(101), /too-large.*100/),
      refuses({ 'Flow.job.yaml': `steps: ${'['.repeat(100_000)}${']'.repeat(100_000)}` }, /The YAML nests too deeply/),
    ]);
  });

  it('hold for loops and for recursion', () => {
    const calling = (body: string, argument: number) => ({
      ...script(`print(f(${argument}));`),
      'f.function.yaml': JSON.stringify({
        parameters: { $p: 'int' },
        variables: { $i: { type: 'int', default: 0 } },
        returns: 'int',
        script: body,
      }),
    });
    const [loop, recursion] = [
      'while ($i < $p) $i = $i + 1; return $i;',
      'if ($p = 0) return 0; return f($p - 1) + 1;',
    ];
    return Promise.all([
      takes(calling(loop, 100_000), '100000'),
      refuses(calling(loop, 100_001), /100,000/),
      takes(calling(recursion, 95), '95'),
      refuses(calling(recursion, 101), /over 100 levels deep/),
    ]);
  });

  it('hold for chains of operators and for digits', () =>
    Promise.all([
      takes(script(`print(0${' + 1'.repeat(500)});`), '500'),
      refuses(script(`print(0${' + 1'.repeat(200_000)});`), /too-large.*500/),
      takes(script(`print(${'9'.repeat(38)});`), '9'.repeat(38)),
      refuses(script(`print(${'9'.repeat(39)});`), /38 digits/),
    ]));

  it('hold for the steps of a dataflow and the levels of a hierarchy', () => {
    const chain = (steps: number) => {
      const queries = Array.from({ length: steps - 2 }, (_, at) => `Q${at + 1}: { type: query, from: Q${at} }`);
      const all = [
        'Q0: { type: row_generation }',
        ...queries,
        `Out: { type: target, from: Q${steps - 2}, file: o.csv }`,
      ];
      return { 'Flow.dataflow.yaml': `steps: { ${all.join(', ')} }` };
    };
    const tree = (levels: number) => ({
      'Flow.dataflow.yaml': `
        steps:
          Rows: { type: row_generation, count: ${levels} }
          Edges: { type: query, from: Rows, select: { up: gen_row_num() - 1, down: gen_row_num() } }
          Flat: { type: hierarchy_flattening, from: Edges, parent: up, child: down }
          Sum: { type: query, from: Flat, select: { n: max(depth) } }
          Out: { type: target, from: Sum, file: out.csv }`,
    });
    return Promise.all([
      takes(chain(1000), ''),
      refuses(chain(1001), /too-large.*1,?000/),
      takes(tree(1000), 'n\n1000'),
      refuses(tree(1001), /1,?000/),
    ]);
  });

  it('hold for what is compared, unpacked, searched for a header, or written by a program', () => {
    const compared = (length: number) => script(`print(similarity('${x(length)}', '${x(length - 1)}y'));`);
    const zipped = reading('delimited', '');
    const flood = 'for (;;) require("fs").writeSync(1, Buffer.alloc(65536, 120))';
    return Promise.all([
      refuses(compared(1001), /1001 characters is too long to compare/),
      refuses(
        {
          ...zipped,
          'Flow.dataflow.yaml': String(zipped['Flow.dataflow.yaml']).replace('in.data', 'in.csv.gz'),
          'in.csv.gz': Buffer.concat(Array(200).fill(gzipSync('a\n'.repeat(5_000_000)))),
        },
        /over 400 times its size/,
      ),
      refuses(reading('delimited', `${'title\n'.repeat(3_000_000)}a\n1\n`), /lacks the column 'a'/),
      refuses({ ...script(`exec('node', 'flood.js');`), 'flood.js': flood }, /wrote over 16,000,000 bytes/),
    ]);
  });
});

describe('a request to a service', () => {
  it('is cancelled when its time is up, loads nothing, and leaves the server working', async () => {
    const service = (name: string, steps: string) => ({
      [`${name}.service.yaml`]: `run: Do_${name}`,
      [`Do_${name}.dataflow.yaml`]: `steps:\n  In: { type: source, message: N }\n  ${steps}\n  Reply: { type: target, from: Out, message: N }`,
    });
    const project = new Sandbox({
      'N.format.yaml': '{ type: json, columns: { n: bigint } }',
      'DWH.endless.table.yaml': 'columns: { i: bigint }',
      'DWH.kept.table.yaml': 'columns: { n: bigint }',
      ...service(
        'Sum',
        'All: { type: source, table: DWH.endless }\n  Out: { type: query, from: In, join: [{ inner: All, on: i > n }], select: { n: max(i) } }',
      ),
      ...service(
        'Wait',
        'Out: { type: query, from: In, where: sleep(n) is not null }\n  Keep: { type: target, from: Out, table: DWH.kept }',
      ),
    });
    await project.query('create table kept (n bigint); create view endless as from range(1000000000000000) t(i)');
    const server = await listening(project.folder, [CLI, 'serve', '--port', '0', '--timeout', '2']);
    const ask = (name: string, n: number) => send(`${server.address}/services/${name}`, JSON.stringify({ n }));
    try {
      for (const { status, body } of await Promise.all([ask('Sum', 1), ask('Wait', 3_600_000)]))
        assert.deepEqual([status, JSON.parse(body)], [504, { error: 'The request was cancelled after 2 seconds.' }]);
      assert.deepEqual(JSON.parse((await ask('Wait', 1)).body), [{ n: 1 }]);
    } finally {
      server.child.kill('SIGKILL');
      await server.finished;
    }
    assert.deepEqual(await project.query('from kept'), [['1']]);
  });
});

describe('a project file that is larger than a text can be', () => {
  it('is refused without being read', async () => {
    const project = new Sandbox(script("print('no');"));
    truncateSync(join(project.folder, 'Flow.job.yaml'), 600_000_000);
    const { status, stderr } = await rowline(project.folder, 'run', 'Flow');
    assert.deepEqual([status, /^Flow.job.yaml:1:1: .*A file may have 2,000,000/.test(stderr)], [1, true], stderr);
  });
});
