export const DIMENSION_ROWS = 1_000_000;

const ATTRIBUTES = ['name', 'street', 'city', 'country', 'email', 'segment', 'born', 'credit'];
const TYPES = [...Array<string>(6).fill('varchar'), 'date', 'decimal(9,2)'];
const DEFINITION = ATTRIBUTES.map((name, at) => `${name} ${TYPES[at]}`).join(', ');

/** Whoever has changed has moved. */
const customer = (id: string, changed: string) => `${id} AS customer_id, 'customer ' || ${id} AS name,
  (hash(${id}, 3) % 200) || ' street ' || (hash(${id}, 4) % 9000 + (${changed})::INT) AS street,
  'city ' || (hash(${id}) % 5000 + (${changed})::INT) AS city, 'country ' || (hash(${id}) % 40) AS country,
  md5(${id}::VARCHAR)[:10] || '@example.com' AS email, ['retail', 'trade', 'public'][1 + (hash(${id}, 5) % 3)::INT] AS segment,
  DATE '1950-01-01' + (hash(${id}, 6) % 20000)::INT AS born, (hash(${id}, 7) % 500 * 100)::DECIMAL(9,2) AS credit`;

/** A dimension and a snapshot of it, in the database `start`. Every round starts from a copy of that. */
export const dimensionOf = (rows: number) => `
  ATTACH 'start.duckdb'; USE start;
  CREATE TABLE dim (
    id BIGINT PRIMARY KEY, customer_id INT, ${DEFINITION}, valid_from DATE, valid_to DATE, is_current VARCHAR);
  INSERT INTO dim SELECT i + 1, ${customer('i', 'false')}, '2020-01-01', '9999-12-31', 'Y' FROM range(${rows}) t(i);
  CREATE TABLE snapshot AS SELECT ${customer('i::INT', 'hash(i, 1) % 10 = 0')} FROM range(${rows}) t(i) ORDER BY hash(i, 2)`;

export const PREPARE = `${dimensionOf(DIMENSION_ROWS)};
  CREATE TABLE customer (customer_id INT PRIMARY KEY, ${DEFINITION});
  INSERT INTO customer SELECT customer_id, ${ATTRIBUTES.join()} FROM dim;
  CREATE TABLE delta AS SELECT ${customer('i::INT', 'true')} FROM range(${DIMENSION_ROWS / 2}, ${DIMENSION_ROWS * 1.5}) t(i);
  CREATE TABLE sale AS SELECT i AS sale_id, (hash(i) % ${DIMENSION_ROWS * 1.01})::INT AS customer_id,
    ((hash(i, 4) % 100000)::INT * 0.01)::DECIMAL(9,2) AS amount FROM range(${DIMENSION_ROWS * 5}) t(i)`;

interface Workload {
  steps: string;
  /** SQL that does the same, or another dataflow. */
  rival: { sql: string } | { dataflow: string };
  /** Has to give the same rows after either. */
  result: string;
  goal?: number;
}

const BAND = "decode(amount < 10, 'small', amount < 100, 'medium', customer_id % 2 = 0, 'large', 'huge')";

const banded = (expression: string) => `
  Sales: { type: source, table: DWH.sale }
  Banded: { type: query, from: Sales, select: { sale_id: sale_id, band: "${expression}" } }
  Load: { type: target, from: Banded, table: DWH.banded, mode: recreate }`;

const transformed = (variables: string, table: string) => `
  Rows: { type: source, table: DWH.snapshot }
  Sorted: { type: sort, from: Rows, order_by: [city, customer_id] }
  Counted:
    type: transformer
    from: Sorted
    variables:
      ${variables}
      $city: { type: varchar, value: city }
    outputs: { All: { select: { customer_id: customer_id, figure: $figure } } }
  Load: { type: target, from: Counted.All, table: DWH.${table}, mode: recreate }`;

const windowed = (figure: string, table: string) => ({
  rival: {
    sql: `CREATE TABLE ${table} AS SELECT customer_id, (${figure} OVER (PARTITION BY city ORDER BY customer_id))::BIGINT FROM snapshot`,
  },
  result: `FROM ${table}`,
});

export const WORKLOADS: Record<string, Workload> = {
  Type_2: {
    steps: `
  Rows: { type: source, table: DWH.snapshot }
  Changes: { type: table_comparison, from: Rows, table: DWH.dim, keys: [customer_id], generated_key: id }
  Versions:
    { type: history_preserving, from: Changes, effective: 2026-01-01, valid_from: valid_from, valid_to: valid_to, current_flag: is_current }
  Keyed: { type: key_generation, from: Versions, table: DWH.dim, column: id }
  Load: { type: target, from: Keyed, table: DWH.dim }`,
    rival: {
      sql: `BEGIN;
        CREATE TEMP TABLE changed AS SELECT s.*, d.id FROM snapshot s LEFT JOIN dim d ON d.customer_id = s.customer_id AND d.is_current = 'Y'
          WHERE d.id IS NULL OR ${ATTRIBUTES.map((name) => `d.${name} IS DISTINCT FROM s.${name}`).join(' OR ')};
        UPDATE dim SET valid_to = '2026-01-01', is_current = 'N' FROM changed WHERE dim.id = changed.id;
        INSERT INTO dim SELECT (SELECT max(id) FROM dim) + row_number() OVER (ORDER BY customer_id), customer_id, ${ATTRIBUTES.join()},
          '2026-01-01', '9999-12-31', 'Y' FROM changed;
        COMMIT`,
    },
    result: 'FROM dim',
    goal: 1.5,
  },
  Upsert: {
    steps: `
  Rows: { type: source, table: DWH.delta }
  Load: { type: target, from: Rows, table: DWH.customer, mode: upsert }`,
    rival: {
      sql: `MERGE INTO customer USING delta USING (customer_id)
        WHEN MATCHED THEN UPDATE SET ${ATTRIBUTES.map((name) => `${name} = delta.${name}`).join()}
        WHEN NOT MATCHED THEN INSERT`,
    },
    result: 'FROM customer',
    goal: 1.5,
  },
  Lookup: {
    steps: `
  Sales: { type: source, table: DWH.sale }
  Customers: { type: source, table: DWH.dim }
  Keyed:
    type: lookup
    from: Sales
    reference: Customers
    on: Customers.customer_id = Sales.customer_id and is_current = 'Y'
    add: { customer_key: "nvl(id, -1)" }
  Load: { type: target, from: Keyed, table: DWH.fact, mode: recreate }`,
    rival: {
      sql: `CREATE TABLE fact AS SELECT s.*, coalesce(d.id, -1) FROM sale s
        LEFT JOIN dim d ON d.customer_id = s.customer_id AND d.is_current = 'Y'`,
    },
    result: 'FROM fact',
    goal: 1.5,
  },
  // The two compile to the same SQL, so the goal leaves room for noise alone.
  Function: {
    steps: banded('band(amount, customer_id)'),
    rival: { dataflow: 'Inline' },
    result: 'FROM banded',
    goal: 1.1,
  },
  Transformer: {
    steps: transformed('$figure: { type: bigint, value: "ifthenelse(city = $city, 0, 1)" }', 'flagged'),
    ...windowed('1 = row_number()', 'flagged'),
  },
  Running_Total: {
    steps: transformed(
      '$figure: { type: bigint, value: "ifthenelse(city = $city, $figure, 0) + customer_id" }',
      'summed',
    ),
    ...windowed('sum(customer_id)', 'summed'),
  },
};

const CUSTOMER = `customer_id: int, ${ATTRIBUTES.map((name, at) => `${name}: "${TYPES[at]}"`).join(', ')}`;

export const WAREHOUSE = {
  ...Object.fromEntries(
    Object.entries(WORKLOADS).map(([name, { steps }]) => [`${name}.dataflow.yaml`, `steps:${steps}`]),
  ),
  'Inline.dataflow.yaml': `steps:${banded(BAND)}`,
  'band.function.yaml': `parameters: { $p_Amount: "decimal(9,2)", $p_Customer: int }
returns: varchar
script: |
  if ($p_Amount < 10) return 'small';
  if ($p_Amount < 100) return 'medium';
  if ($p_Customer % 2 = 0) return 'large'; else return 'huge';`,
  'DWH.dim.table.yaml': `keys: [id]\ncolumns: { id: bigint, ${CUSTOMER}, valid_from: date, valid_to: date, is_current: varchar(1) }`,
  'DWH.customer.table.yaml': `keys: [customer_id]\ncolumns: { ${CUSTOMER} }`,
  'DWH.snapshot.table.yaml': `columns: { ${CUSTOMER} }`,
  'DWH.delta.table.yaml': `columns: { ${CUSTOMER} }`,
  'DWH.sale.table.yaml': 'columns: { sale_id: bigint, customer_id: int, amount: "decimal(9,2)" }',
};
