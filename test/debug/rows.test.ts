import assert from 'node:assert/strict';
import { flowOver, tableFile } from '../support/flows';
import { table } from '../support/sandbox';
import { Debugger } from './client';
import { debugFlow, FLOW, ORDERS, shop } from './shop';

const rowsOf = (link: string, ...numbers: number[]) => numbers.map((number) => `breakpoint: ${link}, row ${number}`);

describe('a breakpoint in a dataflow', () => {
  it("on a step's first line stops at each row that leaves it, and the run then loads as ever", async () => {
    const project = shop();
    const session = await debugFlow(project, [{ at: 'Big:' }]);
    assert.deepEqual(await session.allStops(), rowsOf('Big', 1, 2, 3));
    assert.equal(session.exitCode, 0);
    assert.deepEqual(await project.query('select * from sales order by id'), table('2,Kiel,400.00', '4,Ulm,800.00'));
  });

  for (const [at, stops] of [
    ['from: Orders', rowsOf('Orders', 1, 2, 3, 4, 5)],
    ['inner: Customers', rowsOf('Customers', 1, 2, 3)],
    ['Load:', rowsOf('Load', 1, 2)],
    ['on: code', rowsOf('Placed', 1, 2)],
  ] as const) {
    it(`on the line "${at}" stops on ${stops[0].slice(12, -7)}`, async () => {
      assert.deepEqual(await (await debugFlow(shop(), [{ at }])).allStops(), stops);
    });
  }

  it('within a line stops on the link that is read there, in a file with CRLF too', async () => {
    const project = shop();
    project.write({ [FLOW]: project.read(FLOW).replaceAll('\n', '\r\n') });
    const session = await debugFlow(project, [{ at: 'Load:', column: 31 }]);
    assert.equal(await session.stop(), 'breakpoint: Placed, row 1');
    assert.deepEqual(await session.places(), ['Placed, row 1 @ Flow.dataflow.yaml:15', 'Flow @ Flow.dataflow.yaml:1']);
    const { breakpoints } = await session.ask('breakpointLocations', {
      source: { path: `${project.folder}/${FLOW}` },
      line: 15,
    });
    assert.deepEqual(breakpoints, [{ line: 15 }, { line: 15, column: 31 }]);
    const later = await session.ask('breakpointLocations', {
      source: { path: `${project.folder}/${FLOW}` },
      line: 15,
      column: 20,
    });
    assert.deepEqual(later.breakpoints, [{ line: 15, column: 31 }]);
  });

  it('takes each row down the flow before the next', async () => {
    const session = await debugFlow(shop(), [{ at: 'Orders:' }, { at: 'Big:' }, { at: 'Load:' }]);
    const stops = (await session.allStops()).map((stop) => stop.replace(/.*: (.).* /, '$1'));
    assert.equal(stops.join(' '), 'O1 O2 B1 L1 O3 B2 O4 B3 L2 O5');
  });

  const split = () =>
    flowOver(
      { Orders: ORDERS },
      `
      Split:
        type: case
        from: Orders
        cases:
          Small: amount < 100
          Large: amount >= 100`,
    );

  it('on a named output stops on that, and on its step on all outputs', async () => {
    assert.deepEqual(await (await debugFlow(split(), [{ at: 'Large:' }])).allStops(), rowsOf('Split.Large', 1, 2, 3));
    const all = [...rowsOf('Split.Small', 1), ...rowsOf('Split.Large', 1, 2, 3), ...rowsOf('Split.otherwise', 1)];
    assert.deepEqual(await (await debugFlow(split(), [{ at: 'Split:' }])).allStops(), all);
    assert.deepEqual(await (await debugFlow(split(), [{ at: 'Split:', hitCondition: '3' }])).allStops(), [all[2]]);
  });

  it('in a container stops in each use of it', async () => {
    const project = flowOver(
      { Orders: ORDERS },
      `
      One: { type: container, use: Only, inputs: { Rows: Orders }, with: { $p_Id: 1 } }
      Four: { type: container, use: Only, inputs: { Rows: Orders }, with: { $p_Id: 4 } }`,
      {
        'Only.container.yaml': `
          parameters: { $p_Id: int }
          inputs: { Rows: { columns: { id: int } } }
          steps:
            Kept: { type: query, from: Rows, where: id = $p_Id }
          outputs: { Out: Kept }`,
      },
    );
    const session = await new Debugger(project.folder).start(FLOW, { 'Only.container.yaml': [{ at: 'Kept:' }] });
    assert.equal(await session.stop(), 'breakpoint: One/Kept, row 1');
    assert.deepEqual(await session.go('continue'), ['breakpoint: Four/Kept, row 1']);
    assert.equal(await session.evaluate('id + $p_Id'), '8');
  });

  for (const [terms, numbers] of [
    [{ condition: "customer = 'a' and amount > $p_Least" }, [4]],
    [{ condition: 'Orders.amount is null' }, [5]],
    [{ condition: 'previous_row_value(id) = 2' }, [3]],
    [{ hitCondition: '3' }, [3]],
    [{ hitCondition: '>= 4' }, [4, 5]],
    [{ hitCondition: '%2' }, [2, 4]],
    [{ hitCondition: '2', condition: "customer = 'b'" }, [5]],
  ] as const) {
    it(`with ${JSON.stringify(terms)} stops at rows ${numbers}`, async () => {
      assert.deepEqual(
        await (await debugFlow(shop(), [{ at: 'Orders:', ...terms }])).allStops(),
        rowsOf('Orders', ...numbers),
      );
    });
  }

  it('stops where its condition fails, and says why', async () => {
    const session = await debugFlow(shop(), [{ at: 'Orders:', condition: '1 / (id - 3) > 5' }]);
    assert.deepEqual(await session.allStops(), rowsOf('Orders', 3));
    assert.match(session.output('console')[0], /^The condition: .*zero/i);
    assert.equal(session.exitCode, 0);
  });

  it('stays unverified, with the reason, if its terms do not compile', async () => {
    const session = await debugFlow(shop(), [], { stopOnEntry: true });
    const wishes = [
      { condition: 'amont > 1' },
      { condition: 'id +' },
      { condition: 'customer' },
      { hitCondition: 'x' },
      { logMessage: '{nope}' },
    ];
    const answers = await session.breakAt(FLOW, ...wishes.map((terms) => ({ at: 'Orders:', ...terms })));
    assert.deepEqual(
      answers.map(({ verified }) => verified),
      [false, false, false, false, false],
    );
    for (const [at, reason] of [
      /amont.*Did you mean '?amount/,
      /expect|missing/i,
      /condition/,
      /such as 5/,
      /nope/,
    ].entries())
      assert.match(answers[at].message!, reason);
    assert.equal((await session.allStops()).length, 1);
  });

  it('that is a log point prints each row once, in turn with the stops', async () => {
    const session = await debugFlow(shop(), [
      { at: 'Orders:', logMessage: "{id}: {amount * 2} {'}' || customer}", condition: 'id != 2' },
      { at: 'Load:', condition: 'id = 4' },
    ]);
    await session.stop();
    assert.deepEqual(session.output('console'), ['1: 20.00 }a', '3: 600.00 }x', '4: 800.00 }a']);
    assert.deepEqual(await session.go('stepBack', 'continue', 'continue'), [
      'step: Load, row 1',
      'breakpoint: Load, row 2',
      'end',
    ]);
    assert.deepEqual(session.output('console').slice(3, -2), ['5: NULL }b']);
  });

  it('can be set and removed while the run is stopped', async () => {
    const session = await debugFlow(shop(), [{ at: 'Orders:' }]);
    await session.stop();
    await session.breakAt(FLOW, { at: 'Placed:', condition: "town = 'Ulm'" });
    assert.deepEqual(await session.go('continue', 'continue'), ['breakpoint: Placed, row 2', 'end']);
  });
});

describe('a stop at a row', () => {
  it('shows its columns with their types, its number, where it came from, and the parameters', async () => {
    const session = await debugFlow(shop(), [{ at: 'Placed:', hitCondition: '2' }], { set: { p_Least: 150 } });
    await session.stop();
    const row = (await session.variables('Row')).map(({ name, value, type }) => `${name} ${type} ${value}`);
    assert.deepEqual(row.slice(0, 2), ['id int 4', "town varchar 'Ulm'"]);
    assert.match(row[2], /^gross decimal\(\d+,2\) 800.00$/);
    assert.deepEqual(await session.values('Row Info'), { number: '2', operation: 'normal', link: 'Placed' });
    assert.deepEqual(await session.values('Came From'), {
      'Big, row 3': "id: 4, customer: 'a', amount: 400.00",
      'Customers, row 1': "code: 'a', town: 'Ulm'",
    });
    assert.deepEqual(await session.values('Parameters'), { $p_Least: '150' });
    await assert.rejects(
      session.ask('setVariable', {
        variablesReference: await session.reference('Parameters'),
        name: '$p_Least',
        value: '1',
      }),
      /before the dataflow starts/,
    );
  });

  it("shows a source row's line, past empty lines and line ends in a field", async () => {
    const project = flowOver(
      { Notes: ['id int; note varchar', '1,"a\nb"', '', '2,c'] },
      'Seen: { type: peek, from: Notes }',
    );
    const session = await debugFlow(project, [{ at: 'Notes:', condition: 'id = 2' }]);
    await session.stop();
    assert.deepEqual(await session.values('Came From'), { file: 'Notes.csv', line: '5' });
  });

  it('shows the rows of its group', async () => {
    const project = flowOver(
      { Orders: ORDERS },
      'Sums: { type: query, from: Orders, group_by: [customer], select: { customer: customer, total: sum(amount) } }',
    );
    const session = await debugFlow(project, [{ at: 'Sums:', condition: 'total = 410' }]);
    await session.stop();
    assert.deepEqual(Object.keys(await session.values('Came From')), ['Orders, row 1', 'Orders, row 4']);
  });

  it('shows the stage variables, which conditions and watches can read', async () => {
    const project = flowOver(
      { Orders: ORDERS },
      `
      Running:
        type: transformer
        from: Orders
        variables:
          $Sum: { type: int, initial: 0, value: $Sum + id }
          $Twice: { type: int, value: id * 2 }
        outputs:
          Late: { where: id > 2, select: [id] }
          Early: { otherwise: true }`,
    );
    const session = await debugFlow(project, [{ at: 'Late:', condition: '$Sum = 10' }]);
    assert.equal(await session.stop(), 'breakpoint: Running.Late, row 2');
    assert.deepEqual(await session.values('Stage Variables'), { $Sum: '10', $Twice: '8' });
    assert.equal(await session.evaluate('$Sum - $Twice'), '2');
  });

  it('shows its operation, and its values before the change', async () => {
    const project = flowOver(
      { Orders: ORDERS },
      `
      Changes: { type: table_comparison, from: Orders, table: DWH.orders, keys: [id] }
      Load: { type: target, from: Changes, table: DWH.orders }`,
      tableFile('orders', ORDERS[0], ['id']),
    );
    await project.run();
    project.write({ 'Orders.csv': 'id,customer,amount\n1,a,10.00\n2,b,222.00\n6,c,1\n' });
    const session = await debugFlow(project, [{ at: 'Changes:' }]);
    await session.stop();
    assert.deepEqual(
      [(await session.values('Row Info')).operation, (await session.values('Before the Change')).amount],
      ['update', '200.00'],
    );
    await session.go('next');
    assert.equal((await session.values('Row Info')).operation, 'insert');
    assert.deepEqual(await session.values('Before the Change'), {});
    assert.deepEqual(await session.go('stepBack', 'stepIn'), ['step: Changes, row 1', 'step: Load, row 1']);
    assert.equal((await session.values('Before the Change')).amount, '200.00');
  });

  it('evaluates expressions on the row, or on those that it came from, and changes nothing by them', async () => {
    const project = shop();
    const session = await debugFlow(project, [{ at: 'Placed:' }]);
    await session.stop();
    assert.equal(await session.evaluate('upper(town) || id'), "'KIEL2'");
    assert.equal(await session.evaluate('amount * 2'), '400.00');
    assert.equal(await session.evaluate('$p_Least + 1', 1), '101');
    await assert.rejects(session.evaluate('twon'), /Did you mean '?town/);
    await assert.rejects(session.evaluate("cast(town, 'int')"), /Kiel/);
    assert.equal(await session.evaluate("file_delete('Orders.csv')"), 'NULL');
    assert.ok(project.has('Orders.csv'));
    assert.equal(await session.evaluate("print('a') || sleep(999999) || wait_for_file('none', -1)"), "'a10'");
    assert.deepEqual(session.output('stdout'), []);
  });

  it('gives the counts so far, and the rows that have passed before and after the step', async () => {
    const session = await debugFlow(shop(), [{ at: 'Big:', hitCondition: '2' }]);
    await session.stop();
    const { counts, ...view } = await session.ask('rowlineStop');
    assert.deepEqual(view, { dataflow: 'Flow', link: 'Big', row: 2, inputs: ['Orders'] });
    assert.deepEqual(Object.fromEntries(counts.map(Object.values)), {
      Customers: 3,
      Orders: 3,
      Big: 2,
      Placed: 1,
      Load: 1,
    });
    const [before, after] = [
      await session.ask('rowlinePassedRows', { link: 'Orders' }),
      await session.ask('rowlinePassedRows', { link: 'Big' }),
    ];
    assert.deepEqual([before.page.rows, before.marked], [table(...ORDERS.slice(1, 4)), [2]]);
    assert.deepEqual([after.page.rows, after.marked], [table(...ORDERS.slice(2, 4)), [1]]);
  });

  it('shows the drawn values and the time that get loaded', async () => {
    const project = flowOver(
      { Orders: ORDERS },
      `
      Drawn: { type: query, from: Orders, where: rand() >= 0, select: { id: id, lot: rand(), key: gen_uuid(), at: sysdate() } }
      Load: { type: target, from: Drawn, table: DWH.drawn, mode: recreate }`,
    );
    const session = await debugFlow(project, [{ at: 'Drawn:' }]);
    await session.stop();
    const shown = [];
    do shown.push(Object.values(await session.values()).map((value) => value.replaceAll("'", '')));
    while ((await session.go('continue'))[0] !== 'end');
    const loaded = await project.query('select * from drawn order by id');
    const comparable = (rows: (string | null)[][]) =>
      rows.map(([id, lot, key, at]) => [id, Number(lot), key, Date.parse(`${at}Z`)]);
    assert.equal(shown.length, 5);
    assert.deepEqual(comparable(shown), comparable(loaded));
  });
});

describe('stepping through rows', () => {
  it('goes over to the next row of the link, and back', async () => {
    const session = await debugFlow(shop(), [{ at: 'from: Big', hitCondition: '1' }, { at: 'Load:' }]);
    await session.stop();
    assert.deepEqual(await session.go('next', 'next', 'stepBack'), [
      'step: Big, row 2',
      'step: Big, row 3',
      'step: Big, row 2',
    ]);
    assert.equal((await session.values()).id, '3');
    assert.equal((await session.places())[0], 'Big, row 2 @ Flow.dataflow.yaml:10');
  });

  it('follows a row into the next links, and says where it ends', async () => {
    const session = await debugFlow(shop(), [{ at: 'Orders:', condition: 'id = 2' }]);
    await session.stop();
    const stops = await session.go('stepIn', 'stepIn', 'stepIn', 'stepIn', 'stepIn', 'stepIn');
    assert.deepEqual(
      stops.map((stop) => stop.slice(6)),
      ['Big, row 1', 'Placed, row 1', 'Load, row 1', 'Orders, row 3', 'Big, row 2', 'Orders, row 4'],
    );
    assert.equal(
      session.output('console').at(-1),
      'Row 2 of Big ends at Placed: It has no partner in the join to Customers, by `code = customer`. (Flow.dataflow.yaml:13:13)',
    );
  });

  it('goes out past the rest of the link, but not past the breakpoints of others', async () => {
    const session = await debugFlow(shop(), [{ at: 'Customers:' }, { at: 'Big:' }, { at: 'Load:', hitCondition: '1' }]);
    await session.stop();
    const stops = ['step: Orders, row 1', 'breakpoint: Big, row 1', 'breakpoint: Load, row 1'];
    assert.deepEqual(await session.go('stepOut', 'continue', 'stepOut'), stops);
  });

  it('continues in reverse to the hit before, and then to the first row', async () => {
    const session = await debugFlow(shop(), [{ at: 'Big:', condition: 'id != 3' }]);
    await session.stop();
    assert.deepEqual(await session.go('continue', 'reverseContinue', 'reverseContinue', 'stepBack', 'continue'), [
      'breakpoint: Big, row 3',
      'breakpoint: Big, row 1',
      'step: Customers, row 1',
      'step: Customers, row 1',
      'breakpoint: Big, row 1',
    ]);
  });

  it('starts before the first row with stopOnEntry, where a parameter can still be set', async () => {
    const project = shop();
    const session = await debugFlow(project, [], { stopOnEntry: true });
    assert.equal(await session.stop(), 'entry: Flow steps:');
    await session.ask('setVariable', {
      variablesReference: await session.reference('Parameters'),
      name: '$p_Least',
      value: '300',
    });
    assert.deepEqual(await session.go('next', 'continue'), ['step: Customers, row 1', 'end']);
    assert.deepEqual(await project.query('select id from sales'), [['4']]);
  });
});
