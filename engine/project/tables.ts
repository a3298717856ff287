import { tableName, type Table } from '../algebra/storage';
import { typeName } from '../algebra/types';
import { nameKey, namesOf, nearest, sameName } from '../syntax/names';
import type { Located } from '../syntax/place';
import { textOfKey } from '../syntax/yaml-tree';
import { jobsRunning } from './call-graph';
import { bindAlone } from './containers';
import { allSettingsOf } from './definitions/datastore';
import { tableNameParts } from './definitions/table';
import { FlowBinder } from './flow-binder';
import { sameJson } from './memo';
import type { ObjectFile } from './object-files';
import type { Sources } from './sources';
import { noteTable } from './table-notes';
import { Unit } from './unit';
import { bindVariables } from './variables';

/** How a step finds tables, which for a template table means compiling a part of another dataflow. */
interface Tables {
  find(reference: Located<string>, unit: Unit): Table | undefined;
  recreated(reference: Located<string>, columns: Table['columns'], unit: Unit): Table | undefined;
}

/** A target with `mode: recreate` or `view`. */
interface Maker {
  readonly table: string;
  readonly dataflow: ObjectFile;
  readonly step: string;
}

/** A table is what its file declares. Without a file it is a template table, and is what its target makes it. */
export const tables: Tables = {
  find(reference, unit) {
    if (unit.observe) noteTable(reference, unit.sources, unit.observe);
    if (!locate(reference, unit)) return undefined;
    const object = fileOf(reference.value, unit.sources);
    return object ? declared(object, unit) : template(reference, unit);
  },
  recreated(reference, columns, unit) {
    if (unit.observe)
      noteTable(reference, unit.sources, unit.observe, { file: unit.object.file, span: reference.span });
    const parts = locate(reference, unit);
    const object = parts && fileOf(reference.value, unit.sources);
    if (object) return declared(object, unit);
    return parts && { ...parts, columns, keys: [], create: false, template: true };
  },
};

function locate({ value, span }: Located<string>, unit: Unit): ReturnType<typeof tableNameParts> {
  const parts = tableNameParts(value);
  if (!parts) {
    const example = `${unit.sources.all('datastore')[0]?.name ?? 'Datastore'}.${value.replaceAll('.', '')}`;
    unit.report(
      'bad-value',
      span,
      `A table is named with its datastore, as in ${example}, and a schema between if it has one.`,
    );
    return undefined;
  }
  const datastore = unit.require('datastore', { value: parts.datastore, span });
  return datastore && { ...parts, datastore: datastore.name };
}

/** `main` is DuckDB's default schema, so `DWH.t` and `DWH.main.t` are one table. */
export function withoutMain(name: string): string {
  return name.replace(/^([^.]+)\.main\./i, '$1.');
}

export function tableKey(name: string): string {
  return nameKey(withoutMain(name));
}

export function fileOf(name: string, sources: Sources): ObjectFile | undefined {
  const key = tableKey(name);
  const spellings = [name, key, key.replace(/^([^.]+)(\.[^.]+)$/, '$1.main$2')];
  return spellings.reduce<ObjectFile | undefined>((found, each) => found ?? sources.find('table', each), undefined);
}

export function tableFilesOf(datastore: string, sources: Sources): ObjectFile[] {
  return sources.all('table').filter(({ name }) => sameName(name.replace(/\..*/s, ''), datastore));
}

function declared(object: ObjectFile, unit: Unit): Table | undefined {
  unit.use(object.file);
  const table = unit.sources.definition('table', object).value;
  if (!table?.columns.some(({ ignoresCase }) => ignoresCase)) return table;
  // Whoever has opted in to the database's collation needs no warning of it.
  const datastore = unit.sources.find('datastore', table.datastore);
  const options = datastore && unit.sources.definition('datastore', datastore).value;
  const isMeant = options && allSettingsOf(options).some(({ collation }) => collation === 'database');
  return isMeant ? { ...table, columns: table.columns.map((column) => ({ ...column, ignoresCase: false })) } : table;
}

function template({ value: name, span }: Located<string>, unit: Unit): Table | undefined {
  const { sources } = unit;
  const declare = `Declare its columns in ${name}.table.yaml`;
  const makers = makersByTable(sources).get(tableKey(name)) ?? [];
  const unreadable = makers.length === 0 ? unreadableNaming(name, sources) : undefined;
  if (unreadable) {
    unit.uses.add(unreadable.file);
    const message = `The columns of ${name} cannot be told: ${unreadable.file}, which may make it, has errors. Mend those first.`;
    unit.report('unknown-object', span, message);
    return undefined;
  }
  if (makers.length === 0) {
    const known = [
      ...namesOf(sources.all('table')),
      ...[...makersByTable(sources).values()].flat().map(({ table }) => table),
    ];
    const prefix = nameKey(name.slice(0, name.indexOf('.') + 1));
    const near = nearest(
      name.slice(prefix.length),
      known.filter((each) => nameKey(each).startsWith(prefix)).map((each) => each.slice(prefix.length)),
    );
    const advice = near
      ? `Did you mean '${name.slice(0, prefix.length)}${near}'?`
      : `${declare}, or load it with \`mode: recreate\`.`;
    unit.report('unknown-object', span, `There is no table '${name}'. ${advice}`);
    return undefined;
  }
  // A step that makes the table again from itself does not say what it is, if another does.
  const independent = makers.filter((maker) => !sources.memo.isRunning('template', keyOf(maker)));
  const made = independent.flatMap((maker) => {
    const table = madeBy(sources, maker);
    return table ? [{ maker, table }] : [];
  });
  const sound = made.filter(({ table }) => table.columns.every(({ type }) => type.kind !== 'unknown'));
  const [first] = sound;
  const other = sound.find(({ table }) => shapeOf(table) !== shapeOf(first?.table ?? table));
  if (first && other) {
    const names = [first, other].map(({ maker }) => `${maker.dataflow.name}.${maker.step}`).join(' and ');
    unit.report(
      'type-mismatch',
      span,
      `${names} recreate ${tableName(first.table)} with different columns. ${declare}.`,
    );
    return undefined;
  }
  if (first) return first.table;
  for (const { dataflow } of makers) unit.uses.add(dataflow.file);
  const steps = makers.map(({ dataflow, step }) => `${dataflow.name}.${step}`).join(', ');
  const cause = `the input of ${steps} is faulty, or comes from this table`;
  const advice = `Mend that step, or declare them in ${name}.table.yaml.`;
  unit.report('unknown-object', span, `The columns of ${name} cannot be told: ${cause}. ${advice}`);
  return undefined;
}

/** A dataflow or container that speaks of the table, and is too faulty to have steps. */
function unreadableNaming(table: string, sources: Sources): ObjectFile | undefined {
  const mayMake = (text: string): boolean =>
    /recreate|view/.test(text) && text.split(/[\s,{}'"]/).includes(nameKey(table));
  return [...sources.all('runnable'), ...sources.all('container')].find(
    (object) =>
      (object.kind === 'dataflow' || object.kind === 'container') &&
      sources.steps(object).length === 0 &&
      mayMake(nameKey(sources.text(object.file))),
  );
}

function shapeOf({ columns }: Table): string {
  return columns
    .map(({ name, type }) => `${nameKey(name)} ${typeName(type)}`)
    .sort()
    .join();
}

function keyOf({ dataflow, step }: Maker): string {
  return `${dataflow.file} ${step}`;
}

/** Binds just the steps that feed the target. Their problems are reported when their own dataflow is compiled. */
function madeBy(sources: Sources, maker: Maker): Table | undefined {
  const { dataflow, step } = maker;
  const compute = (): Table | undefined => {
    const unit = new Unit(sources, dataflow, jobsRunning(sources, dataflow)[0]);
    const binder =
      dataflow.kind === 'container'
        ? bindAlone(unit)
        : new FlowBinder(sources.steps(dataflow), unit.scope(bindVariables(unit)), unit);
    const load = binder?.bindOne(step)?.load;
    return load?.kind === 'table' ? load.table : undefined;
  };
  return sources.memo.get('template', keyOf(maker), compute, sameJson);
}

export function makersByTable(sources: Sources): ReadonlyMap<string, readonly Maker[]> {
  return sources.memo.get('makers', '', () => {
    const makers = new Map<string, Maker[]>();
    for (const maker of [...sources.all('runnable'), ...sources.all('container')].flatMap((object) =>
      makersIn(sources, object),
    )) {
      makers.set(tableKey(maker.table), [...(makers.get(tableKey(maker.table)) ?? []), maker]);
    }
    return makers;
  });
}

function makersIn(sources: Sources, dataflow: ObjectFile): Maker[] {
  const compute = (): Maker[] =>
    sources
      .steps(dataflow)
      .filter(
        ({ value }) => /^(recreate|view)$/i.test(textOfKey(value, 'mode')?.value ?? '') && textOfKey(value, 'table'),
      )
      .map(({ name, value }) => ({ table: textOfKey(value, 'table')?.value ?? '', dataflow, step: name }));
  return sources.memo.get('makers in', dataflow.file, compute, sameJson);
}
