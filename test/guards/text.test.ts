import ExcelJS from 'exceljs';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { BadJson, parseJson } from '../../engine/connectors/json/parse';
import { jsonText } from '../../engine/connectors/json/values';
import { readFile, rowsBothWays, writing } from '../engine/connectors/reading';
import { rowline } from '../support/command-line';
import { useMailServer } from '../support/mail-server';
import { Sandbox, table } from '../support/sandbox';
import { useServer } from '../support/servers';

const AWKWARD = [
  `it's "so" \`too\``,
  'back\\slash\\',
  "\\'); --",
  '</script><i>',
  '=1+1',
  '../up',
  'two\nlines',
  '[$v]',
  '{$v}',
  "$& $' $1 $$",
  '%PATH%',
  '__proto__',
  'constructor',
  '_x0041_',
  '? :a',
];
const ALL = AWKWARD.join(' ');
/** Windows allows all of these in the name of a file. */
const FILE_NAME = "it's `a` =1+1 [$v] {$v} $& %PATH% __proto__ #;";

const varchars = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, 'varchar']));
/** Each text is the name of one column, and the value of another. */
const VALUES = AWKWARD.toReversed();
const ROW = Object.fromEntries(AWKWARD.map((name, at) => [name, VALUES[at]]));
const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;
const job = (script: string) => ({
  'Job.job.yaml': JSON.stringify({ variables: { $v: 'varchar' }, steps: [{ script }] }),
});
const given = (text: string) => ({ set: [['$v', text]] as [string, string][] });

for (const server of ['duckdb', 'postgres'] as const)
  describe(`awkward text in ${server}`, () => {
    const fresh = useServer(server);

    it('names a table and its columns, and is loaded, updated and compared', async () => {
      const name = FILE_NAME;
      const flow = (steps: object) => JSON.stringify({ parameters: { $v: 'varchar' }, steps });
      const project = await fresh({
        'Rows.format.yaml': JSON.stringify({ type: 'json', columns: varchars(AWKWARD) }),
        'rows.json': JSON.stringify([ROW]),
        [`DWH.${name}.table.yaml`]: JSON.stringify({ create: true, keys: ['__proto__'], columns: varchars(AWKWARD) }),
        'Load.dataflow.yaml': JSON.stringify({
          steps: {
            In: { type: 'source', file: 'rows.json', format: 'Rows' },
            Out: { type: 'target', from: 'In', table: `DWH.${name}`, mode: 'upsert' },
          },
        }),
        'Flow.dataflow.yaml': flow({
          In: { type: 'source', table: `DWH.${name}` },
          Out: { type: 'query', from: 'In', where: `${VALUES.map(quoted).join(" || ' ' || ")} = $v` },
        }),
      });
      await project.run('Load');
      await project.run('Load');
      assert.deepEqual(await project.query(`select ${AWKWARD.map(quoted).join()} from ${quoted(name)}`), [VALUES]);
      assert.deepEqual(await project.rows('Out', given(ALL)), [VALUES]);
    });

    it("is a variable's value in a script's SQL and in a source's", async () => {
      const project = await fresh({
        ...job("sql('DWH', 'create table t (a text)'); sql('DWH', 'insert into t values ({$v})');"),
        'Flow.dataflow.yaml': JSON.stringify({
          parameters: { $v: 'varchar' },
          steps: {
            In: { type: 'source', datastore: 'DWH', sql: 'select a from t where a = {$v}', columns: { a: 'varchar' } },
          },
        }),
      });
      await project.run('Job', given(`${ALL}\\`));
      assert.deepEqual(await project.rows('In', given(`${ALL}\\`)), [[`${ALL}\\`]]);
    });
  });

describe('awkward text', () => {
  const mail = useMailServer();
  const columns = varchars(AWKWARD);

  for (const type of ['delimited', 'json', 'jsonl', 'parquet', 'excel'])
    it(`names a file and its columns, as ${type}`, async () => {
      const project = writing('in.data', { type, columns }, [ROW], columns);
      for (const file of ['Write.dataflow.yaml', 'Flow.dataflow.yaml'])
        project.write({
          [file]: project
            .read(file)
            .replace('in.data', () => 'out/[$v]')
            .replace('{', () => '{"parameters":{"$v":"varchar"},'),
        });
      await project.run('Write', given(FILE_NAME));
      assert.deepEqual(project.list('out'), [FILE_NAME]);
      for (const quickFrom of [0, Infinity])
        assert.deepEqual(await project.rows('In', { ...given(FILE_NAME), quickFrom }), [VALUES]);
    });

  it('is taken or refused as JSON just as by JSON.parse, also with a slip in it', () => {
    const slips = fc.constantFrom('', ...'"\\,:[]{}0-.e \n\t\x01');
    const attempt = (parse: () => unknown, refusal: typeof BadJson | typeof SyntaxError) => {
      try {
        return parse();
      } catch (error) {
        if (!(error instanceof refusal)) throw error;
        fc.pre(!error.message.includes('Duplicate key'));
        return undefined;
      }
    };
    const agree = (whole: string, place: number, slip: string, cut: number) => {
      const at = place % whole.length;
      const text = whole.slice(0, at) + slip + whole.slice(at + cut);
      assert.deepEqual(
        attempt(() => JSON.parse(jsonText(parseJson(text))), BadJson),
        attempt(() => JSON.parse(text), SyntaxError),
      );
    };
    fc.assert(fc.property(fc.json({ maxDepth: 3, stringUnit: 'binary' }), fc.nat(), slips, fc.nat(1), agree), {
      numRuns: 3000,
    });
  });

  it('is text in a workbook, as another library reads it', async () => {
    const sheet = `it's "=1+1" <$&> %PATH%`;
    const project = writing('out.xlsx', { type: 'excel', sheet, columns }, [ROW], columns);
    await project.run('Write');
    const book = await new ExcelJS.Workbook().xlsx.readFile(join(project.folder, 'out.xlsx'));
    // ECMA-376 has the underscore of such a text escaped, which this library does not undo.
    const cells = (texts: string[]) => [undefined, ...texts.map((text) => text.replace('_x0041_', '_x005F_x0041_'))];
    assert.equal(book.worksheets[0].name, sheet);
    const rows = [1, 2].map((row) => Array.from(book.worksheets[0].getRow(row).values as unknown[]));
    assert.deepEqual(rows, [cells(AWKWARD), cells(VALUES)]);
  });

  for (const sheet of ['12', '01', '2026', '_x0041_'])
    it(`names the sheet ${sheet}, in which an empty text is not NULL`, async () => {
      const own = { id: 'int', a: 'varchar' };
      const rows = [{ id: 1, a: '' }, { id: 2 }];
      const project = writing('out.xlsx', { type: 'excel', sheet, columns: own }, rows, own);
      await project.run('Write');
      assert.deepEqual(await rowsBothWays(project), [
        ['1', ''],
        ['2', null],
      ]);
    });

  it('keeps a Ctrl-Z, unless that ends the file', async () => {
    const own = { a: 'varchar', b: 'varchar' };
    const fixed = { a: { type: 'varchar', width: 2 }, b: { type: 'varchar', width: 1 } };
    for (const [content, format] of [
      ['a,b\r\nx\x1A,y\r\n\x1A', { columns: own }],
      ['a,b\r\nx\x1A,y\x1A', { columns: own }],
      [Buffer.from('a,b\nx\x1A,y\n\x1A', 'utf16le'), { columns: own, encoding: 'utf-16le' }],
      ['x\x1Ay\n\x1A', { type: 'fixed', header: false, columns: fixed }],
      ['{"a":"x\\u001A","b":"y"}\n\x1A', { type: 'jsonl', columns: own }],
    ] as const)
      assert.deepEqual(await readFile('in.txt', content, format), table('x\x1A,y'));
    assert.deepEqual(await readFile('in.txt', 'a\nx\n\x1A', { columns: { a: 'varchar' } }), table('x'));
    const adding = writing('in.csv', { columns: own }, [{ a: 'x' }], own, { mode: 'append' });
    assert.match(await adding.write({ 'in.csv': 'a,b\n\x1A' }).failure('Write'), /in.csv ends in Ctrl-Z/);
  });

  it('names one file to copy, move and delete, and no mask', async () => {
    const project = new Sandbox({
      ...job("file_copy('in/[$v]', 'copies/'); file_move('in/[$v]', 'done/[$v]'); print(file_delete('in/[$v]'));"),
      [`in/${FILE_NAME}`]: 'a',
    });
    assert.deepEqual((await project.run('Job', given(FILE_NAME))).printed, ['0']);
    assert.deepEqual(
      ['in', 'copies', 'done'].map((each) => project.list(each)),
      [[], [FILE_NAME], [FILE_NAME]],
    );
  });

  it('is one argument of a program', async () => {
    const project = new Sandbox({
      ...job("print(exec($$Node, 'echo.js', $v, '', '[$v]'));"),
      'rowline.yaml': JSON.stringify({ version: 1, parameters: { $$Node: process.execPath } }),
      'echo.js': 'console.log(JSON.stringify(process.argv.slice(2)))',
    });
    const { printed } = await project.run('Job', given(`${ALL}\\`));
    assert.deepEqual(JSON.parse(printed[0]), [`${ALL}\\`, '', `${ALL}\\`]);
  });

  it("adds no header to a mail through a recipient's name", async () => {
    const project = new Sandbox({ ...job("smtp_to($v, 'Hello', '.');"), ...mail.settings() });
    await project.run('Job', given('"Ann\r\nBcc: c@example.com" <a@example.com>'));
    assert.deepEqual(mail.mails[0].to, ['a@example.com']);
    assert.doesNotMatch(mail.mails[0].text, /^Bcc/m);
  });

  it('is text in the pages, the data and the workbook of the site, whose files stay in its folder', async () => {
    const steps = {
      In: { type: 'source', file: `../${ALL.replaceAll('$v', 'v')}`, format: 'Rows', description: ALL },
      Out: { type: 'target', from: 'In', table: 'DWH.x/a</script><i>', mode: 'recreate' },
    };
    const project = new Sandbox({
      'Rows.format.yaml': JSON.stringify({ description: ALL, columns }),
      [`${FILE_NAME}.dataflow.yaml`]: JSON.stringify({ description: ALL, steps }),
    });
    const before = project.list('.');
    const { status, stderr } = await rowline(project.folder, 'docs', '--out', 'site');
    assert.equal(status, 0, stderr);
    assert.deepEqual(project.list('.'), [...before, 'site'].sort());
    const files = project.list('site');
    for (const page of files.filter((file) => file.endsWith('.html'))) {
      const text = project.read(`site/${page}`);
      assert.doesNotMatch(text, /<i>/, page);
      for (const [, link] of text.matchAll(/href="([^"#:]+)["#]/g)) assert.ok(files.includes(link), link);
    }
    const window = { site: { mappings: [] as { target: { column: string } }[] } };
    runInNewContext(project.read('site/mappings.js'), { window });
    assert.deepEqual(Array.from(window.site.mappings, ({ target }) => target.column).sort(), AWKWARD.toSorted());
    const book = await new ExcelJS.Workbook().xlsx.readFile(join(project.folder, 'site/mappings.xlsx'));
    assert.ok(book.worksheets[0].getSheetValues().flat().includes('=1+1'));
  });
});
