import { namesOf, sameName, suggestion } from '../syntax/names';
import type { DeclaredColumn } from './column';
import { isNested, membersOf } from './nested';

interface Earlier {
  readonly column: DeclaredColumn;
  /** The names of its groups, and its own. */
  readonly path: readonly string[];
}

/** For each column of a COBOL record, what the names in its `depending_on` and `when` mean, or why they mean nothing. */
export type Meanings = ReadonlyMap<DeclaredColumn, ReadonlyMap<string, DeclaredColumn | string>>;

export function meaningsIn(record: readonly DeclaredColumn[]): Meanings {
  const meanings = new Map<DeclaredColumn, Map<string, DeclaredColumn | string>>();
  /** Gives those of them that hold one value once they have all been read. */
  const visit = (
    columns: readonly DeclaredColumn[],
    group: readonly string[],
    outer: readonly Earlier[],
  ): Earlier[] => {
    const own: Earlier[] = [];
    for (const column of columns) {
      const { dependingOn, when = [] } = column.layout ?? {};
      const path = [...group, column.name];
      const names = [dependingOn ?? [], when.map((each) => each.column)].flat();
      if (names.length > 0)
        meanings.set(column, new Map(names.map((name) => [name, meaningOf(name, group, [...outer, ...own])])));
      if (!isNested(column.type)) own.push({ column, path });
      else {
        const inner = visit(membersOf(column.type), path, [...outer, ...own]);
        if (column.type.kind === 'record') own.push(...inner);
      }
    }
    return own;
  };
  visit(record, [], []);
  return meanings;
}

/** A name is looked for in its own group and then in those around it. Else it has to tell its column from all others. */
function meaningOf(name: string, group: readonly string[], earlier: readonly Earlier[]): DeclaredColumn | string {
  for (let depth = group.length; depth >= 0; depth--) {
    const whole = [...group.slice(0, depth), name].join('.');
    const found = earlier.find(({ path }) => sameName(path.join('.'), whole));
    if (found) return found.column;
  }
  const parts = name.split('.');
  const fitting = earlier.filter(
    ({ column, path }) =>
      sameName(column.name, parts.at(-1) ?? '') &&
      path.reduce((met, each) => met + Number(sameName(each, parts[met] ?? '')), 0) === parts.length,
  );
  const [only, other] = fitting;
  if (other) return `could be ${fitting.map(({ path }) => path.join('.')).join(' or ')}. Write which.`;
  const hint = suggestion(name, namesOf(earlier.map(({ column }) => column)));
  return only?.column ?? `is no earlier column with one value.${hint}`;
}
