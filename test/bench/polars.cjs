// The file flows in Polars, the fastest peer. It checks no length of a text and no scale of a decimal.
const pl = require('nodejs-polars');

const { col, lit, DataType } = pl;
const PRICE = DataType.Decimal(9, 2);

const orders = pl.scanCSV('orders.csv', {
  schema: {
    ...{ id: pl.Int64, customer_id: pl.Int32, ordered_on: pl.Date, status: pl.Utf8 },
    ...{ quantity: pl.Int32, price: PRICE, product: pl.Utf8, note: pl.Utf8 },
  },
});
const amount = col('quantity').mul(col('price'));

const FLOWS = {
  Filter_And_Map: () =>
    orders
      .filter(col('status').neq(lit('cancelled')))
      .select(
        'id',
        'ordered_on',
        col('ordered_on').date.year().alias('year'),
        col('product').str.toUpperCase(),
        amount.alias('amount'),
      ),
  Join_And_Aggregate: () =>
    orders
      .join(pl.scanCSV('customers.csv', { schema: { customer_id: pl.Int32, name: pl.Utf8, region: pl.Utf8 } }), {
        on: 'customer_id',
      })
      .groupBy(['region', 'status'])
      .agg(col('id').count().alias('orders'), amount.sum().alias('revenue'), col('ordered_on').max().alias('latest'))
      .sort(['region', 'status']),
  Sort: () => orders.sort([col('customer_id'), col('price').mul(-1), col('id')]),
};

FLOWS[process.argv[2]]().sinkCSV('by-hand.csv', { maintainOrder: true }).collectSync('streaming');
