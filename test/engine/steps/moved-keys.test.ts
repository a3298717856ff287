import assert from 'node:assert/strict';
import { Sandbox, table } from '../../support/sandbox';

describe('a change log in which keys move', () => {
  const project = async (log: string, keys: string) => {
    const sandbox = new Sandbox({
      'log.csv': `op,id,v\n${log.replaceAll(' ', '\n')}\n`,
      'Log.format.yaml': 'columns: { op: varchar, id: int, v: varchar }',
      'DWH.item.table.yaml': 'keys: [id]\ncolumns: { id: int, v: varchar }',
      'Flow.dataflow.yaml': `steps:
        Log: { type: source, file: log.csv, format: Log }
        Changes: { type: map_cdc_operation, from: Log, sequence: 1 + 0, operation: op, keys: [${keys}] }
        Load: { type: target, from: Changes, table: DWH.item }`,
    });
    await sandbox.query("create table item (id int primary key, v text); insert into item values (1, 'a'), (2, 'b')");
    return sandbox;
  };
  const outcomes = {
    'B,1,a U,10,a B,2,b U,1,b': table('1,b', '10,a'),
    'B,1,a U,0,a B,2,b U,1,b': table('0,a', '1,b'),
    'B,1,a B,2,b U,1,x U,2,y': table('1,x', '2,y'),
  };

  for (const [log, rows] of Object.entries(outcomes)) {
    it(`gives the source's rows for ${log}`, async () => {
      const sandbox = await project(log, 'id');
      await sandbox.run();
      assert.deepEqual(await sandbox.query('from item order by id'), rows);
    });
  }

  it('is refused without keys', async () => {
    assert.match(await (await project('B,1,a U,10,a', '')).failure(), /An update changes the key to \(id: 10\)/);
  });
});
