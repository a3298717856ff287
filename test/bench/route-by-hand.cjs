// What a person would write without Rowline: a route over a prepared query, with a connection for each request in hand.
const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');
const { DuckDBInstance } = require('@duckdb/node-api');

async function main(sql) {
  const instance = await DuckDBInstance.create('dwh.duckdb', { access_mode: 'READ_ONLY' });
  const free = [];
  const server = createServer(async (request, response) => {
    const { postal_code: code } = await json(request);
    const statement = free.pop() ?? (await (await instance.connect()).prepare(sql));
    statement.bindVarchar(1, code);
    const rows = (await statement.runAndReadAll()).getRowObjectsJS();
    free.push(statement);
    response.setHeader('content-type', 'application/json').end(JSON.stringify(rows));
  });
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
}

main(process.argv[2]);
