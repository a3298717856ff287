import { available, useServer } from '../support/servers';
import { loads } from './contract/loads';
import { pushdown } from './contract/pushdown';
import { quality } from './contract/quality';
import { scripts } from './contract/scripts';
import { tables } from './contract/tables';
import { values } from './contract/values';
import { vault } from './contract/vault';

// One suite for every kind of datastore. DuckDB takes part too, and so shows that the others are asked for nothing else.
for (const name of available('duckdb', 'postgres', 'mysql', 'sqlserver', 'trino', 'odbc')) {
  describe(`a datastore on ${name}`, function () {
    this.timeout(300_000);
    const fresh = useServer(name);
    for (const part of [values, loads, pushdown, scripts, tables, quality, vault])
      describe(part.name, () => part(name, fresh));
  });
}
