// What a person would write without Rowline: a route over a prepared query, with a connection for each request in hand.
const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');
const { DuckDBInstance } = require('@duckdb/node-api');

/** Rowline's query takes a list of rows, and gives each row of the reply as JSON. */
async function main(sql, isRowlines) {
  const instance = await DuckDBInstance.create('dwh.duckdb', { access_mode: 'READ_ONLY' });
  const free = [];
  const server = createServer(async (request, response) => {
    const { postal_code: code } = await json(request);
    const { connection = await instance.connect(), statement = await connection.prepare(sql) } = free.pop() ?? {};
    statement.bindVarchar(1, isRowlines ? JSON.stringify([{ f0: code }]) : code);
    const result = await statement.runAndReadAll();
    free.push({ connection, statement });
    response
      .setHeader('content-type', 'application/json')
      .end(isRowlines ? `[${result.getRowsJS().join()}]` : JSON.stringify(result.getRowObjectsJS()));
  });
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
}

main(...process.argv.slice(2));
