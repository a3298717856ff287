import { nameInFile, type DeclaredColumn } from '../algebra/column';
import { describedAll, offers, usesColumn } from '../expressions/notes';
import { findNamed, nameKey, namesOf, suggestion } from '../syntax/names';
import type { Located } from '../syntax/place';
import { compile } from './compile';
import type { TermOptions } from './definitions/glossary';
import type { ObjectFile } from './object-files';
import type { Sources } from './sources';
import { tableEntities } from './table-notes';
import { tables, withoutMain } from './tables';
import type { Unit } from './unit';

export interface Term extends Omit<TermOptions, 'columns' | 'rules'> {
  readonly name: string;
  readonly glossary: ObjectFile;
  readonly columns: readonly TermColumn[];
  readonly rules: readonly ObjectFile[];
}

export interface TermColumn {
  readonly kind: 'table' | 'format';
  readonly holder: string;
  readonly column: DeclaredColumn;
}

export function bindGlossary(unit: Unit): Term[] {
  const { terms = [] } = unit.sources.definition('glossary', unit.object).value ?? {};
  return terms.map(({ name, value }) => ({
    ...value,
    name,
    glossary: unit.object,
    columns: value.columns.flatMap((each) => columnsOf({ value: each.name, span: each.span }, each.value, unit)),
    rules: value.rules.flatMap((each) => unit.find('rule', each) ?? []),
  }));
}

/** Those of all glossaries. */
export function termsOf(sources: Sources): readonly Term[] {
  return sources.memo.get('terms', '', () =>
    sources.all('glossary').flatMap((each) => compile(sources, each).terms ?? []),
  );
}

/** The terms of a table's column, or of a format's by its name in the file. */
export function termsOfColumn(sources: Sources, kind: TermColumn['kind'], holder: string, column: string): Term[] {
  const keyOf = (...parts: string[]): string => nameKey(JSON.stringify(parts));
  const byColumn = sources.memo.get('terms by column', '', () => {
    const found = new Map<string, Term[]>();
    for (const term of termsOf(sources)) {
      for (const key of new Set(term.columns.map((each) => keyOf(each.kind, each.holder, nameInFile(each.column)))))
        found.set(key, [...(found.get(key) ?? []), term]);
    }
    return found;
  });
  return byColumn.get(keyOf(kind, withoutMain(holder), column)) ?? [];
}

function columnsOf(reference: Located<string>, names: readonly Located<string>[], unit: Unit): TermColumn[] {
  const { sources, observe } = unit;
  const kind = reference.value.includes('.') && !sources.find('format', reference.value) ? 'table' : 'format';
  if (kind === 'format') observe?.(offers(reference.span, () => tableEntities(sources)));
  const owner = kind === 'table' ? tables.find(reference, unit) : unit.scope([]).objects.format(reference);
  if (!owner) return [];
  return names.flatMap(({ value, span }) => {
    const column = findNamed(owner.columns, value);
    observe?.(offers(span, () => describedAll(owner)));
    if (column) observe?.(usesColumn(column, span));
    else {
      const advice = suggestion(value, namesOf(owner.columns));
      unit.report('unknown-column', span, `${reference.value} has no column '${value}'.${advice}`);
    }
    return column ? [{ kind, holder: withoutMain(reference.value), column }] : [];
  });
}
