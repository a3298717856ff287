import { typeName } from '../../algebra/types';
import { keys, yamlOf, type Yaml } from '../../editor/yaml-text';
import type { Field, Source, SourceKey, Vault } from '../../project/vault/model';
import { businessKeyOf, hashesOf, type Hash } from '../../project/vault/stage';
import { writtenName } from '../../syntax/expression-parser';
import { namesOf } from '../../syntax/names';
import {
  dataflowFile,
  hashColumn,
  LOAD_DATE,
  query,
  RECORD_SOURCE,
  tableFile,
  target,
  zeroKey,
  type Generated,
  type Step,
  type TableColumn,
} from './writing';

const FOLDER = 'sources';
const ROUNDS = ['Hashed', 'Linked', 'Told_Apart'];

/** The table that holds a source's latest delivery with its hashes, and what fills it. */
export function stageOf(source: Source, vault: Vault): Generated[] {
  const { name, table, options } = source;
  const keyColumns = source.keys.flatMap(({ role }) =>
    role.hub.key.map(({ type }, at) => ({ name: businessKeyOf(role)[at] ?? '', type })),
  );
  const rounds = hashesOf(source, vault);
  const columns: TableColumn[] = [
    ...source.columns,
    ...keyColumns,
    ...rounds.flat().map((hash) => hashColumn(vault, hash.name)),
    LOAD_DATE,
    RECORD_SOURCE,
  ];

  const read = {
    type: 'source',
    table: options.table?.value,
    file: options.file && yamlOf(options.file.node),
    format: options.format?.value,
  };
  const steps: Record<string, Step> = { Delivered: read };
  const last = (): string => Object.keys(steps).at(-1) ?? '';
  if (options.add) steps.Added = query(last(), { add: yamlOf(options.add.node) });
  steps.Keyed = query(last(), {
    select: new Map<string, Yaml>([
      ...namesOf(source.columns).map((column) => [column, ''] as const),
      ...source.keys.flatMap(keyMappings),
      ['load_date', '$g_Load_Date'],
      ['record_source', `'${name}'`],
    ]),
  });
  for (const [at, round] of rounds.entries())
    steps[ROUNDS[at] ?? ''] = query(last(), { add: new Map(round.map((hash) => [hash.name, hashing(hash, vault)])) });
  steps.Stage = target(last(), table, 'recreate');

  const notEmpty = keys({
    check: '$Rows > 0',
    description: `The snapshot ${name} is empty, which would delete all that it has ever had. Deliver it whole.`,
  });
  const audit = keys({
    labels: keys({ $Rows: keys({ count: 'Delivered' }), $Checksum: keys({ checksum: 'Delivered' }) }),
    rules: options.snapshot ? [notEmpty] : undefined,
  });
  const skipping = {
    No_Rows: { type: 'row_generation', count: '0' },
    None: query('No_Rows', { select: new Map(columns.map((each) => [each.name, placeholderOf(each)])) }),
    Stage: target('None', table, 'recreate'),
  };
  return [
    tableFile({ table, description: source.description ?? `The latest delivery of ${name}.` }, FOLDER, columns),
    dataflowFile(`Stage_${name}`, FOLDER, `Reads ${name}, and computes its keys and hashes.`, steps, { audit }),
    ...(options.when
      ? [dataflowFile(`Skip_${name}`, FOLDER, `Empties the stage for a delivery without ${name}.`, skipping)]
      : []),
  ];
}

function placeholderOf({ type, isRequired }: TableColumn): string {
  if (!isRequired) return `cast(null, '${typeName(type)}')`;
  return type.kind === 'varchar' ? "''" : "cast('1900-01-01', 'datetime')";
}

function keyMappings({ role, values }: SourceKey): (readonly [string, Yaml])[] {
  return values.map((value, at) => [businessKeyOf(role)[at] ?? '', keyValue(value, role.hub.key[at] as Field)]);
}

/** In the hub's type, so that all sources give one hash. Blanks around a text are no part of it. */
function keyValue({ node, type }: SourceKey['values'][number], { type: wanted }: Field): string {
  const written = (yamlOf(node) as string).trim();
  const value = written.includes('#') ? `${written}\n` : written;
  const trimmed = type.kind === 'varchar' ? `nullif(trim(${value}), '')` : value;
  const isAlike = wanted.kind === 'varchar' ? type.kind === 'varchar' : typeName(type) === typeName(wanted);
  return isAlike ? trimmed : `cast(${trimmed}, '${typeName(wanted)}')`;
}

function hashing({ of, isKey }: Hash, vault: Vault): string {
  const columns = of.map(writtenName);
  const hash = `${vault.options.hash}(hash_input(${columns.join(', ')}))`;
  return isKey
    ? `ifthenelse(${columns.map((column) => `${column} is null`).join(' or ')}, ${zeroKey(vault)}, ${hash})`
    : hash;
}
