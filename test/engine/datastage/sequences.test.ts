import assert from 'node:assert/strict';
import { design, FILE, Imported, TRANSFORMER, writing, type Written } from '../../support/dsx';

/** It adds its parameter to the file Log, and fails for `bad`. */
const NOTE = design(
  'Note',
  { One: { StageType: 'PxRowGenerator' }, T: TRANSFORMER, Log: FILE },
  [
    { path: 'One > one > T', columns: 'n int', out: { props: { records: '1' } } },
    writing('T', 'Log', 'word varchar = Word[1, 20 / (If Word = "bad" Then one.n Else 1)]', {
      in: { props: { file: '/etl/Log.csv', 'append\\overwrite': 'append' } },
    }),
  ],
  { Parameters: [{ Name: 'Word', ParamType: '0', Default: 'usual' }] },
);
const noting = (DisplayValue: string): Written => ({
  OLEType: 'CJSJobActivity',
  Jobname: 'Note',
  ParameterValues: [{ Name: 'Word', DisplayValue }],
});
const TRIGGERS: Record<string, string> = { always: '0', otherwise: '1', ok: '2', failed: '3' };

/** Each trigger is `From > To`, perhaps with a condition after a colon. */
function sequence(activities: Record<string, Written>, ...triggers: string[]) {
  const wires = triggers.map((trigger, at) => {
    const [, from, to, condition = 'ok'] = /^(\w+) > (\w+)(?:: (.*))?$/.exec(trigger)!;
    return {
      path: `${from} > Link${at} > ${to}`,
      out: { OLEType: 'CJSActivityOutput', ConditionType: TRIGGERS[condition] ?? '6', TriggerExpression: condition },
      in: { OLEType: 'CJSActivityInput' },
    };
  });
  return new Imported(
    [
      design('Job', activities, wires, {
        JobType: '2',
        Parameters: [{ Name: 'Given', ParamType: '0', Default: 'good' }],
      }),
      NOTE,
    ],
    { Log: [] },
  );
}

async function logOf(project: Imported, given = 'good') {
  const { status } = await project
    .write({ 'data/Log.csv': Buffer.from('') })
    .attempt('Job', { configuration: 'local', set: [['Given', given]] });
  return [status, ...project.lines('Log')].join(' ');
}

describe('an imported sequence', function () {
  this.timeout(120_000);

  it('follows its triggers, and joins them in a sequencer', async () => {
    const activities = {
      First: noting('Given'),
      Fine: noting('"fine"'),
      Mend: noting('"mend"'),
      Last: noting('UpCase("last")'),
    };
    const triggers = ['First > Fine', 'First > Mend: failed', 'Fine > Join', 'Mend > Join', 'Join > Last: always'];
    const joinedBy = (SequencerType: string) =>
      sequence({ ...activities, Join: { OLEType: 'CJSSequencer', SequencerType } }, ...triggers);
    assert.equal(await logOf(joinedBy('1')), 'succeeded good fine LAST');
    assert.equal(await logOf(joinedBy('1'), 'bad'), 'succeeded mend LAST');
    assert.equal(await logOf(joinedBy('0')), 'succeeded good fine');
  });

  it('has conditions, user variables, a terminator and an exception handler', async () => {
    const project = sequence(
      {
        Own: { OLEType: 'CJSUserVarsActivity', Variables: [{ Name: 'Size', DisplayValue: 'Len(Given)' }] },
        Which: { OLEType: 'CJSCondition' },
        Short: noting('Given : Own.Size[2, 1]'),
        Stop: { OLEType: 'CJSTerminatorActivity' },
        Handler: { OLEType: 'CJSExceptionHandler' },
        Tell: noting('"told"'),
      },
      ...['Own > Which: always', 'Which > Short: Own.Size < 5', 'Which > Stop: otherwise', 'Handler > Tell: always'],
    );
    assert.equal(await logOf(project), 'succeeded good');
    assert.equal(await logOf(project, 'bad'), 'failed told');
    assert.equal(await logOf(project, 'too long'), 'failed told');
  });

  it('takes a trigger that asks for a failure before the exception handler', async () => {
    const activities = { First: noting('Given'), Mend: noting('"mend"'), Handler: { OLEType: 'CJSExceptionHandler' } };
    assert.equal(
      await logOf(sequence(activities, 'First > Mend: First.$JobStatus = DSJS.RUNFAILED'), 'bad'),
      'succeeded mend',
    );
  });

  it('loops over a list and over numbers, one in the other', async () => {
    const [start, end] = [{ OLEType: 'CJSStartLoopActivity' }, { OLEType: 'CJSEndLoopActivity' }];
    const project = sequence(
      {
        Words: { ...start, Values: 'a,#Given#' },
        Numbers: { ...start, From: '1', Step: '2', To: '4' },
        Each: noting('Words.$Counter : Numbers.$Counter'),
        Inner: end,
        Outer: end,
        Last: noting('"end"'),
      },
      ...[
        'Words > Numbers: always',
        'Numbers > Each: always',
        'Each > Inner',
        'Inner > Numbers: always',
        'Inner > Outer: always',
        'Outer > Words: always',
        'Outer > Last: always',
      ],
    );
    assert.equal(await logOf(project, 'b'), 'succeeded a1 a3 b1 b3 end');
  });

  it('waits for a file', async () => {
    const wait = { OLEType: 'CJSWaitFileActivity', Filename: 'data\\#Given#.csv', Timeout: '00:00:01' };
    const project = sequence(
      { Wait: wait, Came: noting('"came"'), Late: noting('"late"') },
      'Wait > Came',
      'Wait > Late: failed',
    );
    assert.equal(await logOf(project, 'Log'), 'succeeded came');
    assert.equal(await logOf(project), 'succeeded late');
  });

  // The commands of an export are for its server's shell.
  if (process.platform !== 'win32') {
    it("has a command's status and output", async () => {
      const command = { OLEType: 'CJSExecCmdActivity', Path: 'echo said; exit #Given#' };
      const project = sequence(
        { Run: command, Tell: noting('Run.$CommandOutput : Run.$ReturnValue') },
        'Run > Tell: Run.$ReturnValue < 4',
      );
      assert.equal(await logOf(project, '3'), 'succeeded said3');
      assert.equal(await logOf(project, '4'), 'succeeded');
    });
  }

  it('marks a routine, and a job that the export lacks', () => {
    const { report } = sequence(
      { Call: { OLEType: 'CJSRoutineActivity' }, Other: { ...noting('Given'), Jobname: 'Gone' } },
      'Call > Other',
    );
    assert.match(report, /\| Job \| 0 of 2 \| 2 \|[^]*The export lacks the job Gone/);
  });
});
