import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { failureOf } from '../../../engine/algebra/failure';
import { translateExport } from '../../../engine/tools/datastage';
import { readDsx, said } from '../../../engine/tools/datastage/dsx';
import { rowline } from '../../support/command-line';
import { block, design, exportOf, FILE, reading, TRANSFORMER, tree, writing } from '../../support/dsx';
import { seeded } from '../../support/flows';
import { temporaryFolder } from '../../support/folders';

const jobNamed = (name: string, Category = '\\Jobs\\Daily') =>
  design(
    name,
    {
      In: FILE,
      Kinds: FILE,
      L: { StageType: 'PxLookup' },
      T: { ...TRANSFORMER, StageVars: [{ Name: 'sum', SqlType: '4', Expression: 'sum + found.id' }] },
      G: { StageType: 'PxAggregator', props: { key: tree('key', 'name') } },
      Out: FILE,
    },
    [
      reading('In', 'L', 'id int; price decimal(7,2)'),
      reading('Kinds', 'L', '*id int; name varchar(9)', {
        more: { id: { KeyExpression: 'in.id' } },
        in: { LinkType: '2' },
      }),
      { path: 'L > found > T', columns: 'id int = in.id; name varchar(9) = kinds.name' },
      {
        path: 'T > kept > G',
        columns: 'n int = sum; name varchar(9) = If found.id > 1 Then Trim(found.name)[1, 3] Else Mark',
        out: { Constraint: 'found.id > 0' },
      },
      writing('G', 'Out', 'name varchar(9) = kept.name; n int = Sum(kept.n)'),
    ],
    { Category, FullDescription: 'One\nTwo', Parameters: [{ Name: 'Mark', Default: 'x' }] },
  );
const SAMPLE = exportOf(jobNamed('Job'));

const MORE = [
  design(
    'Part',
    { T: TRANSFORMER },
    [
      { path: ' > a > T', columns: 'id int' },
      { path: 'T > b > ', columns: 'id int = a.id' },
    ],
    {},
    'DSSHAREDCONTAINER',
  ),
  design('User', { In: FILE, C: { OLEType: 'CContainerStage', ContainerName: 'Part' }, Out: FILE }, [
    reading('In', 'C', 'id int'),
    writing('C', 'Out', 'id int'),
  ]),
  design(
    'All',
    {
      Start: { OLEType: 'CJSStartLoopActivity', From: '1', To: '2' },
      Run: { OLEType: 'CJSJobActivity', Jobname: 'Job' },
      End: { OLEType: 'CJSEndLoopActivity' },
    },
    ['Start > a > Run', 'Run > b > End', 'End > c > Start'].map((path) => ({ path, out: { ConditionType: '2' } })),
    { JobType: '2' },
  ),
];

function refusalOf(bytes: Buffer | string) {
  try {
    translateExport(readDsx(Buffer.from(bytes), 'a.dsx'));
    return undefined;
  } catch (error) {
    return failureOf(error)?.message ?? assert.fail(error as Error);
  }
}

describe('a DSX export', function () {
  this.timeout(120_000);

  it('has escapes, values of several lines, and binaries that are skipped', () => {
    const text =
      'BEGIN DSEXECJOB\nBEGIN DSBPBINARY\n000A 00FF\nEND DSBPBINARY\nEND DSEXECJOB\n' +
      'BEGIN DSJOB\n  A "x\\(9)\\"\\\\"\n  B =+=+=+=\n one\nEND DSJOB\n=+=+=+=\nEND DSJOB';
    const blocks = readDsx(Buffer.from(exportOf(text)), 'a.dsx');
    assert.deepEqual(
      blocks.map(({ values }) => [...values.values()]),
      [['x\t"\\', ' one\nEND DSJOB']],
    );
  });

  it('is read in its character set', () => {
    const written = (CharacterSet: string, name: string) =>
      `${block('HEADER', { CharacterSet })}\n${block('DSJOB', { Identifier: name })}`;
    for (const bytes of [
      Buffer.from(written('CP1252', '\xe9?').replace('?', '\x80'), 'latin1'),
      Buffer.from(written('UTF8', 'é€')),
      Buffer.from(`\uFEFF${written('CP1252', 'é€')}`, 'utf16le'),
    ])
      assert.equal(said(readDsx(bytes, 'a.dsx')[0], 'Identifier'), 'é€');
  });

  it('that is cut off, or is none, is refused with a line', () => {
    assert.match(
      refusalOf(SAMPLE.slice(0, SAMPLE.indexOf('Two'))) ?? '',
      /^a.dsx:\d+: The export ends inside the value that starts on line 12/,
    );
    assert.match(refusalOf(SAMPLE.replace('END DSJOB', '')) ?? '', /ends inside the DSJOB that starts on line 4/);
    assert.match(refusalOf(SAMPLE.replace('END DSRECORD', 'END DSJOB')) ?? '', /Expected END DSRECORD/);
    assert.match(refusalOf('<?xml version="1.0"?><DSExport>') ?? '', /^a.dsx:1: This is an export in XML/);
    assert.match(refusalOf('id,name') ?? '', /^a.dsx:1: This is no DSX export/);
    for (let end = SAMPLE.indexOf('BEGIN DSJOB') + 1; end < SAMPLE.length - 2; end += 7)
      assert.ok(refusalOf(SAMPLE.slice(0, end)), `at ${end}`);
  });

  it('that is damaged at random is refused or translated into sound YAML, and never a crash', () => {
    const next = seeded(12);
    const odd = [
      '',
      '0',
      '1',
      '2',
      '-1',
      '1e99',
      '../..',
      'constructor',
      '__proto__',
      'P0_0',
      'SL|P1_2',
      'PxJoin',
      'CJSStartLoopActivity',
      'CContainerStage',
      '#x#',
      '[$x]',
      "'",
      '\\(0)',
      'a: b',
      'in.id',
      '(',
    ];
    for (let round = 0; round < 400; round++) {
      const lines = exportOf(jobNamed('Job'), ...MORE).split('\r\n');
      for (let left = 1 + next(20); left > 0; left--) {
        const at = next(lines.length);
        lines[at] =
          next(40) === 0 ? lines[next(lines.length)] : lines[at].replace(/".*"/, () => `"${odd[next(odd.length)]}"`);
      }
      const bytes = Buffer.from(lines.join('\n'));
      if (refusalOf(bytes)) continue;
      const { jobs } = translateExport(readDsx(bytes, 'a.dsx'));
      assert.deepEqual(
        jobs.flatMap(({ problems }) => problems.filter(({ code }) => code.startsWith('yaml'))),
        [],
      );
    }
  });

  it('writes only into its folder, and replaces nothing without --force', async () => {
    const folder = temporaryFolder();
    writeFileSync(
      join(folder, 'a.dsx'),
      exportOf(jobNamed('../../Up', '\\..\\..\\C:\\nul'), jobNamed('Job'), jobNamed('JOB')),
    );
    const importing = (...more: string[]) => rowline(folder, 'import', 'dsx', 'a.dsx', '--out', 'out', ...more);
    assert.match((await importing()).stderr, /Imported 3 jobs. Ready to try: 3/);
    assert.deepEqual(readdirSync(folder).sort(), ['a.dsx', 'out']);
    assert.deepEqual(readdirSync(join(folder, 'out', 'jobs', 'Daily')).sort(), [
      'JOB_2.dataflow.yaml',
      'Job.dataflow.yaml',
    ]);
    assert.equal((await rowline(join(folder, 'out'), 'validate')).status, 0);

    const file = join(folder, 'out', 'jobs', 'Daily', 'Job.dataflow.yaml');
    writeFileSync(file, 'mine');
    assert.match((await importing()).stderr, /has 1 file that this would replace/);
    assert.equal(readFileSync(file, 'utf8'), 'mine');
    assert.equal((await importing('--force')).status, 0);
    assert.match(readFileSync(file, 'utf8'), /steps:/);
  });
});
