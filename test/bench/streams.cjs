// The file flows as people write them without a tool: Node's streams, line by line. It knows no quotes, and checks nothing.
const { createReadStream, createWriteStream } = require('node:fs');
const { createInterface } = require('node:readline');
const { pipeline } = require('node:stream/promises');

async function* rowsOf(file) {
  let isHeader = true;
  for await (const line of createInterface(createReadStream(file))) {
    if (!isHeader) yield line.split(',');
    isHeader = false;
  }
}

const centsOf = (price) => Math.round(Number(price) * 100);
const money = (cents) => (cents / 100).toFixed(2);

const FLOWS = {
  async *Filter_And_Map() {
    yield 'id,ordered_on,year,product,amount';
    for await (const [id, , day, status, quantity, price, product] of rowsOf('orders.csv'))
      if (status !== 'cancelled')
        yield `${id},${day},${day.slice(0, 4)},${product.toUpperCase()},${money(quantity * centsOf(price))}`;
  },
  async *Join_And_Aggregate() {
    const [regions, groups] = [new Map(), new Map()];
    for await (const [id, , region] of rowsOf('customers.csv')) regions.set(id, region);
    for await (const [, customer, day, status, quantity, price] of rowsOf('orders.csv')) {
      const key = `${regions.get(customer)},${status}`;
      const [orders, cents, latest] = groups.get(key) ?? [0, 0, day];
      groups.set(key, [orders + 1, cents + quantity * centsOf(price), day > latest ? day : latest]);
    }
    yield 'region,status,orders,revenue,latest';
    for (const [key, [orders, cents, latest]] of [...groups].sort(([a], [b]) => (a < b ? -1 : 1)))
      yield `${key},${orders},${money(cents)},${latest}`;
  },
  async *Sort() {
    const rows = [];
    for await (const row of rowsOf('orders.csv'))
      rows.push({ id: Number(row[0]), customer: Number(row[1]), cents: centsOf(row[5]), line: row.join() });
    yield 'id,customer_id,ordered_on,status,quantity,price,product,note';
    for (const { line } of rows.sort((a, b) => a.customer - b.customer || b.cents - a.cents || a.id - b.id)) yield line;
  },
};

async function* inBatches(lines) {
  let batch = '';
  for await (const line of lines) {
    batch += `${line}\n`;
    if (batch.length < 65_536) continue;
    yield batch;
    batch = '';
  }
  yield batch;
}

pipeline(FLOWS[process.argv[2]], inBatches, createWriteStream('by-hand.csv'));
