const COLUMNS = `columns:
  id: { type: int, nullable: false }
  customer_id: int
  product: varchar(20)
  day: date
  quantity: int
  price: decimal(9,2)
  country: varchar(2)
  note: varchar(200)
`;

const FACT = `create: true
keys: [id]
columns:
  id: int
  customer: varchar(80)
  product: varchar(20)
  day: date
  amount: decimal(20,2)
  band: varchar(10)
`;

const CUSTOMER = 'keys: [id]\ncolumns:\n  id: int\n  name: varchar(80)\n  segment: varchar(10)\n';

const BAND = `parameters: { $p_Amount: "decimal(20,2)" }
returns: varchar(10)
script: |
  if ($p_Amount > 1000) return 'large';
  return 'small';
`;

/** Twenty steps of eleven types. */
function dataflow(number: number, area: number) {
  return `description: Loads the sales of shop ${number}.
steps:
  Orders: { type: source, file: "[$$Inbox]/orders_${number}_*.csv", format: Order_${area} }
  Returns: { type: source, file: "[$$Inbox]/returns_${number}.csv", format: Order_${area} }
  Customers: { type: source, table: DWH.customer_${area} }
  Negated:
    type: query
    from: Returns
    add:
      quantity: cast(-quantity, 'int')
  All: { type: merge, from: [Orders, Negated] }
  Recent:
    type: query
    from: All
    where: day >= $g_Since and country in ('DE', 'AT', 'CH')
  Sorted: { type: sort, from: Recent, order_by: [id, day desc] }
  Latest: { type: remove_duplicates, from: Sorted, keys: [id] }
  Checked:
    type: validation
    from: Latest
    rules:
      Has_Price: { check: price > 0 }
      Has_Product: { check: length(product) > ${number % 5} }
  Refused: { type: target, from: Checked.fail, file: out/refused_${number}.csv }
  Named:
    type: lookup
    from: Checked.pass
    reference: Customers
    on: Customers.id = customer_id
    add:
      customer: nvl(init_cap(name), 'unknown')
  Priced:
    type: query
    from: Named
    select:
      id:
      customer:
      product: upper(product)
      day:
      amount: cast(quantity * price * (1 - ${number % 20} / 100), 'decimal(20,2)')
  Banded: { type: query, from: Priced, add: { band: band(amount) } }
  Changes: { type: table_comparison, from: Banded, table: DWH.sale_${area}, keys: [id] }
  Load: { type: target, from: Changes, table: DWH.sale_${area} }
  Split:
    type: case
    from: Priced
    cases:
      Credits: amount < 0
  Credits: { type: target, from: Split.Credits, file: out/credits_${number}.csv }
  Daily:
    type: query
    from: Split.otherwise
    group_by: [day, product]
    select:
      day:
      product:
      orders: count(*)
      total: sum(amount)
  Sample: { type: peek, from: Daily, rows: 5 }
  Report: { type: target, from: Sample, table: DWH.daily_${number}, mode: recreate }
`;
}

/** Each ten dataflows share a format, two tables and a job. All share a function and a datastore. */
export function largeProject(dataflows: number) {
  const files: Record<string, string> = {
    'rowline.yaml': 'version: 1\nparameters: { $$Inbox: in }\n',
    'DWH.datastore.yaml': 'type: duckdb\npath: dwh.duckdb\n',
    'band.function.yaml': BAND,
  };
  for (let area = 0; area < dataflows / 10; area++) {
    const numbers = Array.from({ length: 10 }, (_, at) => area * 10 + at);
    for (const number of numbers) files[`area_${area}/Load_${number}.dataflow.yaml`] = dataflow(number, area);
    Object.assign(files, {
      [`area_${area}/Order_${area}.format.yaml`]: COLUMNS,
      [`area_${area}/DWH.sale_${area}.table.yaml`]: FACT,
      [`area_${area}/DWH.customer_${area}.table.yaml`]: CUSTOMER,
      [`area_${area}/Area_${area}.job.yaml`]: `variables: { $g_Since: date }\nsteps:\n${numbers.map((number) => `  - run: Load_${number}\n`).join('')}`,
    });
  }
  return files;
}
