import assert from 'node:assert/strict';
import { flowOver, inputFiles, tableFile } from '../../support/flows';
import { useMailServer } from '../../support/mail-server';
import { table } from '../../support/sandbox';

const COLUMNS = 'id int; amount decimal(9,2)';
const ROWS = ['1,10.00', '2,', '3,0.05', '4,-2.00'];

function audited(audit: string, files = {}, rows = ROWS) {
  const steps = `
    Kept: { type: query, from: In, where: amount > 0 }
    Load: { type: target, from: Kept, table: DWH.t, mode: upsert }
    Copy: { type: target, from: Kept, file: out.csv }`;
  return flowOver(
    { In: [COLUMNS, ...rows] },
    steps,
    { ...tableFile('t', COLUMNS, ['id']), ...files },
    `audit: ${audit}`,
  );
}

const SHARE = 'labels: { $Read: { count: In }, $Kept: { count: Kept } }';

describe('an audit', () => {
  const { mails, settings } = useMailServer();
  const labelsOf = async (labels: string, rows: string[]) => {
    const { events } = await audited(`{ labels: { ${labels} } }`, {}, rows).run();
    return events.flatMap((event) => (event.kind === 'finish' ? (event.labels ?? []).map(({ value }) => value) : []));
  };

  it('counts, adds up and averages, also no rows', async () => {
    const labels = '$A: { count: In }, $B: { count: In.amount }, $C: { sum: In.amount }, $D: { avg: In.amount }';
    assert.deepEqual(await labelsOf(labels, ROWS), ['4', '3', '8.05', '2.68333333']);
    assert.deepEqual(await labelsOf(labels, []), ['0', '0', '0.00', null]);
  });

  it('has checksums that ignore the order of rows, and see values that swap rows', async () => {
    const of = (...rows: string[]) => labelsOf('$A: { checksum: In }, $B: { checksum: In.amount }', rows);
    const [first, turned, swapped] = [await of('1,5', '2,6'), await of('2,6', '1,5'), await of('1,6', '2,5')];
    assert.deepEqual(turned, first);
    assert.deepEqual([swapped[0] === first[0], swapped[1] === first[1]], [false, true]);
  });

  it('that fails leaves the targets alone, tells by mail, and keeps what its script wrote', async () => {
    const script = "sql('DWH', 'create table broken as select [$Kept] n');";
    const rule = `{ check: $Kept / $Read > 0.8, email: "ops@example.com", script: "${script}" }`;
    const sandbox = audited(`{ ${SHARE}, rules: [{ check: $Read = 4 }, ${rule}] }`, settings());
    const message = /The audit rule `\$Kept \/ \$Read > 0.8` is broken: \$Kept is 2, \$Read is 4/;
    assert.match(await sandbox.failure(), message);
    assert.deepEqual([await sandbox.query('show tables'), sandbox.has('out.csv')], [table('broken'), false]);
    assert.deepEqual(await sandbox.query('from broken'), table('2'));
    assert.deepEqual(
      mails.map(({ to }) => to),
      [['ops@example.com']],
    );
    assert.match(mails[0].text, message);
  });

  it('that warns lets the load stand, even if its mail is refused', async () => {
    const rule = '{ check: $Kept = $Read, on_fail: warn, email: nobody@example.com }';
    const sandbox = audited(`{ ${SHARE}, rules: [${rule}] }`, settings());
    assert.match((await sandbox.run()).warnings.join('\n'), /`\$Kept = \$Read` is broken.*\n.*action.*No such user/);
    assert.deepEqual(await sandbox.query('select count(*) from t'), table('2'));
  });

  it('takes a check that is NULL or cannot be computed as broken', async () => {
    assert.match(
      await audited(`{ ${SHARE}, rules: [{ check: $Kept / $Read > 0 }] }`, {}, []).failure(),
      /broken.*zero/,
    );
    const average = audited('{ labels: { $Avg: { avg: In.amount } }, rules: [{ check: $Avg < 9 }] }', {}, []);
    assert.match(await average.failure(), /\$Avg is NULL/);
  });

  it("gives scripts a finished dataflow's figures", async () => {
    const figures = [
      "link_rows('Flow', 'in')",
      "rows_inserted('Flow', 'Load')",
      "rows_updated('Flow')",
      "rows_inserted('Flow')",
    ];
    const script = `print(${[...figures, "audit_label('Flow', '$Kept')"].join(" || ',' || ")});`;
    const sandbox = audited(`{ ${SHARE} }`, {
      'Job.job.yaml': JSON.stringify({ steps: [{ script }, { run: 'Flow' }, { script }] }),
    });
    assert.deepEqual((await sandbox.run('Job')).printed, [',,,,', '4,2,0,4,2']);
    sandbox.write(inputFiles({ In: [COLUMNS, '1,7', '8,8', '9,9'] }));
    assert.deepEqual((await sandbox.run('Job')).printed, [',,,,', '3,2,1,5,3']);
  });
});
