import type { DuckDBType } from '@duckdb/node-api';
import { DuckDBTypeId } from '@duckdb/node-api/lib/DuckDBTypeId';
import { typeName } from '../../algebra/types';
import { typeOf } from '../../connectors/duckdb/stored-types';
import type { Workbench } from '../../connectors/duckdb/workbench';
import type { DataFile } from '../../connectors/files/connector';
import { describe } from '../../connectors/parquet';
import type { Answers, Proposal, ProposedColumn } from './types';

export async function ofParquet(file: DataFile, _: Answers, bench: Workbench): Promise<Proposal> {
  const columns = (await describe(file, bench)).map(({ name, stored }) => columnOf(name.trim(), stored));
  return { keys: { type: 'parquet' }, columns, questions: [], notes: [] };
}

function columnOf(name: string, stored: DuckDBType): ProposedColumn {
  if (stored.typeId === DuckDBTypeId.LIST && stored.valueType.typeId !== DuckDBTypeId.LIST)
    return { ...columnOf(name, stored.valueType), keys: { list: 'true' } };
  if (stored.typeId === DuckDBTypeId.STRUCT)
    return { name, columns: stored.entryTypes.map((each, at) => columnOf(stored.entryNames[at] ?? '', each)) };
  const type = typeOf(stored.toString());
  return { name, type: type ? typeName(type) : 'varchar' };
}
