import assert from 'node:assert/strict';
import { propose } from '../../../engine/tools/import-file';
import { previewOf } from '../../../engine/tools/import-file/preview';
import type { Answers } from '../../../engine/tools/import-file/types';
import { loadProject } from '../../../engine/workspace/project-folder';
import { rowline } from '../../support/command-line';
import { refused, Sandbox, table } from '../../support/sandbox';

/** The proposal, and the rows that a source then reads. */
async function imported(content: string | Buffer, answers: Answers = {}) {
  const { folder } = new Sandbox({ 'in.csv': content });
  const proposal = await propose('in.csv', folder, answers);
  const warnings: string[] = [];
  const launch = { project: loadProject(folder), folder };
  const page =
    proposal.columns.length > 0
      ? await previewOf(launch, 'in.csv', proposal, (message) => warnings.push(message))
      : undefined;
  return {
    columns: proposal.columns.map(({ name, type }) => `${name} ${type}`).join(', '),
    questions: proposal.questions.map(
      ({ text, choices }) => `${text} ${choices.map(({ label }) => label).join(' or ')}`,
    ),
    rows: page?.rows,
    warnings,
    proposal,
  };
}

const column = (...values: string[]) => `id|v\n${values.map((value, at) => `${at}|${value}\n`).join('')}`;

describe('Import File', () => {
  for (const [values, type, read = values] of [
    [['007', '12'], 'varchar'],
    [['+4912', '+4413'], 'varchar'],
    [['1E5', '1.23457E+11'], 'varchar'],
    [['1234567890123456789', '1'], 'varchar'],
    [['1', 'NA'], 'varchar'],
    [['NULL', 'Ann'], 'varchar'],
    [['1.2.30', '1.33.45'], 'varchar'],
    [['1.1', '1.10'], 'varchar'],
    [['2023-02-29'], 'varchar'],
    [['-1', '0', ''], 'int', ['-1', '0', null]],
    [['1', 'NULL'], 'int', ['1', null]],
    [['3000000000'], 'bigint'],
    [['1.5', '0.125'], 'decimal(18,3)', ['1.500', '0.125']],
    [['12345678901234567.89'], 'decimal(38,2)'],
    [['1.234,5', '7'], 'decimal(18,1)', ['1234.5', '7.0']],
    [['1,234', '1,234,567'], 'int', ['1234', '1234567']],
    [['TRUE', 'false'], 'boolean', ['true', 'false']],
    [['2024-02-29', '2024/3/1'], 'date', ['2024-02-29', '2024-03-01']],
    [['01.02.2024', '13.02.2024'], 'date', ['2024-02-01', '2024-02-13']],
    [['01/02/2024', '02/13/2024'], 'date', ['2024-01-02', '2024-02-13']],
    [['5-Jan-2024'], 'date', ['2024-01-05']],
    [['Jan 5, 2024'], 'date', ['2024-01-05']],
    [['2024-01-05T10:00:00.5', '2024-01-06'], 'datetime', ['2024-01-05 10:00:00.5', '2024-01-06 00:00:00']],
    [['1/13/2024 1:05 PM'], 'datetime', ['2024-01-13 13:05:00']],
    [['23:59:01'], 'time'],
  ] as [string[], string, (string | null)[]?][]) {
    it(`takes ${values.join(' and ')} for ${type}`, async () => {
      const { columns, questions, rows, warnings } = await imported(column(...values));
      assert.deepEqual([columns, questions, warnings], [`id int, v ${type}`, [], []]);
      assert.deepEqual(
        rows?.map(([, value]) => value),
        read,
      );
    });
  }

  for (const [value, asked, answer] of [
    ['01/02/2024', '2024-02-01 or 2024-01-02', '2024-01-02'],
    ['13.02.45', '2045-02-13 or text', '13.02.45'],
    ['1,234', '1.234 or 1234', '1234'],
    ['1.234', '1.234 or 1234', '1234'],
  ]) {
    it(`asks about ${value}, and keeps it as text until then`, async () => {
      const { columns, questions, proposal } = await imported(column(value));
      assert.deepEqual([columns, questions], ['id int, v varchar', [`What is '${value}' in the column v? ${asked}`]]);
      const answered = await imported(column(value), proposal.questions[0].choices[1].answers);
      assert.deepEqual([answered.questions, answered.rows], [[], [['0', answer]]]);
    });
  }

  it('lets one column settle what another leaves open', async () => {
    const { questions, rows } = await imported('a;b;c;d\n1,234;0,5;01.02.2024;30.01.2024\n');
    assert.deepEqual([questions, rows], [[], table('1.234,0.5,2024-02-01,2024-01-30')]);
  });

  it('reads a file as people save it', async () => {
    for (const content of [
      'id,name\n1,Ann\n2,Bo\n',
      '\uFEFFid;name\r\n\r\n1;Ann\r\n;\r\n2;Bo',
      'The "list\n\nid\tname\n1\tAnn\n2\tBo\n',
      'id, name\n1, Ann\n2, Bo\n',
      'id;name;\n1;Ann;\n2;Bo;\n',
      'The list,\n,\n id , name \n"1","Ann"\n2,Bo\n',
    ]) {
      const { columns, rows } = await imported(content);
      assert.deepEqual([columns, rows], ['id int, name varchar', table('1,Ann', '2,Bo')], content);
    }
  });

  it('loses no row and no column to a missing or odd header', async () => {
    for (const [content, names] of [
      ['1,Ann,x\n2,Bo,y\n', 'column_1 column_2 column_3'],
      ['id,,ID\n1,Ann,x\n2,Bo,y\n', 'id column_2 ID_2'],
    ]) {
      const { proposal, rows } = await imported(content);
      assert.deepEqual([proposal.columns.map(({ name }) => name).join(' '), rows], [names, table('1,Ann,x', '2,Bo,y')]);
    }
    assert.deepEqual((await imported(',price\n0,1.5\n1,2.5\n')).rows, table('0,1.5', '1,2.5'));
    assert.deepEqual((await imported('1,,\n2,Bo,y\n3,Cy,z\n')).rows, table('1,,', '2,Bo,y', '3,Cy,z'));
    await refused(imported('a,b,c\n1,2\n3,4\n'), /in.csv:1: This line has 3 fields, but most lines have 2/);
    await refused(imported(''), /has no rows/);
  });

  for (const [content, question, choice, rows] of [
    ['amount\n1,5\n2,25\n', /What is 'amount' on line 1/, 1, [['1.50'], ['2.25']]],
    ['name\nSmith, Ann\nJones, Bob\n', /What is 'name' on line 1/, 1, [['Smith, Ann'], ['Jones, Bob']]],
    [
      'name,city,,\nAnn,Rome,,\nCy,Bern,moved,\n',
      /Where does the table start/,
      0,
      table('Ann,Rome,,', 'Cy,Bern,moved,'),
    ],
    ['Sales,May,,\nid,a,b,c\n1,x,y,z\n', /Where does the table start/, 1, table('1,x,y,z')],
    ['country,2022,2023\nDE,1,2\n', /What is 'country, 2022, 2023'/, 0, table('DE,1,2')],
    ['a,b\n01/13/2024,01.02.2024\n', /What is '01\/13\/2024'/, 0, table('2024-01-13,01.02.2024')],
  ] as const) {
    it(`asks about ${JSON.stringify(content)}`, async () => {
      const { questions, proposal } = await imported(content);
      assert.match(questions[0], question);
      const answered = await imported(content, proposal.questions[0].choices[choice].answers);
      assert.deepEqual([answered.questions, answered.rows], [[], rows]);
    });
  }

  it('asks for the encoding of what is not UTF-8', async () => {
    const content = Buffer.from('name,n\nMüller,1\n', 'latin1');
    assert.match((await imported(content)).questions[0], /not utf-8 text. Which encoding/);
    assert.deepEqual((await imported(content, { encoding: 'windows-1252' })).rows, table('Müller,1'));
  });

  it('names the value that makes text of a column of numbers', async () => {
    const { proposal } = await imported('id,n\n1,2\n3,4\nTotal,6\n');
    assert.equal(proposal.notes.at(-1)?.text, "id is text because of 'Total' on line 4.");
  });

  it('warns of a row that the format would not read', async () => {
    const { warnings } = await imported('a,b\n1,2\n3,4\nTotal\n');
    assert.match(warnings[0], /in.csv:4: the row has 1 field/);
  });

  it('takes the types of a Parquet file', async () => {
    const sandbox = new Sandbox();
    await sandbox.query(`copy (select 1.50 as price, date '2024-01-01' as day) to ${sandbox.sqlPath('in.parquet')}`);
    const { stdout } = await rowline(sandbox.folder, 'import', 'file', 'in.parquet', '--name', 'In');
    assert.equal(sandbox.read('In.format.yaml'), 'type: parquet\ncolumns:\n  price: decimal(3,2)\n  day: date\n');
    assert.equal(stdout, 'price,day\n1.50,2024-01-01\n');
  });

  it('is a command that stops at a question, and replaces no format', async () => {
    const sandbox = new Sandbox({ 'data/in.csv': 'code;day\n007;01/02/2024\n' });
    const run = (...more: string[]) =>
      rowline(`${sandbox.folder}/data`, 'import', 'file', 'in.csv', '--name', 'In', ...more);
    const asking = await run();
    assert.deepEqual([asking.status, asking.stdout, sandbox.has('In.format.yaml')], [1, '', false]);
    assert.match(asking.stderr, /For 2024-02-01, add --date "dd\/mm\/yyyy"/);
    assert.equal((await run('--date', 'dd/mm/yyyy')).stdout, 'code,day\n007,2024-02-01\n');
    assert.equal(
      sandbox.read('In.format.yaml'),
      'delimiter: ;\ndate: dd/mm/yyyy\ncolumns:\n  code: varchar\n  day: date\n',
    );
    assert.match((await run('--date', 'text')).stderr, /In.format.yaml is already there/);
  });
});
