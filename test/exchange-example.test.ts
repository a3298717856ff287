import assert from 'node:assert/strict';
import { problemsIn } from '../engine/workspace/problems';
import { loadProject } from '../engine/workspace/project-folder';
import { example } from './support/examples';
import { table } from './support/sandbox';

describe('examples/exchange', () => {
  it('has no problem, not even a warning', () =>
    assert.deepEqual(problemsIn(loadProject(example('exchange').folder)), []));

  for (const kind of ['Xml', 'Json']) {
    it(`takes orders from two tables to nested ${kind} and back unchanged`, async () => {
      const project = example('exchange');
      await project.run('Exchange');
      project.write({
        'Flow.dataflow.yaml': `
          steps:
            File: { type: source, file: out/orders.${kind.toLowerCase()}, format: Order_${kind} }
            Orders: { type: query, from: File, select: [order_id, ordered_on, customer.name, customer.postal_code] }
            Flat: { type: unnest, from: File, columns: [lines], keep_empty: false }
            Lines: { type: query, from: Flat, select: [order_id, position, material, price] }`,
      });
      assert.deepEqual(await project.rows('Orders'), await project.query('select * from orders order by 1'));
      assert.deepEqual(
        await project.rows('Lines'),
        table('1,10,SOIL-40,6.95', '1,20,SEED-BASIL,1.20', '2,10,FEED-5,18.00'),
      );
    });
  }

  it('writes an IDoc for each batch', async () => {
    const project = example('exchange');
    await project.run('Exchange');
    const idocs = project.read('out/batches.xml').split('\n').slice(2, -2);
    assert.equal(idocs.length, 2);
    assert.match(idocs[1], /<IDOCTYP>BATMAS03<\/IDOCTYP><MESTYP>BATMAS</);
    assert.match(
      idocs[1],
      /<BATCH>B2502<\/BATCH><PLANT>1000<\/PLANT><E1BPBATCHATT SEGMENT="1"><EXPIRYDATE>20270209<\/EXPIRYDATE><PROD_DATE>20250210</,
    );
  });
});
