import assert from 'node:assert/strict';
import {
  block,
  columnsOf,
  design,
  FILE,
  fileAt,
  Imported,
  reading,
  TRANSFORMER,
  tree,
  writing,
  type Written,
} from '../../support/dsx';

const ITEM = '*id int; name varchar(9)';
const LOCAL = { configuration: 'local' };

function oracle(usage: Record<string, string>, password = '{iisenc}c2VjcmV0'): Written {
  const settings = Object.entries(usage).map(([key, value]) => `<${key}><![CDATA[${value}]]></${key}>`);
  const connection = `<Server>ORCL</Server><Username>dw</Username><Password type='protectedstring'>${password}</Password>`;
  return {
    StageType: 'OracleConnectorPX',
    props: {
      XMLProperties: `<Properties><Connection>${connection}</Connection>\n<Usage>${settings.join('')}</Usage></Properties>`,
    },
  };
}

describe('an imported job', function () {
  this.timeout(90_000);

  it('loads and reads a database through ODBC, and DuckDB in the local configuration', async () => {
    const loading = (name: string, WriteMode: string) =>
      design(name, { In: FILE, Items: oracle({ TableName: 'DW.ITEM', WriteMode }) }, [reading('In', 'Items', ITEM)]);
    const unloading = design(
      'Unload',
      {
        Items: oracle({ GenerateSQL: '0', SelectStatement: 'select id, name from DW.ITEM where id > #Least#' }),
        Out: FILE,
      },
      [writing('Items', 'Out', ITEM)],
      {
        Parameters: [{ Name: 'Least', ParamType: '2', Default: '0', Prompt: 'Above' }],
      },
    );
    const project = new Imported([
      loading('Upsert', '3'),
      loading('Update', '1'),
      loading('New', '9'),
      loading('Delete', '2'),
      unloading,
    ]);
    for (const [job, rows] of Object.entries({
      Upsert: '1,a\n2,b\n3,c',
      Update: '2,B',
      New: '3,x\n4,d',
      Delete: '1,a',
    }))
      await project.write({ 'data/In.csv': rows }).tried(job);
    await project.tried('Unload');
    assert.deepEqual(project.lines('Out').sort(), ['2,B', '3,c', '4,d']);
    await project.tried('Unload', ['Least', '3']);
    assert.deepEqual(project.lines('Out'), ['4,d']);
    assert.match(
      project.read('datastores/ORCL_dw.datastore.yaml'),
      /type: odbc\nconnection: DSN=ORCL\nuser: dw\npassword:\s+env: ORCL_DW_PASSWORD/,
    );
  });

  it('keeps the history of a slowly changing dimension', async () => {
    const purposes = Object.fromEntries(
      Object.entries({ sk: '1', id: '2', name: '3', town: '4', now: '5' }).map(([name, SCDPurpose]) => [
        name,
        { SCDPurpose, Expire: '"N"' },
      ]),
    );
    const dimension =
      'sk int; id int = in.id; name varchar(9) = in.name; town varchar(9) = in.town; now varchar(1) = "Y"';
    const table = oracle({ TableName: 'DIM', WriteMode: '3' });
    const job = design('Job', { In: FILE, Stored: table, S: { StageType: 'PxSCD' }, Dim: table, Out: FILE }, [
      reading('In', 'S', 'id int; name varchar(9); town varchar(9)'),
      {
        path: 'Stored > stored > S',
        columns: dimension,
        more: { id: { KeyExpression: 'in.id' } },
        in: { LinkType: '2' },
      },
      { path: 'S > changes > Dim', columns: dimension, more: purposes },
      writing('S', 'Out', 'id int = in.id; sk int = stored.sk'),
    ]);
    const project = new Imported([job], { In: ['1,Ann,Ulm', '2,Bo,Hof'] });
    await project.tried();
    await project.write({ 'data/In.csv': '1,Anne,Ulm\n2,Bo,Aue' }).tried();
    assert.deepEqual(
      (await project.query('select sk, id, name, town, now from DIM order by sk', LOCAL, 'ORCL_dw')).map(String),
      ['1,1,Anne,Ulm,Y', '2,2,Bo,Hof,N', '3,2,Bo,Aue,Y'],
    );
    assert.deepEqual(project.lines('Out').sort(), ['1,1', '2,3']);
  });

  it('uses a shared container, a parameter set and a data set, and keeps its notes', async () => {
    const Parameters = [{ Name: 'Mark', ParamType: '0', Default: '?' }];
    const inner = design(
      'Marked',
      { T: TRANSFORMER },
      [
        { path: ' > given > T', columns: ITEM },
        { path: 'T > done > ', columns: 'id int = given.id; name varchar(20) = given.name : Mark' },
      ],
      { Parameters, ContainerType: '3' },
      'DSSHAREDCONTAINER',
    );
    const set = block('DSPARAMETERSETS', {}, [
      block('DSRECORD', { Identifier: 'Common', Parameters: [{ Name: 'Sign', ParamType: '0', Default: '!' }] }),
    ]);
    const [dataSet, pin, columns] = [
      { StageType: 'PxDataSet' },
      { props: { dataset: '/etl/items.ds' } },
      'id int; name varchar(20)',
    ];
    const using = {
      OLEType: 'CContainerStage',
      ContainerName: 'Marked',
      Description: 'Marks names.',
      props: { Mark: '#Common.Sign#' },
    };
    const first = design(
      'Job',
      { In: FILE, C: using, Kept: dataSet },
      [reading('In', 'C', ITEM), { path: 'C > marked > Kept', columns, in: pin }],
      {
        Parameters: [{ Name: 'Common', ParamType: '13' }],
        FullDescription: 'Line one\nLine "two"',
      },
    );
    const second = design('Next', { Kept: dataSet, Out: FILE }, [writing('Kept', 'Out', columns, { out: pin })]);
    const project = new Imported([first, second, inner, set], { In: ['1,a'] });
    await project.tried();
    await project.tried('Next');
    assert.deepEqual(project.lines('Out'), ['1,a!']);
    assert.match(
      project.read('jobs/Job.dataflow.yaml'),
      /description: \|-\n {2}Line one\n {2}Line "two"[^]*Marks names\./,
    );
  });

  it('of the server kind fills a hashed file before it looks up in it', async () => {
    const [file, pin] = [
      { OLEType: 'CSeqFileStage' },
      (name: string) => ({ FileName: `/etl/${name}.csv`, ColDelim: ',', QuoteChar: '"' }),
    ];
    const job = design(
      'Job',
      { Names: file, Hash: { OLEType: 'CHashedFileStage' }, In: file, T: TRANSFORMER, Out: file },
      [
        reading('Names', 'Hash', ITEM, { out: pin('Names'), in: { FileName: 'names' } }),
        reading('In', 'T', 'id int', { out: pin('In') }),
        {
          path: 'Hash > known > T',
          columns: ITEM,
          more: { id: { KeyExpression: 'in.id' } },
          out: { FileName: 'names' },
          in: { LinkType: '2' },
        },
        writing('T', 'Out', 'id int = in.id; name varchar(9)? = If known.NOTFOUND Then "?" Else known.name', {
          in: pin('Out'),
        }),
      ],
      { JobType: '0' },
    );
    const project = new Imported([job], { Names: ['1,old', '1,new'], In: ['1', '2'] });
    await project.tried();
    assert.deepEqual(project.lines('Out'), ['1,new', '2,?']);
  });

  it('of the server kind takes texts for numbers, and appends', async () => {
    const written = [
      'in.a > in.b',
      'in.c = 7',
      'in.a + in.b',
      'in.a / 4',
      'in.a + in.none',
      'If in.zero Then "y" Else "n"',
      'in.a > "x"',
    ];
    const [file, pin] = [
      { OLEType: 'CSeqFileStage' },
      (name: string) => ({ FileName: `/etl/${name}.csv`, Append: '1' }),
    ];
    const wires = [
      reading('In', 'T', 'a varchar; b varchar; c varchar; none varchar; zero varchar', { out: pin('In') }),
      writing('T', 'Out', written.map((each, at) => `c${at} varchar = ${each}`).join('; '), { in: pin('Out') }),
    ];
    const project = new Imported([design('Job', { In: file, T: TRANSFORMER, Out: file }, wires, { JobType: '0' })], {
      In: ['10,9,007,,0.0'],
      Out: ['old'],
    });
    await project.tried();
    assert.deepEqual(project.lines('Out'), ['old', '1,1,19,2.5,10,n,0']);
  });

  it("rounds to no other job's column, and keeps the last row of a key in a table that it empties", async () => {
    const loading = (name: string, type: string) =>
      design(name, { In: FILE, T: oracle({ TableName: 'T', WriteMode: '4', TableAction: '3' }) }, [
        reading('In', 'T', `*id int; amount ${type}`),
      ]);
    const project = new Imported([loading('First', 'decimal(10,0)'), loading('Job', 'decimal(5,2)')], {
      In: ['1,1.00', '1,7.49'],
    });
    await project.tried();
    assert.deepEqual(await project.query('from T', LOCAL, 'ORCL_dw'), [['1', '7.49']]);
  });

  it('has the stages of a local container as its own', async () => {
    const stages = { In: FILE, Box: { OLEType: 'CContainerStage', IsLocal: '1' }, T: TRANSFORMER, Out: FILE };
    const wires = [
      reading('In', 'Box', 'id int'),
      { path: ' > in > T', columns: 'id int' },
      { path: 'T > out > ', columns: 'twice int = in.id * 2' },
      writing('Box', 'Out', 'twice int'),
    ];
    const project = new Imported([design('Job', stages, wires)], { In: ['21'] });
    await project.tried();
    assert.deepEqual(project.lines('Out'), ['42']);
  });

  it('names a setting that has no effect', () => {
    const out = { props: { file: '/etl/In.csv', missingFile: 'okay' } };
    const { report } = new Imported([design('Job', { In: FILE, Out: FILE }, [writing('In', 'Out', ITEM, { out })])]);
    assert.match(report, /In: These settings have no effect here: missingFile/);
  });

  it('keeps what it cannot translate, with its columns and text, as the only error', () => {
    const java = {
      StageType: 'JavaStagePX',
      props: {
        XMLProperties:
          '<Properties><UserClassName>com.acme.Score</UserClassName><Password>hunter2</Password></Properties>',
      },
    };
    const job = design('Job', { In: FILE, Java: java, T: TRANSFORMER, Out: FILE }, [
      reading('In', 'Java', ITEM),
      { path: 'Java > scored > T', columns: 'score int' },
      writing('T', 'Out', 'twice int = scored.score * 2'),
    ]);
    const batch = design('Batch', {}, [], { JobType: '0', JobControlCode: 'h = DSAttachJob("Job")\nRETURN' });
    const project = new Imported([job, batch]);
    assert.match(
      project.read('jobs/Job.dataflow.yaml'),
      /type: untranslated[^]*score: int[^]*UserClassName: com.acme.Score/,
    );
    assert.match(project.report, /\| Job \| 3 of 4 \| 1 \| 0 \|/);
    assert.match(project.report, /Batch.workflow.yaml:\d+: .*code in BASIC/);
    assert.match(project.read('jobs/Batch.workflow.yaml'), /# h = DSAttachJob/);
  });

  it('has no password, wherever the export had it', () => {
    const Parameters = [
      { Name: 'Key', ParamType: '0', Default: 'hunter1' },
      { Name: 'Hidden', ParamType: '1', Default: '{iisenc}hunter2' },
      { Name: 'DbPwd', ParamType: '0', Default: 'hunter3' },
    ];
    const stages = {
      A: oracle({ TableName: 'T' }, '#Key#'),
      Sql: oracle({
        SelectStatement: "select id from openrowset('x', 'Pwd=hunter8')",
        URL: 'jdbc:oracle:thin:scott/hunter9@db',
      }),
      T: { ...TRANSFORMER, Description: 'sqlplus scott/hunter10@db' },
      B: oracle({ TableName: 'U', WriteMode: '8' }, 'hunter4'),
      Odd: { StageType: 'Other', props: { pwd: 'hunter5', url: 'x;password=hunter6' } },
    };
    const job = design(
      'Job',
      stages,
      [
        { path: 'A > a > T', columns: ITEM },
        { path: 'Sql > s > Odd', columns: 'id int' },
        { path: 'T > b > B', columns: 'x varchar = Key : Hidden : DbPwd; y varchar = "password=hunter11"' },
      ],
      { Parameters, BeforeSubr: 'DSU.ExecSH\\login password=hunter7' },
    );
    assert.deepEqual(
      [...new Imported([job]).texts].filter(([, text]) => /hunter/.test(text)),
      [],
    );
  });

  it('comes with the table definitions', () => {
    const definition = (Identifier: string) => block('DSRECORD', { Identifier, Columns: columnsOf(ITEM) });
    const project = new Imported([
      block('DSTABLEDEFS', {}, [definition('ODBC\\Shop\\dbo.Item'), definition('Sequential\\in\\items.txt')]),
    ]);
    assert.equal(
      project.read('tables/Shop.dbo.Item.table.yaml'),
      'keys: [id]\ncolumns:\n  id: int\n  name: varchar(9)\n',
    );
    assert.match(project.read('formats/items.format.yaml'), /name: varchar\(9\)/);
  });

  it('takes a path from a parameter', async () => {
    const out = { props: { ...(fileAt('').props as object), file: tree('file', '#Folder#\\In.csv') } };
    const job = design('Job', { In: FILE, Out: FILE }, [writing('In', 'Out', ITEM, { out })], {
      Parameters: [{ Name: 'Folder', ParamType: '4', Default: 'C:\\in' }],
    });
    const project = new Imported([job], { In: ['1,a'] });
    await project.tried('Job', ['Folder', 'data']);
    assert.deepEqual(project.lines('Out'), ['1,a']);
  });
});
