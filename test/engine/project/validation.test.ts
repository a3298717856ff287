import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from '../../../engine/project/project';
import { DIAGNOSTICS, type Code } from '../../../engine/syntax/diagnostics';
import { projectFiles } from '../../../engine/workspace/project-folder';
import { ROOT } from '../../../scripts/paths';
import { dedent } from '../../support/folders';
import { BASE_FILES } from '../../support/sandbox';

const AROUND = {
  ...BASE_FILES,
  'DWH.people.table.yaml': 'columns: { id: int, name: varchar(9), born: date, rate: "decimal(5,2)" }\n',
  'DWH.versions.table.yaml':
    'columns: { id: int, name: varchar(9), rate: "decimal(5,2)", since: datetime, until: datetime }\n',
  'DWH.strict.table.yaml': 'columns: { code: varchar(4), since: { type: date, nullable: false } }\n',
  'DWH.codes.table.yaml': 'columns: { code: { type: varchar(9), ignores_case: true } }\n',
  'Csv.format.yaml': 'delimiter: ;',
  'Needy.dataflow.yaml':
    'parameters: { $p_Day: date }\nsteps: { Row: { type: date_generation, start: $p_Day, end: $p_Day } }\n',
};
const covered = new Set<Code>();

/** The text has exactly one problem, which is underlined from « to », with every kind of line end. */
function check(code: Code, marked: string, message: RegExp, file = 'Flow.dataflow.yaml', more = {}) {
  covered.add(code);
  it(`${code}: ${/.*«.*/.exec(marked)?.[0].trim().slice(0, 90)}`, () => {
    for (const text of [dedent(marked), ...['\r\n', '\r'].map((end) => dedent(marked).replaceAll('\n', end))]) {
      const plain = text.replace(/[«»]/g, '');
      const found = new Project(Object.entries({ ...AROUND, ...more, [file]: plain })).diagnostics();
      const shown = found.map((each) => [
        each.file,
        each.code,
        `${plain.slice(0, each.span.start)}«${plain.slice(each.span.start, each.span.end)}»${plain.slice(each.span.end)}`,
      ]);
      assert.deepEqual(shown, [[file, code, text]], JSON.stringify([shown, found.map((each) => each.message)]));
      assert.match(found[0].message, message);
    }
  });
}

const flow = (steps: string) =>
  `steps:\n  People: { type: source, table: DWH.people }\n  ${steps.replaceAll('\n', '\n  ')}\n`;
const query = (keys: string) => flow(`Q:\n  type: query\n  from: People\n  ${keys.replaceAll('\n', '\n  ')}`);
const job = (code: Code, text: string, message: RegExp) => check(code, text, message, 'Job.job.yaml');

describe('validation of a format', () => {
  const format = (code: Code, text: string, message: RegExp) => check(code, text, message, 'F.format.yaml');
  format('conflicting-keys', 'type: json\n«delimiter»: ;', /means nothing in a format of the type json/);
  format('conflicting-keys', 'columns: { a: { type: int, «list»: true } }', /type delimited/);
  format('bad-value', 'columns: { «a»: { type: int, pattern: yyyymmdd } }', /is for a date/);
  format('bad-value', 'type: fixed\ncolumns: { «a»: int }', /needs a 'width'/);
  format('bad-value', 'type: xml\ncolumns: { «a b»: int }', /cannot be a name in XML/);
  format('bad-value', 'type: xml\ncolumns: { «a»: { type: int, header: "x:a" } }', /'x' is not among 'namespaces'/);
  format('bad-value', 'type: cobol\ncolumns: { a: { «picture»: 9PP } }', /cannot read the picture/);
  format('bad-value', 'type: cobol\ncolumns: { «a»: { picture: X, occurs: 2, depending_on: n } }', /no earlier column/);
  format(
    'bad-value',
    'type: cobol\ncolumns: { a: { picture: X }, b: { picture: X }, «c»: { picture: X, redefines: a } }',
    /only redefine the column before it/,
  );
  format('bad-value', '«type»: idoc\ncolumns: { E1: { columns: { a: date } } }', /needs the basic type/);
});

describe('validation', () => {
  check(
    'conflicting-keys',
    flow('In: { type: source, table: DWH.people, «retries»: 1 }'),
    /is for a URL, and this source reads a table/,
  );
  check('unknown-column', query('where: id > 0 and «nmae» is null'), /Did you mean 'name'/);
  check('unknown-column', query('where: "\'\\u00e9\\"\' = People.«nmae»"'), /'name'/);
  check('unknown-column', query("where: '''a'' = «nmae»'"), /'name'/);
  check('unknown-column', query('where: >-\n  id > 0\n\n    and «nmae» is null'), /'name'/);
  check('unknown-column', query('where: id > 0\n  and «nmae» is null'), /'name'/);
  check('unknown-column', query('select:\n  «nmae»:'), /'name'/);
  check('unknown-column', query('drop: [«nmae»]'), /'name'/);
  check('unknown-function', query('add: { a: «uper»(name) }'), /'upper'/);
  check('unknown-variable', query('where: id = «$g_Id»'), /\$g_Id/);
  check('unknown-variable', flow('T: { type: target, from: People, file: "[«$$Out»]/a.csv" }'), /\$\$Out/);
  check('unknown-key', query('«wehre»: id > 0'), /'where'/);
  check(
    'unknown-step',
    flow('Q: { type: query, from: «Peple» }\nR: { type: query, from: Q, where: any > 0 }'),
    /'People'/,
  );
  check('unknown-object', flow('S: { type: source, table: «DWH.peple» }'), /DWH.people/);
  check('bad-value', flow('Q: { type: «qurey», from: People }'), /'query'/);
  check('bad-value', query('order_by: [«1»]'), /not its position/);
  check('missing-key', flow('Q: { «type»: query }'), /'from' is missing/);
  check('conflicting-keys', query('select: [id]\n«add»: { a: 1 }'), /select/);
  check('duplicate-name', flow('«people»: { type: row_generation }'), /twice/);
  check('cycle', flow('A: { type: query, from: B }\nB: { type: query, from: «A» }'), /A.*B/);
  check('syntax', query('where: id > «)»'), /Expected a value/);
  check('arguments', query('add:\n  a: «upper(name, 1)»'), /upper\(text\)/);
  check('type-mismatch', query('where: «name»'), /condition/);
  check('grouping', query('group_by: [id]\nselect: { id: id, name: «name» }'), /group/);
  check('grouping', query('where: «count»(*) > 1'), /having/);
  check('ambiguous-column', query('join: [{ cross: People, as: Boss }]\nwhere: «id» > 0'), /People.id/);
  check('yaml-quoting', 'columns: { price: «decimal(9,2)» }\n', /Write "decimal\(9,2\)"/, 'F.format.yaml');
  check('yaml-quoting', query('select: { a: «nvl(id, 0)» }'), /Write "nvl\(id, 0\)"/);
  check('yaml-syntax', 'steps:\n«\t»A: { type: row_generation }\n', /[Tt]ab/);
  check('too-large', query(`where: ${'('.repeat(100)}«(»`), /100 levels/);
  check('implicit-conversion', query('add: { a: «name» + 1 }'), /cast/);
  check(
    'loses-digits',
    flow(
      'Q: { type: query, from: People, select: { rate: rate / 3 } }\nT: { type: target, from: «Q», table: DWH.people }',
    ),
    /rate/,
  );
  check('null-comparison', query('where: name = «null»'), /is null/);
  check('no-condition', query('join: [{ inner: «People», as: Boss }]'), /cross/);
  check('unordered', query('limit: «3»'), /order/);
  check('untranslated', 'steps:\n  «Java»: { type: untranslated, reason: Write it. }', /Write it/);
  check('file-name', '«»steps: {}\n', /\.yaml/, 'Flow.dataflow.yml');
  check('bad-value', 'version: «2»\n', /Update Rowline/, 'rowline.yaml');
  job('unknown-object', 'steps: [{ run: «Nedy» }]', /'Needy'/);
  check('lost-quotes', query("add: { day: «'2024-01-31'» }"), /"'2024-01-31'"/);
  check('lost-quotes', query("add: { zip: «'007'» }"), /"'007'"/);
  check('syntax', query('select:\n  n: count(distinct «id»)'), /count_distinct/);
  check(
    'unused-configuration',
    'type: duckdb\npath: a\nconfigurations: { «prd»: { path: b } }',
    /'prd'/,
    'DWH.datastore.yaml',
  );
  check('conflicting-keys', flow('T: { type: target, from: People, file: a.parquet, format: «Csv» }'), /type: parquet/);
  check(
    'unknown-column',
    flow('R: { type: row_generation }\nT: { type: target, from: «R», table: DWH.main.people, mode: recreate }'),
    /DI_ROW_ID/,
  );
  job('yaml-quoting', 'steps:\n  - script: >\n      print(1); «# first\n      print(2);»\n', /after `\|`/);
  job('yaml-syntax', '«description:\u00a0a\nsteps»: []\n', /no-break space/);
  job('yaml-syntax', '«description:a\nsteps»: []\n', /blank after the colon/);
  job('arguments', 'steps: [{ run: «Needy» }]', /\$p_Day/);
  job(
    'unknown-variable',
    'variables: { $g_Count: int }\nsteps:\n  - script: |\n      # Note\n      «$g_Cuont» = 1;\n',
    /\$g_Count/,
  );

  job('misplaced', 'steps: [{ script: «return 1;» }]', /Only a function/);
  check('misplaced', query('join: [{ inner: People, as: B, on: B.id = «sleep»(1) }]'), /query before/);
  check(
    'row-leak',
    flow('«C»: { type: case, from: People, cases: { A: id > 1 } }\nT: { type: target, from: C.A, file: a.csv }'),
    /C.otherwise/,
  );
  check('row-by-row', query(`add:\n  n: «sql»('DWH', 'select 1')`), /variable/);
  check(
    'ignored-operations',
    flow(
      'M: { type: map_operation, from: People, map: { normal: update } }\nT: { type: target, from: «M», table: DWH.people, mode: replace }',
    ),
    /map them to normal/,
  );
  const numbering = '{ type: key_generation, from: People, table: DWH.people, column: id }';
  check('shared-keys', flow(`A: ${numbering}\n«B»: ${numbering}`), /Merge the rows/);
  const next = "key_generation(DWH.people, 'id')";
  check('shared-keys', query(`select:\n  a: ${next}\n  b: «${next}»`), /elsewhere too/);
  check(
    'ignored-operations',
    flow(
      'M: { type: map_operation, from: People, map: { normal: delete } }\nQ: { type: query, from: People, join: [{ cross: «M» }] }',
    ),
    /count as rows that exist/,
  );
  const history = (compared: string, keys: string) =>
    flow(`Q: { type: query, from: People, select: [id, name, rate] }
C: { type: table_comparison, from: Q, table: DWH.versions, keys: id, compare: [${compared}] }
H: { type: history_preserving, from: C, valid_from: since, valid_to: until, ${keys} }`);
  check('gaps-in-history', history('name', '«compare»: [rate]'), /does not compare 'rate'/);
  check('gaps-in-history', history('name, rate', '«close»: day_before'), /24 hours/);

  const load = (keys: string) => `${query(keys)}  T: { type: target, from: «Q», table: DWH.strict }`;
  check('may-not-fit', load('select: { code: name }'), /varchar\(4\).*up to 9 characters/);
  check('may-be-null', load('select: { since: born }'), /'since' is required/);
  check(
    'unused-step',
    flow('«Q»: { type: query, from: People }\nT: { type: target, from: People, file: a.csv }'),
    /Nothing reads Q/,
  );
  job('unused-variable', 'variables: { «$g_Id»: int }\nsteps: []', /Nothing uses \$g_Id/);
  check(
    'hard-coded-host',
    'version: 1\nsmtp: { host: «mail.example», from: a }',
    /configuration|parameter/,
    'rowline.yaml',
  );
  check('naming', flow('«T»: { type: target, from: People, file: a.csv }'), /Tgt_/, undefined, {
    'rowline.yaml': 'version: 1\nstandards: { steps: { target: Tgt_* } }',
  });
  check('absolute-path', flow('T: { type: target, from: People, file: «/data/a.csv» }'), /parameter/);
  check(
    'literal-password',
    'version: 1\nsmtp: { host: localhost, from: a, password: «hunter2» }',
    /^(?!.*hunter2).*env: NAME/,
    'rowline.yaml',
  );
  check(
    'ignores-case',
    flow(
      'Codes: { type: source, table: DWH.codes }\nQ: { type: query, from: People, join: [{ inner: Codes, on: «code = name» }] }',
    ),
    /takes 'a' and 'A' in code for the same/,
  );
  check('duplicate-name', query('rename: { «id»: name }'), /'id' twice/);
  check('duplicate-name', query('rename: { a: name, b: «name» }'), /renamed twice/);
  check(
    'duplicate-name',
    'columns: { a: int, «b»: { type: int, header: A } }',
    /would have 'A' twice/,
    'F.format.yaml',
  );

  it('lets a container read the earlier values of its input', () => {
    const text =
      'inputs: { In: { columns: { a: int } } }\nsteps: { Q: { type: query, from: In, add: { b: before_image(a) } } }';
    assert.deepEqual(new Project(Object.entries({ ...AROUND, 'C.container.yaml': text })).diagnostics(), []);
  });

  it('is tested for every code', () => assert.deepEqual([...covered].sort(), Object.keys(DIAGNOSTICS).sort()));

  it('wants a global in every job that runs the dataflow', () => {
    const project = new Project(
      Object.entries({
        ...AROUND,
        'Flow.dataflow.yaml': query('where: id = $g_Id'),
        'A.job.yaml': 'variables: { $g_Id: int }\nsteps: [{ run: Flow }]',
      }),
    );
    assert.deepEqual(project.diagnostics(), []);
    project.sources.set('B.job.yaml', 'steps: [{ run: Flow }]');
    assert.match(
      project
        .diagnostics()
        .map(({ message }) => message)
        .join(),
      /\$g_Id.*\bB\b|\bB\b.*\$g_Id/,
    );
  });

  it('checks the most steps in any order, and finds a cycle of all of them', () => {
    const chain = (last: string) =>
      Array.from(
        { length: 999 },
        (_, at) => `  S${at}: { type: query, from: ${at < 998 ? `S${at + 1}` : last}, where: id > 0 }\n`,
      ).join('');
    const codes = (last: string) =>
      new Project(Object.entries({ ...AROUND, 'Flow.dataflow.yaml': flow(chain(last).replaceAll(/^ +/gm, '')) }))
        .diagnostics()
        .map(({ code }) => code);
    assert.deepEqual([codes('People'), codes('S0')], [[], ['cycle']]);
  });

  it('refuses an alias that multiplies itself', () => {
    const levels = Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`);
    const project = new Project(Object.entries({ ...BASE_FILES, 'Job.job.yaml': `a0: &a0 x\n${levels.join('\n')}` }));
    assert.deepEqual(
      project.diagnostics().map(({ code }) => code),
      ['too-large'],
    );
  });

  it('copes with half-written files, and after any edits says what a fresh start says', () => {
    const folder = join(ROOT, 'examples', 'shop');
    const original = projectFiles(folder).map((file): [string, string] => [
      file,
      readFileSync(join(folder, file), 'utf8'),
    ]);
    const edit = fc.tuple(
      fc.constantFrom(...original),
      fc.nat(900),
      fc.nat(12),
      fc.constantFrom(...'{}[]:,"\'#-&*|\n\t x$.', '', undefined),
    );
    const agrees = fc.property(fc.array(edit, { minLength: 1, maxLength: 4 }), (edits) => {
      const texts = new Map(original);
      const project = new Project(texts);
      for (const [[file, text], place, cut, typed] of edits) {
        project.diagnostics();
        const at = place % text.length;
        if (typed === undefined) texts.delete(file);
        else texts.set(file, text.slice(0, at) + typed + (cut === 12 ? '' : text.slice(at + cut)));
        project.sources.set(file, texts.get(file));
      }
      const found = project.diagnostics();
      assert.deepEqual(found, new Project(texts).diagnostics());
      for (const { file, span } of found)
        assert.ok(span.start <= span.end && span.end <= (texts.get(file)?.length ?? 0));
    });
    fc.assert(agrees, { numRuns: 300 });
  });
});

describe('what people try first', () => {
  check('bad-value', flow('Keep: { type: «SCD», from: People }'), /Did you mean 'history_preserving'\?/);
  check('unknown-key', 'steps: [{ «Dataflow»: Needy, with: { $p_Day: null } }]', /mean 'run'/, 'Job.job.yaml');
  check('bad-value', flow('Both: { type: query, from: «[People, People]» }'), /'join'.*merge/);
  check('unknown-function', query('select: { n: «UpCase»(name) }'), /Did you mean 'upper'/);
  check('unknown-function', query('where: «IsNull»(name)'), /x is null/);
  check('unknown-column', query('where: name = «"Rome"»'), /A text is written 'Rome'/);
  check('syntax', query('where: If «id» = 1 Then 1 Else 0'), /ifthenelse/);
  check('syntax', query('where: name«[»1,2]'), /substr/);
  check('unknown-key', `«schedules»: {}\n${flow('')}`, /Put it in a NAME\.job\.yaml/);
  check('bad-value', 'steps:\n  - «Needy»\n', /as in `run: /, 'Job.job.yaml');

  it('blames a template table on the broken dataflow that makes it', () => {
    const files = {
      'Make.dataflow.yaml': flow('Load: { type: target, from: People, table: DWH.made, mode: recreate'),
      'Read.dataflow.yaml': 'steps: { Made: { type: source, table: DWH.made } }',
    };
    const [{ message }] = new Project(Object.entries({ ...AROUND, ...files })).diagnostics(['Read.dataflow.yaml']);
    assert.match(message, /Make\.dataflow\.yaml, which may make it, has errors/);
  });
});
