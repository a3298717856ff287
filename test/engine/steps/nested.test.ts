import assert from 'node:assert/strict';
import { viewData } from '../../../engine/tools/view-data';
import { Debugger } from '../../debug/client';
import { flowOver, type Input } from '../../support/flows';
import { refused, table } from '../../support/sandbox';

const INPUTS: Record<string, Input> = {
  Orders: ['id int; name varchar; city varchar', '2,Bo,', '1,Ann,Ulm', '3,Cy,Kiel', '1,Twin,Ulm'],
  Lines: ['id int; line int; price decimal(9,2)', '1,2,0.10', '2,1,5.00', '1,1,2.50'],
  Parts: ['line int; part varchar', '1,a', '1,', '1,b'],
};
const NEST = `
  Made: { type: nest, from: Lines, column: parts, children: Parts, on: Parts.line = Lines.line, value: part }
  Placed: { type: nest, from: Orders, column: place, select: [city] }
  Named: { type: nest, from: Placed, column: customer, select: [name, place] }
  Whole: { type: nest, from: Named, column: lines, children: Made, on: Made.id = Named.id, select: [line, price, parts], order_by: [line] }`;
const nested = (steps = '', files = {}) => flowOver(INPUTS, `${NEST}${steps.replace(/\n +/g, '\n  ')}`, files);
const FIRST = '[{"line":1,"price":2.50,"parts":["a",null,"b"]},{"line":2,"price":0.10,"parts":[]}]';

describe('nested data', () => {
  it('is built on several levels, in order, with parents that have no children or are equal', async () => {
    assert.deepEqual(await nested().rows('Whole'), [
      ['2', '{"name":"Bo","place":{"city":null}}', '[{"line":1,"price":5.00,"parts":["a",null,"b"]}]'],
      ['1', '{"name":"Ann","place":{"city":"Ulm"}}', FIRST],
      ['3', '{"name":"Cy","place":{"city":"Kiel"}}', '[]'],
      ['1', '{"name":"Twin","place":{"city":"Ulm"}}', FIRST],
    ]);
  });

  it('is flattened level by level, and keeps a parent without children', async () => {
    const project = nested(`
      Some: { type: query, from: Whole, where: customer.name != 'Twin' and id != 2 }
      Flat: { type: unnest, from: Some, columns: [customer, place, lines, parts], positions: { n: parts } }
      Full: { type: unnest, from: Some, columns: [lines], keep_empty: false }`);
    const { names, rows } = await project.preview('Flat');
    assert.deepEqual(names, ['id', 'name', 'city', 'line', 'price', 'n', 'parts']);
    assert.deepEqual(
      rows,
      table(
        '1,Ann,Ulm,1,2.50,1,a',
        '1,Ann,Ulm,1,2.50,2,',
        '1,Ann,Ulm,1,2.50,3,b',
        '1,Ann,Ulm,2,0.10,,',
        '3,Cy,Kiel,,,,',
      ),
    );
    assert.deepEqual(
      (await project.rows('Full')).map(([id]) => id),
      ['1', '1'],
    );
  });

  it('keeps the order of many rows and items', async () => {
    const project = flowOver(
      {},
      `
      Parents: { type: row_generation, count: 150000 }
      Children: { type: row_generation, count: 300000 }
      Whole: { type: nest, from: Parents, column: own, children: Children, on: "mod(Children.DI_ROW_ID, 150000) = Parents.DI_ROW_ID", value: DI_ROW_ID }
      Flat: { type: unnest, from: Whole, columns: [own] }`,
    );
    assert.deepEqual(
      (await project.rows('Flat')).map(([, own]) => Number(own)),
      Array.from({ length: 300_000 }, (_, at) => (at >> 1) + (at % 2) * 150_000),
    );
  });

  it('is read by its path in any expression', async () => {
    const project = nested(`
      Q: { type: query, from: Whole, group_by: [customer.place.city], select: { city: Whole.customer.place.city, n: sum(item_count(lines)) }, order_by: [city] }`);
    assert.deepEqual(await project.rows('Q'), table('Kiel,0', 'Ulm,4', ',1'));
  });

  it('becomes XML or JSON text and back, and a text that does not fit can be rejected', async () => {
    const columns = { name: 'varchar(3)', place: { columns: { city: 'varchar' } } };
    const project = nested(
      `
      Three: { type: query, from: Whole, limit: 2, select: { x: "load_to_xml(customer, X)", j: load_to_json(customer) } }
      Back: { type: query, from: Three, select: { x: "extract_from_xml(x, X).place.city", j: "extract_from_json(j, J)" } }
      All: { type: query, from: Whole, on_error: reject, select: { name: "extract_from_json(load_to_json(customer), J).name" } }`,
      {
        'X.format.yaml': JSON.stringify({ type: 'xml', path: 'c', columns }),
        'J.format.yaml': JSON.stringify({ type: 'json', columns }),
      },
    );
    assert.deepEqual((await project.rows('Three'))[1], [
      '<c><name>Ann</name><place><city>Ulm</city></place></c>',
      '{"name":"Ann","place":{"city":"Ulm"}}',
    ]);
    assert.deepEqual((await project.rows('Back'))[1], ['Ulm', '{"name":"Ann","place":{"city":"Ulm"}}']);
    assert.match((await project.rows('All.rejects'))[0].at(-1)!, /name: 'Twin' is too long for varchar\(3\)/);
  });

  for (const [step, message] of [
    [
      '{ type: query, from: Whole, where: customer.nam = 1 }',
      /The nested row has no column 'nam'. Did you mean 'name'/,
    ],
    ['{ type: query, from: Whole, where: lines.price > 1 }', /is a list. Make rows of its items with an unnest/],
    ['{ type: unnest, from: Whole, columns: [id] }', /'id' is int, and not nested/],
    ['{ type: target, from: Whole, file: out.csv }', /'customer' is nested, and a file of the type delimited is flat/],
    [
      '{ type: target, from: Whole, table: DWH.t, mode: recreate }',
      /the nested column 'customer', which a table cannot hold/,
    ],
    [
      '{ type: target, from: Whole, file: out.json, mode: append }',
      /cannot be `append` for a file that is one document/,
    ],
  ] as const)
    it(`is refused by ${step}`, () => assert.throws(() => nested(`\n  Bad: ${step}`).launch(), message));

  it('is filtered in the grid by its path', async () => {
    const ids = async (...filters: string[]) => {
      let found: unknown;
      const use = async (view: Parameters<Parameters<typeof viewData>[2]['use']>[0]) => {
        found = (await view.page({ filters: ['', ...filters], sort: [] }, 0)).rows.map(([id]) => id).join();
      };
      await viewData(nested().launch(), { dataflow: 'Flow.dataflow.yaml', link: 'Whole' }, { use });
      return found;
    };
    assert.deepEqual(
      [await ids('place.city = Kiel'), await ids('place.city null'), await ids('twin'), await ids('', 'price < 1')],
      ['3', '2', '1', '1,1'],
    );
    await refused(ids('town = Kiel'), /has to start with one of its columns/);
  });

  it('opens level by level in the debugger', async () => {
    const session = await new Debugger(nested().folder).start('Flow.dataflow.yaml', {
      'Flow.dataflow.yaml': [{ at: 'Whole:', condition: "customer.place.city = 'Ulm'" }],
    });
    assert.equal(await session.stop(), 'breakpoint: Whole, row 2');
    assert.equal(await session.evaluate('upper(customer.name)'), "'ANN'");
    let variables = await session.variables('Row');
    for (const name of ['lines', '[2]']) {
      const { variablesReference } = variables.find((each) => each.name === name)!;
      ({ variables } = await session.ask('variables', { variablesReference }));
    }
    assert.deepEqual(
      variables.map(({ name, value }) => `${name} ${value}`),
      ['line 2', 'price 0.10', 'parts []'],
    );
  });
});
