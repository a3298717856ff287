import { nameInFile, type Column } from '../../algebra/column';
import type { Mapping, Relation } from '../../algebra/relation';
import { columnsIn, operandsOf, type Scalar } from '../../algebra/scalar';
import { nodesOf } from '../../algebra/traversal';
import type { Sources } from '../../project/sources';
import type { Tap } from '../../project/taps';
import { findNamed } from '../../syntax/names';
import { holderOf, ROWS, spotKey } from './spots';
import type { Spot } from './types';

/** Follows a dataflow's columns upstream through the nodes of one step, to the links and the sources that it reads. */
export class Origins {
  private readonly taps: ReadonlyMap<Relation, Tap>;
  private readonly known = [false, true].map(() => new Map<Relation, Map<Column, readonly Spot[]>>());

  constructor(
    private readonly dataflow: string,
    taps: readonly Tap[],
    private readonly sources: Sources,
  ) {
    this.taps = new Map(taps.map((tap) => [tap.rows.relation, tap]));
  }

  spotOf({ name }: Tap, column: string): Spot {
    return { kind: 'link', holder: `${this.dataflow}.${name}`, column };
  }

  /** With `areChoicesIn`, what only chooses between values counts too. In a step's own logic that would be nearly all. */
  ofColumn({ rows }: Tap, column: Column, areChoicesIn: boolean): readonly Spot[] {
    return this.inside(rows.relation, column, areChoicesIn);
  }

  /** What decides which rows a link has, and their order. Each comes with the node that it matters to. */
  ofRows({ rows }: Tap): { spot: Spot; node?: Relation }[] {
    const isEnd = (node: Relation): boolean => node !== rows.relation && this.taps.has(node);
    return nodesOf([rows.relation], isEnd).flatMap((node) => {
      const whole = isEnd(node) || node.inputs.length === 0 ? this.spotAt(node, ROWS) : undefined;
      if (whole ?? isEnd(node)) return whole ? [{ spot: whole }] : [];
      return this.among(node, decidersOf(node).flatMap(columnsIn), true).map((spot) => ({ spot, node }));
    });
  }

  private at(node: Relation, column: Column, areChoicesIn: boolean): readonly Spot[] {
    const tap = this.taps.get(node);
    if (tap?.rows.columns.includes(column)) return [this.spotOf(tap, column.name)];
    const byNode = this.known[Number(areChoicesIn)] as Map<Relation, Map<Column, readonly Spot[]>>;
    const byColumn = byNode.get(node) ?? new Map<Column, readonly Spot[]>();
    const found = byColumn.get(column) ?? this.inside(node, column, areChoicesIn);
    byNode.set(node, byColumn.set(column, found));
    return found;
  }

  private inside(node: Relation, column: Column, areChoicesIn: boolean): readonly Spot[] {
    if (node.inputs.length === 0) return [this.spotAt(node, column.name) ?? []].flat();
    if (node.kind === 'union') {
      const at = node.columns.indexOf(column);
      return distinct(node.inputs.flatMap((input) => this.at(input, input.columns[at] as Column, areChoicesIn)));
    }
    const values = valuesOf(node, column, areChoicesIn);
    return this.among(node, values ? values.flatMap(areChoicesIn ? columnsIn : resultColumns) : [column], areChoicesIn);
  }

  private among({ inputs }: Relation, columns: readonly Column[], areChoicesIn: boolean): readonly Spot[] {
    return distinct(
      columns.flatMap((column) => {
        const input = inputs.find((each) => each.columns.includes(column));
        return input ? this.at(input, column, areChoicesIn) : [];
      }),
    );
  }

  private spotAt(node: Relation, name: string): Spot | undefined {
    const tap = this.taps.get(node);
    if (tap) return this.spotOf(tap, name);
    if (node.kind !== 'table' && node.kind !== 'file') return undefined;
    const declared = findNamed(node.kind === 'table' ? node.table.columns : node.format.columns, name);
    return { ...holderOf(node, this.sources), column: declared ? nameInFile(declared) : ROWS };
  }
}

export function distinct(spots: readonly Spot[]): readonly Spot[] {
  return spots.length < 2 ? spots : [...new Map(spots.map((spot) => [spotKey(spot), spot])).values()];
}

/** What the node computes the column from. Undefined where it only passes it on. */
function valuesOf(node: Relation, column: Column, areChoicesIn: boolean): readonly Scalar[] | undefined {
  const mapped = (mappings: readonly Mapping[], ...more: Scalar[]): Scalar[] | undefined => {
    const found = mappings.find((each) => each.column === column);
    return found && [found.value, ...more];
  };
  const isAdded = (): boolean => !node.inputs[0]?.columns.includes(column);
  switch (node.kind) {
    case 'projection':
      return mapped(node.mappings);
    case 'aggregation':
      return mapped([...node.keys, ...node.aggregates]);
    case 'window':
      return mapped(
        node.functions,
        ...(areChoicesIn ? [...node.partition, ...node.order.map(({ value }) => value)] : []),
      );
    case 'unnest':
      return isAdded() ? [node.list] : undefined;
    case 'fold':
      return isAdded() ? [node.initial, node.next] : undefined;
    case 'outside':
      return isAdded() ? [node.call] : undefined;
    case 'recursion':
      return [
        { kind: 'column', type: column.type, column },
        ...node.next.slice(node.columns.indexOf(column)).slice(0, 1),
      ];
    default:
      return undefined;
  }
}

function decidersOf(node: Relation): readonly Scalar[] {
  if (node.kind === 'filter') return [node.condition];
  if (node.kind === 'join' || node.kind === 'recursion') return node.on ? [node.on] : [];
  if (node.kind === 'unnest') return [node.list];
  return node.kind === 'sort' || node.kind === 'aggregation' ? node.keys.map(({ value }) => value) : [];
}

function resultColumns(scalar: Scalar): Column[] {
  if (scalar.kind === 'column') return [scalar.column];
  const operands = scalar.kind === 'raise' ? [] : operandsOf(scalar);
  return operands
    .filter((_, at) => scalar.kind !== 'choice' || at % 2 === 1 || at === operands.length - 1)
    .flatMap(resultColumns);
}
