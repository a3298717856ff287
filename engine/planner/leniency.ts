import { choose, coalesce, field, held, isGiven, raise } from '../algebra/build';
import type { Column } from '../algebra/column';
import {
  copied,
  extend,
  kept,
  mappingSite,
  project,
  replay,
  type Mapping,
  type Projection,
  type Relation,
  type Site,
  type Union,
} from '../algebra/relation';
import { canFail, columnsIn, columnValue, rewrite, someOf, type Scalar } from '../algebra/scalar';
import { scalarsOf } from '../algebra/traversal';
import { outcomeOf } from '../idioms/attempt';
import { rebuilt } from './provenance';
import type { Station } from './stations';

/** For each column whose values may have failed, the column of their messages. Such a value is NULL itself. */
export type Errors = ReadonlyMap<Column, Column>;

interface Lenient {
  readonly rows: Relation;
  readonly errors: Errors;
}

type SiteTest = (site: Site) => boolean;

/**
 * A run computes only the values that it needs, and a recording all. So this gives a station in which a mapping that fails
 * leaves its message beside it, unless it `mustFail`. Whatever else reads such a value fails with that message.
 */
export function lenient(station: Station, errorsOf: (from: Station) => Errors, mustFail: SiteTest): Station {
  const feeds = station.feeds.map((feed) => {
    const columns = [...feed.from.node.columns, ...errorsOf(feed.from).values(), feed.number, feed.moment];
    return { ...feed, leaf: replay(columns, feed.leaf.site) };
  });
  const visit = (node: Relation): Lenient => {
    const feed = feeds[station.feeds.findIndex(({ leaf }) => leaf === node)];
    if (feed) return { rows: feed.leaf, errors: errorsOf(feed.from) };
    if (node.inputs.length === 0) return { rows: node, errors: new Map() };
    if (node.kind === 'projection') return projected(node, visit(node.inputs[0]), mustFail);
    const read = node.kind === 'recursion' ? node.inputs.flatMap(({ columns }) => columns) : [];
    const inputs = node.inputs.map((input) =>
      demanding([...read, ...scalarsOf(node).flatMap(columnsIn)], visit(input)),
    );
    const errors = new Map(inputs.flatMap((input) => [...input.errors]));
    const messages = new Set(errors.values());
    const rows = rebuilt(
      node,
      inputs.map((input) => input.rows),
      (column) => messages.has(column),
    );
    if (node.kind === 'union') return united(node, rows, inputs);
    return { rows, errors: new Map([...errors].filter(([, message]) => rows.columns.includes(message))) };
  };
  const driver = station.driver && feeds[station.feeds.indexOf(station.driver)];
  return { ...station, ...visit(station.rows), feeds, driver };
}

function projected({ mappings, site }: Projection, { rows, errors }: Lenient, mustFail: SiteTest): Lenient {
  const outcomes: Mapping[] = [];
  const messages = new Map<Column, Mapping>();
  const values = mappings.map(({ column, value }): Mapping => {
    if (value.kind === 'column') {
      const message = errors.get(value.column);
      if (message) messages.set(column, column === value.column ? kept(message) : copied(message));
      return { column, value };
    }
    const [whole, own] = [raising(value, errors), mappingSite(column, site)];
    if (!canFail(whole) || mustFail(own) || someOf(value, (part) => part.kind === 'sited' && mustFail(part.site)))
      return { column, value: whole };
    const outcome = held(outcomeOf(whole, own.label), site);
    outcomes.push(outcome);
    messages.set(column, held(field(outcome.read, 1), site));
    return { column, value: field(outcome.read, 0) };
  });
  const all = project(extend(rows, outcomes, site), [...values, ...messages.values()], site);
  return { rows: all, errors: errorsIn(messages) };
}

/** A row of a union has the messages of its own input, and NULL for those of the others. */
function united(node: Union, rows: Relation, inputs: readonly Lenient[]): Lenient {
  const messages = new Map<Column, Mapping>();
  for (const [place, column] of node.columns.entries()) {
    const [first, ...others] = node.inputs
      .flatMap(({ columns: { [place]: own } }, at) => (own && inputs[at]?.errors.get(own)) ?? [])
      .map((message) => columnValue(message));
    if (first) messages.set(column, held(coalesce(first, ...others), node.site));
  }
  const all = project(rows, [...node.columns.map(kept), ...messages.values()], node.site);
  return { rows: all, errors: errorsIn(messages) };
}

/** The same rows, in which these columns fail again. */
function demanding(read: readonly Column[], { rows, errors }: Lenient): Lenient {
  const spent = read.flatMap((column) => errors.get(column) ?? []);
  if (spent.length === 0) return { rows, errors };
  const mappings = rows.columns
    .filter((column) => !spent.includes(column))
    .map((column) => (read.includes(column) ? { column, value: raising(columnValue(column), errors) } : kept(column)));
  return {
    rows: project(rows, mappings, rows.site),
    errors: new Map([...errors].filter(([column]) => !read.includes(column))),
  };
}

function raising(value: Scalar, errors: Errors): Scalar {
  return rewrite(value, (part) => {
    const message = part.kind === 'column' && errors.get(part.column);
    return message ? choose(isGiven(columnValue(message)), raise(columnValue(message), part.type), part) : undefined;
  });
}

function errorsIn(messages: ReadonlyMap<Column, Mapping>): Errors {
  return new Map([...messages].map(([column, message]) => [column, message.column]));
}
