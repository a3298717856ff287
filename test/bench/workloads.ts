export const ROWS = 5_000_000;

/** The same rows on every machine: each value is a function of the row's number. */
export const generating = (rows: number) => `
  COPY (
    SELECT i AS id, (hash(i) % 100000)::INT AS customer_id, DATE '2020-01-01' + (hash(i, 1) % 2000)::INT AS ordered_on,
      ['open', 'paid', 'shipped', 'cancelled'][1 + (hash(i, 2) % 4)::INT] AS status, 1 + (hash(i, 3) % 20)::INT AS quantity,
      ((hash(i, 4) % 100000)::INT * 0.01)::DECIMAL(9,2) AS price, 'product ' || (hash(i, 5) % 5000) AS product,
      md5(i::VARCHAR)[:24] AS note
    FROM range(${rows}) t(i)
  ) TO 'orders.csv';
  COPY (
    SELECT i AS customer_id, 'customer ' || i AS name, 'region ' || (hash(i) % 50) AS region FROM range(100000) t(i)
  ) TO 'customers.csv'`;

export const TYPES: Record<string, string> = {
  id: 'BIGINT',
  customer_id: 'INT',
  ordered_on: 'DATE',
  status: 'VARCHAR(10)',
  quantity: 'INT',
  price: 'DECIMAL(9,2)',
  product: 'VARCHAR(20)',
  note: 'VARCHAR(40)',
};

export const ORDERS = `read_csv('orders.csv', header = true, auto_detect = false,
  columns = {${Object.entries(TYPES)
    .map(([name, type]) => `${name}: '${type}'`)
    .join()}})`;
const CUSTOMERS = `read_csv('customers.csv', header = true, auto_detect = false,
  columns = {customer_id: 'INT', name: 'VARCHAR', region: 'VARCHAR'})`;

export const filterAndMap = (orders: string) => `COPY (
    SELECT id, ordered_on, year(ordered_on) AS year, upper(product) AS product, quantity * price AS amount
    FROM ${orders} WHERE status <> 'cancelled'
  ) TO 'by-hand.csv'`;

/** Each dataflow writes rowline.csv, and its SQL has to write the same bytes to by-hand.csv. */
export const BY_HAND = {
  Filter_And_Map: filterAndMap(ORDERS),
  Join_And_Aggregate: `COPY (
    SELECT region, status, count(*) AS orders, sum(quantity * price) AS revenue, max(ordered_on) AS latest
    FROM ${ORDERS} o JOIN ${CUSTOMERS} c ON c.customer_id = o.customer_id GROUP BY region, status ORDER BY region, status
  ) TO 'by-hand.csv'`,
  Sort: `COPY (SELECT * FROM ${ORDERS} ORDER BY customer_id, price DESC, id) TO 'by-hand.csv'`,
};

const flow = (steps: string) => `steps:
  Orders: { type: source, file: orders.csv, format: Order }
  Save: { type: target, from: Result, file: rowline.csv }
${steps}`;

export const PROJECT = {
  'rowline.yaml': 'version: 1',
  'DWH.datastore.yaml': 'type: duckdb\npath: dwh.duckdb',
  'Order.format.yaml': `columns:
  id: bigint
  customer_id: int
  ordered_on: date
  status: varchar(10)
  quantity: int
  price: decimal(9,2)
  product: varchar(20)
  note: varchar(40)`,
  'Customer.format.yaml': 'columns: { customer_id: int, name: varchar(30), region: varchar(20) }',
  'Filter_And_Map.dataflow.yaml': flow(`  Result:
    type: query
    from: Orders
    where: status != 'cancelled'
    select: { id: id, ordered_on: ordered_on, year: year(ordered_on), product: upper(product), amount: quantity * price }`),
  'Join_And_Aggregate.dataflow.yaml': flow(`  Customers: { type: source, file: customers.csv, format: Customer }
  Result:
    type: query
    from: Orders
    join: [{ inner: Customers, on: Customers.customer_id = Orders.customer_id }]
    group_by: [region, status]
    select: { region: region, status: status, orders: count(*), revenue: sum(quantity * price), latest: max(ordered_on) }
    order_by: [region, status]`),
  'Sort.dataflow.yaml': flow('  Result: { type: query, from: Orders, order_by: [customer_id, price desc, id] }'),
  'Hello.job.yaml': `variables: { $g_Name: varchar(100) }
steps:
  - script: $g_Name = job_name(); print('This is {$g_Name}');
  - { run: Greet, with: { $p_Name: $g_Name } }`,
  'Greet.dataflow.yaml': `parameters: { $p_Name: varchar(100) }
steps:
  Row: { type: row_generation }
  Words: { type: query, from: Row, select: { greeting: "'Hello'", sender: "'From ' || $p_Name" } }
  Load: { type: target, from: Words, table: DWH.greetings, mode: recreate }`,
};
