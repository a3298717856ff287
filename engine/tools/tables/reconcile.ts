import type { DeclaredColumn } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import { tableName, type ForeignKey, type Table } from '../../algebra/storage';
import { sameType, typeName, type Type } from '../../algebra/types';
import { findStored, sameKeys } from '../../connectors/drift';
import { Rewrite } from '../../designer/rewrite';
import { Refusal, textsAfter } from '../../editor/changes';
import { Drafts } from '../../editor/drafts';
import { flowText, keys, yamlOf, isMapping, type Yaml } from '../../editor/yaml-text';
import type { ObjectFile } from '../../project/object-files';
import type { Launch } from '../../runtime/launch';
import { inDatastore } from '../../runtime/query';
import { findNamed, nameKey } from '../../syntax/names';
import { columnYaml, declarationOf, foreignKeysYaml, marksOf, type Declaration, type FoundColumn } from './declaration';
import type { Drift, Reconciliation } from './types';

interface Difference extends Omit<Drift, 'table'> {
  readonly mend?: (rewrite: Rewrite) => void;
}

/** How these tables of one datastore have drifted from their files, and the texts that would follow them. */
export function reconcile(launch: Launch, datastore: string, objects: readonly ObjectFile[]): Promise<Reconciliation> {
  const { sources } = launch.project;
  return inDatastore(launch, datastore, async (database) => {
    await database.open('read');
    const result = { drifts: [] as Drift[], texts: [] as [string, string][], notes: [] as string[] };
    for (const object of objects) {
      const table = sources.definition('table', object).value;
      if (!table) throw new Failure('execution', `${object.file} has errors. Run \`rowline validate\` to see them.`);
      const stored = await database.describe(table);
      const missing = table.create ? [] : [{ part: '', inFile: 'declared', inDatabase: 'missing' }];
      const differences: Difference[] = stored
        ? differencesOf(table, await declarationOf(database, stored, table.columns), stored.isView)
        : missing;
      result.drifts.push(
        ...differences.map(({ part, inFile, inDatabase }) => ({ table: tableName(table), part, inFile, inDatabase })),
      );
      const drafts = new Drafts([[object.file, sources.text(object.file)]]);
      try {
        const { change } = Rewrite.of(drafts, object.file, (rewrite) =>
          differences.forEach(({ mend }) => mend?.(rewrite)),
        );
        for (const [file, text = ''] of textsAfter(drafts, change)) result.texts.push([file, text]);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        result.notes.push(`${object.file} cannot be changed safely, as with a YAML alias. Change it yourself.`);
      }
    }
    return result;
  });
}

function differencesOf(table: Table, found: Declaration, isView: boolean): Difference[] {
  const differences: Difference[] = [];
  for (const column of found.columns) {
    const declared = findNamed(table.columns, column.name);
    const { type, name } = column;
    if (declared && findStored(found, declared.name) === column)
      differences.push(...columnDifferences(declared, column, table, found, isView));
    else if (!declared && type) {
      const written = columnYaml(column, type, found.keys);
      differences.push({
        part: name,
        inFile: 'missing',
        inDatabase: shown(written),
        mend: (rewrite) => rewrite.set(['columns', name], written),
      });
    }
  }
  const gone = table.columns.filter(({ name }) => !findStored(found, name));
  for (const { name, type } of gone)
    differences.push({
      part: name,
      inFile: typeName(type),
      inDatabase: 'missing',
      mend: (rewrite) => rewrite.remove(['columns', name], true),
    });

  // A file may declare keys that the database was not told of.
  const isKept = (names: readonly string[]): boolean => !names.some((name) => findNamed(gone, name));
  const tableKeys = found.keys.length > 0 ? found.keys : isKept(table.keys) ? table.keys : [];
  if (!sameKeys(tableKeys, table.keys)) differences.push(listDifference('keys', table.keys, tableKeys));
  const own = table.foreignKeys ?? [];
  const references = found.foreignKeys.length > 0 ? found.foreignKeys : own.filter((key) => isKept(key.columns));
  const summary = (all: readonly ForeignKey[]): string[] =>
    all.map((key) => nameKey(JSON.stringify([key.columns, key.table, key.keys])));
  if (!sameKeys(summary(own), summary(references)))
    differences.push(listDifference('foreign_keys', foreignKeysYaml(own), foreignKeysYaml(references)));
  return differences;
}

function listDifference(part: string, inFile: Yaml, inDatabase: Yaml): Difference {
  const isEmpty = (list: Yaml): boolean => Array.isArray(list) && list.length === 0;
  const mend = (rewrite: Rewrite): void =>
    isEmpty(inDatabase) ? rewrite.remove([part]) : rewrite.set([part], inDatabase);
  return {
    part,
    inFile: isEmpty(inFile) ? 'none' : shown(inFile),
    inDatabase: isEmpty(inDatabase) ? 'none' : shown(inDatabase),
    mend,
  };
}

function columnDifferences(
  declared: DeclaredColumn,
  column: FoundColumn,
  table: Table,
  found: Declaration,
  isView: boolean,
): Difference[] {
  const { name: part } = declared;
  if (!column.type)
    return [{ part, inFile: typeName(declared.type), inDatabase: `${column.sqlType}, which Rowline has no type for` }];
  const marks = marksOf(column, found.keys);
  // A file may be stricter than the database. A table that Rowline makes has the server's collation, and perhaps no identity.
  const wanted = [
    [
      'type',
      typeName(declared.type),
      isSameType(declared, column.type) ? typeName(declared.type) : typeName(column.type),
    ],
    ['nullable', declared.nullable ? undefined : 'false', declared.nullable ? marks.nullable : 'false'],
    [
      'identity',
      declared.isIdentity ? 'true' : undefined,
      declared.isIdentity && table.create ? 'true' : marks.identity,
    ],
    ['computed', declared.isComputed ? 'true' : undefined, isView && declared.isComputed ? 'true' : marks.computed],
    [
      'ignores_case',
      declared.ignoresCase ? 'true' : undefined,
      table.create && !declared.ignoresCase ? undefined : marks.ignores_case,
    ],
  ] as const;
  const changed = wanted.filter(([, inFile, inDatabase]) => inFile !== inDatabase);
  if (changed.length === 0) return [];
  const said = (at: 1 | 2): string =>
    changed
      .map((each) => (each[0] === 'type' ? each[at] : `${each[0]}: ${each[at] ?? each[0] === 'nullable'}`))
      .join(', ');
  const mend = (rewrite: Rewrite): void => {
    const path = ['columns', part];
    const node = rewrite.at(path);
    if (node && isMapping(yamlOf(node))) {
      for (const [key, , value] of changed)
        void (value === undefined ? rewrite.remove([...path, key]) : rewrite.set([...path, key], value));
      return;
    }
    const all = keys(
      Object.fromEntries(
        wanted.flatMap(([key, inFile, value]) => (key === 'type' || inFile !== value ? [[key, value]] : [])),
      ),
    );
    rewrite.set(path, all.size > 1 ? all : wanted[0][2]);
  };
  return [{ part, inFile: said(1), inDatabase: said(2), mend }];
}

/** A file may limit text that the database does not, and no server has keys of any length. */
function isSameType({ type, isKey, isRounded }: DeclaredColumn, stored: Type): boolean {
  if (
    type.kind === 'varchar' &&
    stored.kind === 'varchar' &&
    (stored.length === undefined || (isKey && type.length === undefined))
  )
    return true;
  return sameType(type, stored) || (isRounded === true && type.kind === stored.kind);
}

function shown(value: Yaml): string {
  return typeof value === 'string' ? value : flowText(value);
}
