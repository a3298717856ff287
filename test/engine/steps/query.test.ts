import assert from 'node:assert/strict';
import { Sandbox, table } from '../../support/sandbox';

function shop(keys: object) {
  const steps = {
    Orders: { type: 'source', file: 'orders.csv', format: 'Order' },
    People: { type: 'source', file: 'people.csv', format: 'Person' },
    Q: { type: 'query', from: 'Orders', ...keys },
  };
  return new Sandbox({
    'Order.format.yaml': 'columns: { id: int, person: int, amount: "decimal(5,2)" }',
    'Person.format.yaml': 'columns: { id: int, name: varchar(9), boss: int }',
    'orders.csv': 'id,person,amount\n4,1,10.00\n3,2,2.50\n2,1,\n1,,2.50\n',
    'people.csv': 'id,name,boss\n1,ada,\n2,Bo,1\n3,Cy,1\n,Nobody,\n',
    'Flow.dataflow.yaml': JSON.stringify({ steps }),
  });
}

function gives(title: string, keys: object, header: string, ...rows: string[]) {
  it(title, async () => {
    const result = await shop(keys).preview('Q');
    assert.deepEqual([result.names, ...result.rows], table(header, ...rows));
  });
}

describe('query', () => {
  gives(
    'renames columns in their places, all at once',
    {
      where: 'id = 3',
      add: { half: 'amount / 2' },
      drop: ['amount'],
      rename: { person: 'id', id: 'person', share: 'half' },
    },
    'person,id,share',
    '3,2,1.25000000',
  );
  gives(
    "keeps the file's order, and no row whose condition is NULL",
    { where: 'amount < 20', select: ['ID'] },
    'id',
    '4',
    '3',
    '1',
  );
  gives(
    'adds, replaces and drops columns',
    { where: 'id = 4', add: { twice: 'id * 2', id: 'id + 1' }, drop: ['amount'] },
    'id,person,twice',
    '5,1,8',
  );
  gives(
    'gives distinct rows, with NULL once',
    { select: ['amount'], distinct: true, order_by: 'amount' },
    'amount',
    '2.50',
    '10.00',
    '',
  );
  gives(
    'sorts NULL last when descending too',
    { select: ['id'], order_by: ['amount desc', 'id'] },
    'id',
    '4',
    '1',
    '3',
    '2',
  );
  gives(
    'sorts by the output before the input',
    { select: { id: '-id' }, order_by: 'id', limit: '1 + 1' },
    'id',
    '-4',
    '-3',
  );
  gives(
    'sorts text by code point',
    { from: 'People', select: ['name'], order_by: 'name' },
    'name',
    'Bo',
    'Cy',
    'Nobody',
    'ada',
  );
  gives('takes names that are not words', { where: 'id = 1', select: { 'a "b"; --': 'id' } }, 'a "b"; --', '1');

  describe('joins', () => {
    const joined = (kind: string, on = 'People.id = person') => ({
      join: [{ [kind]: 'People', on }],
      select: { id: 'Orders.id', name: 'name' },
      order_by: ['id', 'name'],
    });
    const matched = ['2,ada', '3,Bo', '4,ada'];
    gives('inner, where NULL matches nothing', joined('inner'), 'id,name', ...matched);
    gives('left', joined('left'), 'id,name', '1,', ...matched);
    gives('right', joined('right'), 'id,name', ...matched, ',Cy', ',Nobody');
    gives('full', joined('full'), 'id,name', '1,', ...matched, ',Cy', ',Nobody');
    gives(
      'left with a condition that can fail',
      joined('left', 'People.id = person and 10 / amount > 1'),
      'id,name',
      '1,',
      '2,',
      '3,Bo',
      '4,',
    );
    gives(
      'full with a computed key',
      joined('full', "'p' || People.id = 'p' || person and name != 'Nobody'"),
      'id,name',
      '1,',
      ...matched,
      ',Cy',
      ',Nobody',
    );
    gives(
      'full on an inequality',
      joined('full', 'People.id < person'),
      'id,name',
      '1,',
      '2,',
      '3,ada',
      '4,',
      ',Bo',
      ',Cy',
      ',Nobody',
    );
    gives('cross', { join: [{ cross: 'People' }], select: { n: 'count(*)' } }, 'n', '16');
    gives(
      'a step with itself',
      {
        from: 'People',
        as: 'P',
        join: [{ inner: 'People', as: 'B', on: 'B.id = P.boss' }],
        select: { p: 'P.name', b: 'B.name' },
        order_by: 'p',
      },
      'p,b',
      'Bo,ada',
      'Cy,ada',
    );
    gives(
      "to the columns of 'from' without a select",
      { join: [{ inner: 'People', on: 'People.id = person' }], where: "name = 'Bo'" },
      'id,person,amount',
      '3,2,2.50',
    );
  });

  describe('groups', () => {
    const select = { person: 'person', n: 'count(*)', known: 'count(amount)', total: 'sum(amount)' };
    const header = 'person,n,known,total';
    gives(
      'with NULL as a group',
      { group_by: 'person', select, order_by: 'person' },
      header,
      '1,2,1,10.00',
      '2,1,1,2.50',
      ',1,1,2.50',
    );
    gives('that meet having', { group_by: 'person', select, having: 'max(id) > 3' }, header, '1,2,1,10.00');
    gives(
      'by an expression',
      { group_by: 'id % 2', select: { odd: 'ID % 2 = 1', top: 'max(id) * 10' }, order_by: 'min(id) desc' },
      'odd,top',
      'false,40',
      'true,30',
    );
    gives(
      'no rows into one',
      { where: 'id > 9', select: { n: 'count(*)', total: 'sum(amount)', mean: 'avg(amount)' } },
      'n,total,mean',
      '0,,',
    );
  });
});
