import { Failure } from '../../algebra/failure';
import type { Database, ListedTable } from '../../connectors/database';
import { canNameFile, fileFor } from '../../editor/actions/new-files';
import { keys, lineEndOf, mappingLines, type Yaml } from '../../editor/yaml-text';
import type { ObjectFile } from '../../project/object-files';
import type { Sources } from '../../project/sources';
import { fileOf } from '../../project/tables';
import type { Launch } from '../../runtime/launch';
import { inDatastore } from '../../runtime/query';
import { nameKey, sameName, suggestion } from '../../syntax/names';
import { columnYaml, declarationOf, foreignKeysYaml, referenceTo } from './declaration';
import type { DatabaseTable, FileChanges } from './types';

/** The tables and views of a datastore. That it gives any shows that the datastore can be reached. */
export function listTables(launch: Launch, datastore: string): Promise<DatabaseTable[]> {
  return inDatastore(launch, datastore, async (database) =>
    (await tablesOf(database)).map((table) => {
      const name = referenceTo(database.address.datastore, table);
      return { name, isView: table.isView, hasFile: fileOf(name, launch.project.sources) !== undefined };
    }),
  );
}

/** Files for the tables that these names or masks stand for, such as `customer` or `sales.*`. */
export function importTables(launch: Launch, datastore: string, masks: readonly string[]): Promise<FileChanges> {
  const { sources } = launch.project;
  return inDatastore(launch, datastore, async (database) => {
    const object = sources.find('datastore', datastore) as ObjectFile;
    const all = await tablesOf(database);
    const chosen = new Set(masks.flatMap((mask) => matching(mask, all, database)));
    const [texts, notes]: [[string, string][], string[]] = [[], []];
    for (const table of chosen) {
      const name = referenceTo(object.name, table);
      const obstacle = obstacleTo(
        name,
        table,
        sources,
        texts.map(([file]) => file),
        object,
      );
      const stored = obstacle === undefined ? await database.describe(table) : undefined;
      if (!stored) {
        notes.push(`${name} is left out, because ${obstacle ?? 'it is gone'}.`);
        continue;
      }
      const found = await declarationOf(database, stored);
      const columns = new Map<string, Yaml>();
      for (const { type, ...column } of found.columns) {
        const isTwice = [...columns.keys()].some((other) => sameName(other, column.name));
        if (type && !isTwice) columns.set(column.name, columnYaml(column, type, found.keys));
        else
          notes.push(
            `${name}.${column.name} is left out, because ${type ? 'names ignore letter case' : `Rowline has no type for ${column.sqlType}`}.`,
          );
      }
      const isDeclared = (names: readonly string[]): boolean =>
        names.length > 0 && names.every((each) => columns.has(each));
      const references = found.foreignKeys.filter((key) => isDeclared(key.columns));
      const content = keys({
        keys: isDeclared(found.keys) ? found.keys : undefined,
        columns,
        foreign_keys: references.length > 0 ? foreignKeysYaml(references) : undefined,
      });
      const end = lineEndOf(sources.text(object.file));
      if (columns.size > 0)
        texts.push([
          fileFor({ sources }, object.file, { name, kind: 'table' }),
          mappingLines(content, 1).join(end) + end,
        ]);
    }
    return { texts, notes };
  });
}

async function tablesOf(database: Database): Promise<ListedTable[]> {
  await database.open('read');
  return database.tables();
}

function matching(mask: string, all: readonly ListedTable[], database: Database): ListedTable[] {
  const pattern = new RegExp(
    `^${mask
      .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
      .replaceAll('*', '.*')
      .replaceAll('?', '.')}$`,
    'is',
  );
  const nameOf = ({ schema, name }: ListedTable): string => (schema === undefined ? name : `${schema}.${name}`);
  // A table of the default schema may be named with it too.
  const [schema = '', name = ''] = mask.split('.');
  const isHome = mask.includes('.') && database.identityOf({ schema, name }) === database.identityOf({ name });
  const found = all.filter((table) =>
    pattern.test(isHome && table.schema === undefined ? `${schema}.${table.name}` : nameOf(table)),
  );
  if (found.length > 0) return found;
  throw new Failure(
    'database',
    `${database.address.datastore} has no table or view '${mask}'.${suggestion(mask, all.map(nameOf))}`,
  );
}

function obstacleTo(
  name: string,
  table: ListedTable,
  sources: Sources,
  made: readonly string[],
  datastore: ObjectFile,
): string | undefined {
  const known = fileOf(name, sources);
  if (known) return `it has the file ${known.file} already. Reconcile that`;
  if (!canNameFile(name) || `${table.schema}${table.name}`.includes('.'))
    return 'no file can have its name. Read it with a SQL source';
  const file = fileFor({ sources }, datastore.file, { name, kind: 'table' });
  return made.map(nameKey).includes(nameKey(file)) ? 'another table has its name in another letter case' : undefined;
}
