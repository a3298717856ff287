import assert from 'node:assert/strict';
import { tableFile } from '../../support/flows';
import { useReceiver } from '../../support/receiver';
import { Sandbox } from '../../support/sandbox';

describe('OpenLineage events', () => {
  const { posts, address } = useReceiver();
  const projectTo = (settings: string) =>
    new Sandbox({
      'rowline.yaml': `version: 1\nopenlineage: ${settings}`,
      ...tableFile('out', 'half int'),
      'In.format.yaml': 'columns: { n: int }',
      'in.csv': 'n\n2\n4\n',
      'Flow.dataflow.yaml': `
        steps:
          In: { type: source, file: in.csv, format: In }
          Half: { type: query, from: In, select: { half: "cast(n / 2, 'int')" } }
          Load: { type: target, from: Half, table: DWH.out }`,
      'Job.job.yaml': 'steps: [{ run: Flow }]',
    });

  it('tell of a job and its dataflows, with columns and counts', async () => {
    const project = projectTo(`{ url: '${address()}', token: { secret: KEY }, namespace: dwh }`);
    await project.run('Job', { secrets: [['KEY', 'k']] });
    const [job, , flow] = posts.map(({ body }) => body);
    assert.deepEqual(
      posts.map(
        ({ body, authorization }) => `${body.eventType} ${body.job.namespace} ${body.job.name} ${authorization}`,
      ),
      ['START dwh Job', 'START dwh Flow', 'COMPLETE dwh Flow', 'COMPLETE dwh Job'].map((each) => `${each} Bearer k`),
    );
    assert.equal(flow.run.facets.parent.run.runId, job.run.runId);
    const [[input], [output]] = [flow.inputs, flow.outputs];
    assert.deepEqual([input.namespace, input.name.endsWith('/in.csv'), output.name], ['file', true, 'main.out']);
    assert.deepEqual(output.facets.columnLineage.fields, {
      half: { inputFields: [{ namespace: 'file', name: input.name, field: 'n' }] },
    });
    assert.equal(output.outputFacets.outputStatistics.rowCount, 2);
  });

  it('tell of a failure, in a file too', async () => {
    const project = projectTo('{ file: out/events.jsonl }').write({ 'in.csv': 'n\nx\n' });
    await project.failure();
    const events = project
      .read('out/events.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.deepEqual(
      events.map(({ eventType }) => eventType),
      ['START', 'FAIL'],
    );
    assert.match(events[1].run.facets.errorMessage.message, /'x' is no int/);
  });

  it('do not change the outcome if they cannot be sent', async () => {
    const { warnings } = await projectTo(`{ url: '${address()}/refusing?key=s3cret' }`).run('Job');
    assert.deepEqual(warnings, [`No more OpenLineage events are sent for this run. ${address()} answered 500.`]);
  });
});
