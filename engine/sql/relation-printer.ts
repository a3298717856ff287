import type { Column } from '../algebra/column';
import { Failure } from '../algebra/failure';
import type { FileScan, Join, Mapping, Relation, Site, TableScan } from '../algebra/relation';
import { canFail, columnsIn, type Scalar } from '../algebra/scalar';
import { nodesOf } from '../algebra/traversal';
import { plainName, ScalarPrinter, type PrintContext } from './scalar-printer';

export type Scan = TableScan | FileScan;

export interface RelationContext extends PrintContext {
  /** A query that gives the scan's columns in their order. Only the runtime knows where the rows are. */
  scan(node: Scan): string;
}

type Printers = { readonly [K in Relation['kind']]: (node: Extract<Relation, { kind: K }>) => string };

/** Prints a tree of relations as one common table expression for each node. */
export class RelationPrinter {
  readonly scalars: ScalarPrinter;
  private readonly names = new Map<Relation, string>();

  constructor(private readonly context: RelationContext) {
    this.scalars = new ScalarPrinter(context);
  }

  /** What follows WITH. A `shared` node is computed once, and in full whatever its readers take from it. */
  definitions(roots: readonly Relation[], shared: ReadonlySet<Relation>): string[] {
    return nodesOf(roots).map((node) => {
      const query = (this.printers[node.kind] as (node: Relation) => string)(node);
      const kind = this.context.dialect.commonTable(shared.has(node));
      return `${this.nameOf(node)} (${this.columnList(node.columns)}) ${kind} (\n  ${query}\n)`;
    });
  }

  nameOf(node: Relation): string {
    let name = this.names.get(node);
    if (!name) this.names.set(node, (name = `${plainName(node.site.label)}_${this.names.size + 1}`));
    return name;
  }

  private readonly printers: Printers = {
    table: (node) => this.scalars.sited(this.context.scan(node), node.site),
    file: (node) => this.context.scan(node),
    series: ({ count, site }) => `SELECT * FROM ${this.context.dialect.series(this.rowCount(count, site))}`,
    filter: ({ inputs, condition, site }) =>
      `SELECT * FROM ${this.testedBy(condition, inputs[0])} WHERE ${this.scalars.print(condition, site)}`,
    projection: ({ inputs, mappings, site }) => `SELECT ${this.values(mappings, site)} FROM ${this.nameOf(inputs[0])}`,
    join: (node) =>
      `SELECT * FROM ${node.inputs.map((input) => this.testedBy(node.on, input)).join(joinWords(node))}${this.on(node)}`,
    aggregation: ({ inputs, keys, aggregates, site }) => {
      const grouping = keys.length > 0 ? ` GROUP BY ${keys.map((_, at) => at + 1).join(', ')}` : '';
      return `SELECT ${this.values([...keys, ...aggregates], site)} FROM ${this.nameOf(inputs[0])}${grouping}`;
    },
    sort: ({ inputs, keys, site }) => {
      const order = keys.map(
        (key) => `${this.scalars.print(key.value, site)}${key.descending ? ' DESC' : ''} NULLS LAST`,
      );
      return `${this.all(inputs[0])} ORDER BY ${order.join(', ')}`;
    },
    limit: ({ inputs, count, site }) => `${this.all(inputs[0])} LIMIT ${this.rowCount(count, site)}`,
    union: ({ inputs }) => inputs.map((input) => this.all(input)).join(' UNION ALL '),
  };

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
  private on({ on, site }: Join): string {
    return on
      ? ` ON ${terms(on)
          .map((term) => this.scalars.print(term, site))
          .join(' AND ')}`
      : '';
  }
}

/** The site of one column of a node. */
export function mappingSite({ name, origin }: Column, site: Site): Site {
  return name === ''
    ? site
    : { ...(origin.file === site.file ? origin : site), label: `${site.label}, column ${name}` };
}

function dropsRows(input: Relation): boolean {
  return nodesOf([input]).some((node) => node.kind === 'filter' || (node.kind === 'join' && node.on));
}

function joinWords({ join }: Join): string {
  return ` ${join.toUpperCase()} JOIN `;
}

function terms(condition: Scalar): Scalar[] {
  return condition.kind === 'operation' && condition.name === 'and' ? condition.args.flatMap(terms) : [condition];
}
