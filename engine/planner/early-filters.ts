import { terms } from '../algebra/build';
import type { Column } from '../algebra/column';
import type { Relation } from '../algebra/relation';
import { columnsIn, columnValue, operandsOf, rewrite, type Scalar } from '../algebra/scalar';
import { isWidening } from '../algebra/type-rules';
import { isFixed } from '../sql/servers/scalars';
import { isIdle, together, type Use } from './demands';

export interface EarlyFilter {
  /** Over the columns of the node that it was looked for at. */
  readonly condition: Scalar;
  /** The nodes that have fewer rows for it. */
  readonly thinned: readonly Relation[];
}

/** The conditions further on that each row of the node has to meet, or else play no part in any result. */
export function earlyFiltersOf(start: Relation, uses: ReadonlyMap<Relation, readonly Use[]>): EarlyFilter[] {
  const found: EarlyFilter[] = [];
  const thinned: Relation[] = [];
  let known = new Map<Column, Scalar>(start.columns.map((column) => [column, columnValue(column)]));
  const translated = (scalar: Scalar): Scalar | undefined =>
    columnsIn(scalar).every((column) => known.has(column))
      ? rewrite(scalar, (part) => (part.kind === 'column' ? known.get(part.column) : undefined))
      : undefined;
  const take = (condition: Scalar | undefined): void => {
    for (const term of condition ? terms(condition).map(translated) : [])
      if (term) found.push({ condition: term, thinned: [...thinned] });
  };
  for (let node = start; ;) {
    const [only, other] = uses.get(node) ?? [];
    if (!only || other || !('kind' in only.reader)) return found;
    const { reader } = only;
    thinned.push(node);
    if (reader.kind === 'filter') take(reader.condition);
    else if (reader.kind === 'projection') {
      const copies = reader.mappings.flatMap(({ column, value }): [Column, Scalar][] => {
        const copy = isCopy(value) ? translated(value) : undefined;
        return copy ? [[column, copy]] : [];
      });
      known = new Map(copies);
    } else if (reader.kind === 'join') {
      const [own, opposite] = reader.inputs[0] === node ? ['left', 'right'] : ['right', 'left'];
      if (reader.join !== own && reader.join !== 'full') take(reader.on);
      if (reader.join === opposite || reader.join === 'full') return found;
    } else if (reader.kind !== 'sort' && reader.kind !== 'checked' && !isIdle(reader, together(uses.get(reader) ?? [])))
      return found;
    node = reader;
  }
}

function isCopy(value: Scalar): boolean {
  const [operand] = operandsOf(value);
  return (
    value.kind === 'column' ||
    (value.kind === 'conversion' && !!operand && isWidening(operand.type, value.type) && isCopy(operand))
  );
}

/** Whether it only compares columns and constants, and so cannot fail. */
export function onlyCompares(condition: Scalar): boolean {
  if (condition.kind === 'operation' && condition.type.kind === 'boolean') return condition.args.every(onlyCompares);
  return isCopy(condition) || isFixed(condition);
}
