import type { Column } from '../algebra/column';
import { typeName } from '../algebra/types';
import { notesOfKind } from '../editor/drafts';
import type { Note } from '../expressions/notes';
import { writtenName } from '../syntax/expression-parser';
import { findNamed, sameName } from '../syntax/names';
import { encloses, spanning, touches, type Span } from '../syntax/place';
import { entriesIn, itemsIn, valueOfKey, type YamlNode } from '../syntax/yaml-tree';
import type { Problem } from './diagram';
import { BLANK, textOf, type Path } from './rewrite/paths';

export interface OutputColumn {
  readonly name: string;
  /** Empty where it is not known. */
  readonly type: string;
  /** Empty where it takes the input column of its name. */
  readonly expression: string;
  /** Where a new expression for it is written. */
  readonly path: Path;
  /** The expressions of the input columns that it reads. */
  readonly reads: readonly string[];
  readonly problems: readonly Problem[];
}

interface Known {
  readonly notes: readonly Note[];
  /** How an expression names each input column. */
  readonly expressions: ReadonlyMap<Column, string>;
  /** The columns of `from`. */
  readonly passing: readonly { readonly name: string; readonly expression: string }[];
  /** The output, as far as the compiler makes sense of it. */
  readonly bound: readonly Column[];
  readonly problems: readonly Problem[];
}

/** The text says which columns there are, so that one with a faulty expression is listed too. */
export function outputColumnsOf(node: YamlNode, path: Path, known: Known): OutputColumn[] {
  const select = valueOfKey(node, 'select');
  const columns = !select
    ? passedAndAdded(node, path, known)
    : select.kind === 'map'
      ? mapped(select, [...path, 'select'], known)
      : listed(select, [...path, 'select'], known);
  return columns.map((column) => {
    const type = findNamed(known.bound, column.name)?.type;
    return { ...column, type: type && type.kind !== 'unknown' ? typeName(type) : '' };
  });
}

type Untyped = Omit<OutputColumn, 'type'>;

function mapped(node: YamlNode | undefined, path: Path, known: Known): Untyped[] {
  return entriesIn(node).map(({ key, value }) => {
    const expression = textOf(value);
    const written = expression === '' ? key.span : value.span;
    return {
      name: key.value,
      expression,
      path: [...path, key.value],
      ...factsOf(written, spanning(key.span, written), known),
    };
  });
}

function listed(node: YamlNode, path: Path, known: Known): Untyped[] {
  const maps = notesOfKind(known.notes, 'maps');
  return itemsIn(node).map((item) => {
    const written = textOf(item);
    const name = maps.find(({ span }) => span.start === item.span.start)?.column.name ?? written;
    const expression = sameName(name, written) ? '' : written;
    return { name, expression, path: [...path, name], ...factsOf(item.span, item.span, known) };
  });
}

function passedAndAdded(node: YamlNode, path: Path, known: Known): Untyped[] {
  const added = mapped(valueOfKey(node, 'add'), [...path, 'add'], known);
  const passed = known.passing.map(
    ({ name, expression }) =>
      findNamed(added, name) ?? {
        name,
        expression: '',
        path: [...path, 'add', name],
        reads: [expression],
        problems: [],
      },
  );
  const dropped = itemsIn(valueOfKey(node, 'drop') ?? BLANK).map(textOf);
  const renames = entriesIn(valueOfKey(node, 'rename'));
  return [...new Set([...passed, ...added])]
    .filter(({ name }) => !dropped.some((each) => sameName(each, name)))
    .map((column) => {
      const name = renames.find(({ value }) => sameName(textOf(value), column.name))?.key.value;
      return name === undefined
        ? column
        : { ...column, name, expression: column.expression || writtenName(column.name) };
    });
}

function factsOf(
  expression: Span,
  entry: Span,
  { notes, expressions, problems }: Known,
): Pick<OutputColumn, 'reads' | 'problems'> {
  const reads: string[] = [];
  const used = notesOfKind(notes, 'uses').filter(({ name }) => encloses(expression, name.span));
  let end: number | undefined;
  for (const { column, name } of used) {
    // A joined input's columns are copies of the link's.
    const candidates = column && 'derivedFrom' in column ? [column, ...column.derivedFrom] : [];
    const [read] = candidates.flatMap((each) => expressions.get(each) ?? []);
    const isMember = column && candidates.length === 0 && end === name.span.start - 1;
    if (isMember) reads.push(`${reads.pop()}.${writtenName(column.name)}`);
    else if (read !== undefined) reads.push(read);
    end = isMember || read !== undefined ? name.span.end : undefined;
  }
  return { reads, problems: problems.filter(({ span }) => touches(entry, span.start)) };
}
