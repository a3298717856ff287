import { field, rowOf, terms } from '../algebra/build';
import type { Column } from '../algebra/column';
import { Failure } from '../algebra/failure';
import {
  mappingSite,
  type Fold,
  type Join,
  type Mapping,
  type Projection,
  type Recursion,
  type Relation,
  type Site,
  type SortKey,
  type Window,
} from '../algebra/relation';
import { canFail, columnsIn, columnValue, rewrite, type Local, type Scalar } from '../algebra/scalar';
import { nodesOf } from '../algebra/traversal';
import { plainName, ScalarPrinter, type PrintContext } from './scalar-printer';

export interface RelationContext extends PrintContext {
  /** A query for a source's rows, or for those of a node that is already computed. Only the runtime knows where they are. */
  heldRows(node: Relation): string | undefined;
}

/** How the nodes of one statement are computed. */
export interface Layout {
  /** Each of these is computed once, and in full whatever its readers take from it. */
  readonly shared: ReadonlySet<Relation>;
  /** The sorts and windows whose work nothing would see. */
  readonly idle: ReadonlySet<Relation>;
}

type Computed = Exclude<Relation['kind'], 'table' | 'file' | 'sql' | 'replay' | 'refusals' | 'outside'>;
type Printers = { readonly [K in Computed]: (node: Extract<Relation, { kind: K }>) => string };

/** Prints a tree of relations as one common table expression for each node. */
export class RelationPrinter {
  readonly scalars: ScalarPrinter;
  private readonly names = new Map<Relation, string>();

  constructor(private readonly context: RelationContext) {
    this.scalars = new ScalarPrinter(context);
  }

  /** What follows WITH. */
  definitions(roots: readonly Relation[], { shared, idle }: Layout): string[] {
    return this.nodesOf(roots).map((node) => {
      const query = this.query(node, idle.has(node));
      const kind = this.context.dialect.commonTable(shared.has(node));
      const isNamed = this.context.heldRows(node) === undefined && namesItsColumns(node);
      return `${this.nameOf(node)}${isNamed ? '' : ` (${this.columnList(node.columns)})`} ${kind} (\n  ${query}\n)`;
    });
  }

  /** The nodes that a statement for these has to define. */
  nodesOf(roots: readonly Relation[]): Relation[] {
    return nodesOf(roots, (node) => this.context.heldRows(node) !== undefined);
  }

  nameOf(node: Relation): string {
    let name = this.names.get(node);
    if (!name) this.names.set(node, (name = `${plainName(node.site.label)}_${this.names.size + 1}`));
    return name;
  }

  private query(node: Relation, isIdle: boolean): string {
    const held = this.context.heldRows(node);
    if (held !== undefined) return this.scalars.sited(held, node.site);
    const [input] = node.inputs;
    if (!isIdle || !input) return (this.printers[node.kind as Computed] as (node: Relation) => string)(node);
    const unread = node.columns.slice(input.columns.length).map(({ type }) => this.context.dialect.literal(null, type));
    return `SELECT ${['*', ...unread].join(', ')} FROM ${this.nameOf(input)}`;
  }

  private readonly printers: Printers = {
    series: ({ count, site }) => `SELECT * FROM ${this.context.dialect.series(this.rowCount(count, site))}`,
    filter: ({ inputs, condition, site }) =>
      `SELECT * FROM ${this.testedBy(condition, inputs[0])} WHERE ${this.scalars.print(condition, site)}`,
    projection: (node) => {
      const [
        {
          inputs: [input],
          mappings,
          site,
        },
        kept,
      ] = [node, keptCount(node)];
      const alias = ({ column }: Mapping): string =>
        namesItsColumns(node) ? ` AS ${this.scalars.nameOf(column)}` : '';
      const values = mappings.slice(kept).map((each) => this.values([each], site) + alias(each));
      return `SELECT ${[...(kept > 0 ? ['*'] : []), ...values].join(', ')} FROM ${this.nameOf(input)}`;
    },
    join: (node) =>
      `SELECT * FROM ${node.inputs.map((input) => this.testedBy(node.on, input)).join(joinWords(node))}${this.on(node)}`,
    aggregation: ({ inputs, keys, aggregates, site }) => {
      const grouping = keys.length > 0 ? ` GROUP BY ${keys.map((_, at) => at + 1).join(', ')}` : '';
      return `SELECT ${this.values([...keys, ...aggregates], site)} FROM ${this.nameOf(inputs[0])}${grouping}`;
    },
    window: (node) => this.window(node),
    sort: ({ inputs, keys, site }) => `${this.all(inputs[0])} ORDER BY ${this.order(keys, site)}`,
    limit: ({ inputs, count, site }) => `${this.all(inputs[0])} LIMIT ${this.rowCount(count, site)}`,
    union: ({ inputs }) => inputs.map((input) => this.all(input)).join(' UNION ALL '),
    unnest: ({ inputs, list, site }) =>
      `SELECT *, ${this.context.dialect.items(this.scalars.print(list, site))} FROM ${this.nameOf(inputs[0])}`,
    fold: (node) => this.fold(node),
    recursion: (node) => this.recursion(node),
    checked: ({ inputs }) => this.all(inputs[0]),
    transfer: ({ inputs }) => this.all(inputs[0]),
  };

  private order(keys: readonly SortKey[], site: Site): string {
    return keys
      .map((key) => `${this.scalars.print(key.value, site)}${key.descending ? ' DESC' : ''} NULLS LAST`)
      .join(', ');
  }

  private window({ inputs, partition, order, functions, site }: Window): string {
    const clauses = [
      partition.length > 0 ? `PARTITION BY ${partition.map((key) => this.scalars.print(key, site)).join(', ')} ` : '',
      order.length > 0 ? `ORDER BY ${this.order(order, site)} ` : '',
    ];
    const values = functions.map(({ value }) => {
      const frame = value.kind === 'window' ? (FRAMES[value.name] ?? '') : '';
      return `${this.scalars.print(value, site)} OVER (${clauses.join('')}${frame})`;
    });
    return `SELECT *, ${values.join(', ')} FROM ${this.nameOf(inputs[0])}`;
  }

  private fold({ inputs: [input], state, initial, next, site }: Fold): string {
    const read = columnsIn(next);
    const item = rowOf(read.map((column) => columnValue(column)));
    const local: Local = { kind: 'local', type: item.type };
    const overItem = rewrite(next, (part) =>
      part.kind === 'column' ? field(local, read.indexOf(part.column)) : undefined,
    );
    const print = (scalar: Scalar): string => this.scalars.print(scalar, site);
    return this.context.dialect.procedures.fold({
      input: this.nameOf(input),
      columns: this.columnList(input.columns),
      state: print(state),
      itemName: print(local),
      item: print(item),
      initial: print(initial),
      next: print(overItem),
    });
  }

  private recursion({ inputs: [start, links], columns, on, next, keepsLeast, site }: Recursion): string {
    const values = next.map((value) => this.scalars.print(value, site));
    const pairs = `FROM so_far JOIN ${this.nameOf(links)}${this.on({ on, site })}`;
    const head = `WITH RECURSIVE so_far (${this.columnList(columns)})`;
    if (!keepsLeast)
      return `${head} AS (${this.all(start)} UNION SELECT ${values.join(', ')} ${pairs}) SELECT * FROM so_far`;
    const [key, ...others] = values;
    const least = others.map((value) => `min(${value})`);
    const known = `(SELECT ${this.columnList(columns.slice(0, 2))} FROM recurring.so_far) known (known_key, known_value)`;
    const better = `SELECT ${key}, ${least.join(', ')} ${pairs} LEFT JOIN ${known} ON known_key = ${key} GROUP BY 1 HAVING ${least[0]} < min(known_value)`;
    return `${head} USING KEY (${this.columnList(columns.slice(0, 1))}) AS (${this.all(start)} UNION ALL ${better}) SELECT * FROM so_far`;
  }

  private all(node: Relation): string {
    return `SELECT * FROM ${this.nameOf(node)}`;
  }

  /** A database would try a condition before an earlier filter or join, and might fail on a row that those drop. */
  private testedBy(condition: Scalar | undefined, input: Relation): string {
    const risky = (condition ? terms(condition) : []).filter(canFail).flatMap(columnsIn);
    const names = input.columns.filter((column) => risky.includes(column)).map((column) => this.scalars.nameOf(column));
    return names.length > 0 && dropsRows(input)
      ? this.context.dialect.fenced(this.nameOf(input), names)
      : this.nameOf(input);
  }

  /** SQL would take a NULL for "no limit", and a negative count for "no rows". */
  private rowCount(count: Scalar, site: Site): string {
    const value = count.kind === 'literal' ? count.value : this.context.valueOf(count);
    if (value !== null && /^\d+$/.test(value)) return value;
    throw new Failure('execution', `The number of rows has to be 0 or more, not ${value ?? 'NULL'}.`).at(site);
  }

  private columnList(columns: readonly Column[]): string {
    return columns.map((column) => this.scalars.nameOf(column)).join(', ');
  }

  private values(mappings: readonly Mapping[], site: Site): string {
    return mappings.map(({ column, value }) => this.scalars.print(value, mappingSite(column, site))).join(', ');
  }

  /** The terms of a join's condition stay apart, so that the database can see its equalities. */
  private on({ on, site }: Pick<Join, 'on' | 'site'>): string {
    return on
      ? ` ON ${terms(on)
          .map((term) => this.scalars.print(term, site))
          .join(' AND ')}`
      : '';
  }
}

const FRAMES: Readonly<Record<string, string>> = {
  count: 'ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING',
  running_count: 'ROWS UNBOUNDED PRECEDING',
  running_max: 'ROWS UNBOUNDED PRECEDING',
};

/** How many of its first columns a star can stand for: all of the input's, or none. */
function keptCount({ inputs: [input], mappings }: Projection): number {
  const isKept = (column: Column, at: number): boolean => {
    const value = mappings[at]?.value;
    return mappings[at]?.column === column || (value?.kind === 'column' && value.column === column);
  };
  return input.columns.every(isKept) ? input.columns.length : 0;
}

const PASSING_NAMES: readonly Relation['kind'][] = [
  'filter',
  'projection',
  'join',
  'sort',
  'limit',
  'checked',
  'transfer',
];

/** Such a query needs no list of columns, and parsing those would take most of the time for wide rows. */
function namesItsColumns(node: Relation): boolean {
  const passed = (node.kind === 'join' ? node.inputs : node.inputs.slice(0, 1)).flatMap(({ columns }) => columns);
  return PASSING_NAMES.includes(node.kind) && passed.every((column, at) => node.columns[at] === column);
}

function dropsRows(input: Relation): boolean {
  return nodesOf([input]).some((node) => node.kind === 'filter' || (node.kind === 'join' && node.on));
}

function joinWords({ join }: Join): string {
  return ` ${join.toUpperCase()} JOIN `;
}
