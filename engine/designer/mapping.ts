import { isUnknownColumns, type Column, type DeclaredColumn } from '../algebra/column';
import { typeName } from '../algebra/types';
import { notesOfKind, type Drafts } from '../editor/drafts';
import type { Note, Reading } from '../expressions/notes';
import { writtenName } from '../syntax/expression-parser';
import { qualifierOf } from '../syntax/links';
import { findNamed, nameKey, sameName } from '../syntax/names';
import { encloses, touches, type Span } from '../syntax/place';
import { shapeFor } from '../syntax/schema';
import { entriesIn, itemsIn, textOfKey, valueOfKey, type YamlNode } from '../syntax/yaml-tree';
import type { Problem } from './diagram';
import { inputsOf, typeOf } from './inputs';
import { BLANK, nodeAt, type Path } from './rewrite/paths';

/** How a query, or one output of a transformer, makes its columns. */
export interface Mapping {
  readonly path: Path;
  /** The link that has these columns. */
  readonly link: string;
  readonly inputs: readonly MappingInput[];
  readonly outputs: readonly OutputColumn[];
  /** The columns of the target that it feeds, if it feeds just one. */
  readonly wanted: readonly { readonly name: string; readonly type: string }[];
}

export interface MappingInput {
  readonly link: string;
  /** What qualifies its columns. */
  readonly name: string;
  readonly columns: readonly InputColumn[];
}

export interface InputColumn {
  readonly name: string;
  readonly type: string;
  /** How an expression names it. No other input column has the same. */
  readonly expression: string;
}

export interface OutputColumn {
  readonly name: string;
  readonly type: string;
  /** Empty where it takes the input column of its name. */
  readonly expression: string;
  /** Where a new expression for it is written. */
  readonly path: Path;
  /** The expressions of the input columns that it reads. */
  readonly reads: readonly string[];
  readonly problems: readonly Problem[];
}

interface Side extends MappingInput {
  readonly reading?: Reading;
}

export function mappingsOf(drafts: Drafts, file: string, step: Path, notes: readonly Note[]): Mapping[] {
  const node = nodeAt(drafts.root(file), step) ?? BLANK;
  const { keys = {} } = typeOf(node) ?? {};
  const name = String(step[1]);
  const outputs = keys.outputs && shapeFor(keys.outputs.schema, BLANK);
  const isSelecting =
    outputs?.kind === 'map' && outputs.of.shape.kind === 'record' && 'select' in outputs.of.shape.fields;
  const places: [Path, string][] = keys.select
    ? [[step, name]]
    : entriesIn(isSelecting ? valueOfKey(node, 'outputs') : undefined).map(({ key }) => [
        [...step, 'outputs', key.value],
        `${name}.${key.value}`,
      ]);
  const sides = places.length > 0 ? sidesOf(drafts, node, name, notes) : [];
  return places.map(([path, link]) => ({
    path,
    link,
    inputs: sides.map((side) => ({ link: side.link, name: side.name, columns: side.columns })),
    outputs: outputsOf(drafts, file, path, columnsOn(notes, link), sides, notes),
    wanted: wantedOf(notes, link),
  }));
}

function sidesOf(drafts: Drafts, step: YamlNode, reader: string, notes: readonly Note[]): Side[] {
  const readings = notesOfKind(notes, 'reads').filter((each) => each.reader === reader);
  const sides = inputsOf(drafts, step).flatMap(({ path, written }) => {
    const reading = readings.find(({ link }) => link.span.start === written?.span.start);
    const alias = textOfKey(nodeAt(step, path.slice(0, -1)), 'as')?.value;
    const columns = reading?.rows.columns.filter((column) => !isUnknownColumns(column)) ?? [];
    return written ? [{ link: written.value, name: alias ?? qualifierOf(written.value), reading, columns }] : [];
  });
  return sides.map((side) => ({
    ...side,
    columns: side.columns.map(({ name, type }) => ({
      name,
      type: typeName(type),
      expression: (sides.length > 1 ? [side.name, name] : [name]).map(writtenName).join('.'),
    })),
  }));
}

function columnsOn(notes: readonly Note[], link: string): readonly Column[] {
  const outputs = notesOfKind(notes, 'binds').flatMap(({ step, outputs: own }) =>
    own.map(({ name, rows }) => ({ name: name === undefined ? step.value : `${step.value}.${name}`, rows })),
  );
  return findNamed(outputs, link)?.rows.columns.filter((column) => !isUnknownColumns(column)) ?? [];
}

/** The text says which columns there are, so that one with a faulty expression is listed too. */
function outputsOf(
  drafts: Drafts,
  file: string,
  path: Path,
  bound: readonly Column[],
  sides: readonly Side[],
  notes: readonly Note[],
): OutputColumn[] {
  const node = nodeAt(drafts.root(file), path);
  const diagnostics = drafts.project.diagnosticsOf(file);
  const uses = notesOfKind(notes, 'uses').filter(
    ({ column, name }) => column && node && encloses(node.span, name.span),
  );
  const inputsBy = new Map(
    sides.flatMap(({ reading, columns }) =>
      columns.map((column) => [findNamed(reading?.rows.columns ?? [], column.name), column.expression] as const),
    ),
  );
  // A joined input's columns are copies of the link's.
  const inputOf = (column: Column | DeclaredColumn | undefined): string | undefined =>
    column && 'derivedFrom' in column ? (inputsBy.get(column) ?? inputsBy.get(column.derivedFrom[0])) : undefined;
  const output = (name: string, expression: string, at: Path, span: Span | undefined): OutputColumn => {
    const used = uses.filter(
      (each) =>
        span &&
        encloses(span, each.name.span) &&
        (expression === '' || each.name.span.start > span.start || at.length === 0),
    );
    const passed = findNamed(sides[0]?.columns ?? [], name)?.expression;
    const type = findNamed(bound, name)?.type;
    return {
      name,
      type: type && type.kind !== 'unknown' ? typeName(type) : '',
      expression,
      path: at.length > 0 ? at : [...path, 'select', name],
      reads: span ? used.flatMap(({ column }) => inputOf(column) ?? []) : passed ? [passed] : [],
      problems: diagnostics.filter((each) => span && touches(span, each.span.start)),
    };
  };
  const mapped = (key: string): OutputColumn[] =>
    entriesIn(valueOfKey(node, key)).map(({ key: name, value }) => {
      const span = { start: name.span.start, end: Math.max(name.span.end, value.span.end) };
      return output(name.value, value.kind === 'text' ? value.value : '', [...path, key, name.value], span);
    });
  const select = valueOfKey(node, 'select');
  if (select?.kind === 'map') return mapped('select');
  if (select) {
    const maps = notesOfKind(notes, 'maps');
    return itemsIn(select).map((item) => {
      const written = item.kind === 'text' ? item.value : '';
      const name = maps.find(({ span }) => span.start === item.span.start)?.column.name ?? written;
      return output(name, sameName(name, written) ? '' : written, [], item.span);
    });
  }
  const added = mapped('add');
  const passed = (sides[0]?.columns ?? []).map(
    ({ name }) => findNamed(added, name) ?? output(name, '', [...path, 'add', name], undefined),
  );
  const dropped = new Set(
    itemsIn(valueOfKey(node, 'drop') ?? BLANK).map((item) => nameKey('value' in item ? item.value : '')),
  );
  const renames = entriesIn(valueOfKey(node, 'rename'));
  return [...new Set([...passed, ...added])]
    .filter(({ name }) => !dropped.has(nameKey(name)))
    .map((column) => {
      const name = renames.find(({ value }) => value.kind === 'text' && sameName(value.value, column.name))?.key.value;
      const type = findNamed(bound, name ?? '')?.type;
      if (name === undefined) return column;
      return {
        ...column,
        name,
        type: type ? typeName(type) : '',
        expression: column.expression || writtenName(column.name),
      };
    });
}

function wantedOf(notes: readonly Note[], link: string): Mapping['wanted'] {
  const [only, other] = notesOfKind(notes, 'reads').filter((each) => sameName(each.link.value, link));
  const takes = notesOfKind(notes, 'binds').find(({ step }) => !other && step.value === only?.reader)?.takes ?? [];
  return takes.filter(({ isImplied }) => !isImplied).map(({ name, type }) => ({ name, type: typeName(type) }));
}
