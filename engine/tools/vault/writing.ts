import { typeName, type Type } from '../../algebra/types';
import { titleOf } from '../../designer/names';
import { keys, type Yaml } from '../../editor/yaml-text';
import type { Kind } from '../../project/object-files';
import { tableIn, type Field, type Part, type Vault } from '../../project/vault/model';
import { writtenName } from '../../syntax/expression-parser';

/** An object that a vault stands for. */
export interface Generated {
  readonly name: string;
  readonly kind: Kind;
  readonly folder: string;
  readonly content: Yaml;
}

export type Step = Readonly<Record<string, Yaml | undefined>>;
export type Steps = Readonly<Record<string, Step>>;

export interface TableColumn extends Field {
  readonly isRequired?: boolean;
}

export const LOAD_DATE: TableColumn = { name: 'load_date', type: { kind: 'datetime' }, isRequired: true };
export const NAME: Type = { kind: 'varchar', length: 64 };
export const RECORD_SOURCE: TableColumn = { name: 'record_source', type: NAME, isRequired: true };

export function hashColumn({ options }: Vault, name: string): TableColumn {
  return { name, type: { kind: 'varchar', length: hashLength(options) }, isRequired: true };
}

/** As a constant of an expression. */
export function zeroKey({ options }: Vault): string {
  return `'${'0'.repeat(hashLength(options))}'`;
}

function hashLength({ hash }: Vault['options']): number {
  return hash === 'md5' ? 32 : 64;
}

/** The vault's own tables. */
export function ownTable({ options, object }: Vault, name: 'delivery' | 'batch' | 'error'): string {
  return tableIn(options, `${object.name}_${name}`);
}

export function bareName(table: string): string {
  return table.replace(/.*\./, '');
}

/** That of the dataflow that loads a table. */
export function loadName({ table }: Pick<Part, 'table'>): string {
  return `Load_${titleOf(bareName(table))}`;
}

export function tableFile(
  { table, description }: Pick<Part, 'table' | 'description'>,
  folder: string,
  columns: readonly TableColumn[],
  key: readonly string[] = [],
  references: readonly (readonly [column: string, table: string, key: string])[] = [],
): Generated {
  const typed = ({ name, type, isRequired }: TableColumn): Yaml =>
    isRequired && !key.includes(name) ? keys({ type: typeName(type), nullable: 'false' }) : typeName(type);
  const content = keys({
    description,
    create: 'true',
    keys: key.length > 0 ? key : undefined,
    columns: new Map(columns.map((column) => [column.name, typed(column)])),
    foreign_keys: unlessEmpty(
      references.map(([column, other, own]) => keys({ columns: column, table: other, keys: own })),
    ),
  });
  return { name: table, kind: 'table', folder, content };
}

export function dataflowFile(
  name: string,
  folder: string,
  description: string,
  steps: Steps,
  more: Step = {},
): Generated {
  const { parameters, ...rest } = more;
  const own = new Map(Object.entries(steps).map(([step, options]) => [step, keys(options)]));
  return { name, kind: 'dataflow', folder, content: keys({ description, parameters, steps: own, ...rest }) };
}

export function source(table: string): Step {
  return { type: 'source', table };
}

export function query(from: string, options: Step): Step {
  return { type: 'query', from, ...options };
}

export function target(from: string, table: string, mode?: string): Step {
  return { type: 'target', from, table, mode };
}

/** One step that merges these, or none if there is just one. */
export function merged(name: string, links: readonly string[]): { steps: Steps; link: string } {
  const [only = '', other] = links;
  return other === undefined
    ? { steps: {}, link: only }
    : { steps: { [name]: { type: 'merge', from: links } }, link: name };
}

export function columnIn(step: string, column: string): string {
  return `${step}.${writtenName(column)}`;
}

/** A join on the columns that both steps have, or on pairs of theirs. */
export function joining(
  kind: 'inner' | 'left',
  from: string,
  other: string,
  columns: readonly (string | readonly [string, string])[],
): Yaml {
  const tests = columns.map((each) => {
    const [own, theirs] = typeof each === 'string' ? [each, each] : each;
    return `${columnIn(other, theirs)} = ${columnIn(from, own)}`;
  });
  return keys({ [kind]: other, on: tests.join(' and ') });
}

/** The rows that have no partner in the other step. */
export function lacking(from: string, other: string, columns: readonly [string, ...string[]]): Step {
  return query(from, {
    join: [joining('left', from, other, columns)],
    where: `${columnIn(other, columns[0])} is null`,
  });
}

export function unlessEmpty<T>(list: readonly T[]): readonly T[] | undefined {
  return list.length > 0 ? list : undefined;
}
