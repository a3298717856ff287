// What a person would write without Rowline: start DuckDB from Node, and run the SQL that is given.
const { DuckDBInstance } = require('@duckdb/node-api');

async function main() {
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  await connection.run(process.argv[2]);
  connection.closeSync();
  instance.closeSync();
}

main();
