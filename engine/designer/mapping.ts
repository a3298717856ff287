import { isUnknownColumns, type Column } from '../algebra/column';
import { typeName } from '../algebra/types';
import { notesOfKind, type Drafts } from '../editor/drafts';
import type { Note } from '../expressions/notes';
import { writtenName } from '../syntax/expression-parser';
import { qualifierOf } from '../syntax/links';
import { findNamed, sameName } from '../syntax/names';
import { entriesIn, textOfKey, valueOfKey, type YamlNode } from '../syntax/yaml-tree';
import { inputsOf, typeOf } from './inputs';
import { outputColumnsOf, type OutputColumn } from './output-columns';
import { outputsIn } from './outputs';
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
  /** Set for a column of a nested row, which follows that row's: how many rows it is inside. */
  readonly depth?: number;
}

export function mappingsOf(drafts: Drafts, file: string, step: Path, notes: readonly Note[]): Mapping[] {
  const [node, name] = [nodeAt(drafts.root(file), step) ?? BLANK, String(step[1])];
  const sides = sidesOf(drafts, node, name, notes);
  const expressions = new Map<Column, string>();
  const inputs = sides.map((side) => ({
    ...side,
    columns: side.columns.flatMap((column) => {
      const expression = (sides.length > 1 ? [side.name, column.name] : [column.name]).map(writtenName).join('.');
      expressions.set(column, expression);
      return withNested(column, expression, 0);
    }),
  }));
  return selectionsIn(node, name).map(({ within, link }) => {
    const path = [...step, ...within];
    const outputs = outputColumnsOf(nodeAt(node, within) ?? BLANK, path, {
      notes,
      expressions,
      passing: inputs[0]?.columns.filter(({ depth }) => !depth) ?? [],
      bound: findNamed(outputsIn(notes), link)?.rows.columns ?? [],
      problems: drafts.project.diagnosticsOf(file),
    });
    return { path, link, inputs, outputs, wanted: wantedOf(notes, link) };
  });
}

function withNested({ name, type }: Pick<Column, 'name' | 'type'>, expression: string, depth: number): InputColumn[] {
  const members = type.kind === 'record' ? type.members : [];
  return [
    { name, type: members.length > 0 ? 'row' : typeName(type), expression, ...(depth > 0 && { depth }) },
    ...members.flatMap((member) => withNested(member, `${expression}.${writtenName(member.name)}`, depth + 1)),
  ];
}

/** The parts of a step that may have a `select`: itself, or each of its outputs. */
function selectionsIn(step: YamlNode, name: string): { within: Path; link: string }[] {
  const { select, outputs } = typeOf(step)?.keys ?? {};
  if (select) return [{ within: [], link: name }];
  const shape = outputs?.schema.shape.kind === 'map' ? outputs.schema.shape.of.shape : undefined;
  const entries = shape?.kind === 'record' && shape.fields.select ? entriesIn(valueOfKey(step, 'outputs')) : [];
  return entries.map(({ key }) => ({ within: ['outputs', key.value], link: `${name}.${key.value}` }));
}

function sidesOf(
  drafts: Drafts,
  step: YamlNode,
  reader: string,
  notes: readonly Note[],
): { link: string; name: string; columns: Column[] }[] {
  const readings = notesOfKind(notes, 'reads').filter((each) => each.reader === reader);
  return inputsOf(drafts, step).flatMap(({ path, written }) => {
    const reading = readings.find(({ link }) => link.span.start === written?.span.start);
    const alias = textOfKey(nodeAt(step, path.slice(0, -1)), 'as')?.value;
    const columns = reading?.rows.columns.filter((column) => !isUnknownColumns(column)) ?? [];
    return written ? [{ link: written.value, name: alias ?? qualifierOf(written.value), columns }] : [];
  });
}

function wantedOf(notes: readonly Note[], link: string): Mapping['wanted'] {
  const [only, other] = notesOfKind(notes, 'reads').filter((each) => sameName(each.link.value, link));
  const takes = notesOfKind(notes, 'binds').find(({ step }) => !other && step.value === only?.reader)?.takes ?? [];
  return takes.filter(({ isImplied }) => !isImplied).map(({ name, type }) => ({ name, type: typeName(type) }));
}
