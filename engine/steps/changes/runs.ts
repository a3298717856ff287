import {
  allSame,
  and,
  choose,
  FALSE,
  held,
  isGiven,
  isNull,
  not,
  number,
  onlyIf,
  rowOf,
  same,
  TRUE,
  windowed,
  type Held,
} from '../../algebra/build';
import { extend, filter, project, union, window, type Relation, type Site } from '../../algebra/relation';
import { columnValue, INVALID, literal, operation, type Scalar } from '../../algebra/scalar';
import { ascending, firstOfEach } from '../../idioms/ordering';
import { repeated } from '../../idioms/repeat';
import { named } from '../../idioms/tables';
import type { ChangeLog } from './change-log';
import { attributesOf, type NewEvents } from './events';

/** A row for each version that the events touch: the stored open one, and those that they make. */
export interface Runs {
  readonly relation: Relation;
  readonly events: NewEvents;
  readonly isStored: Scalar;
  /** Whether it is the first that its key's events make. */
  readonly isFirstMade: Scalar;
  /** Whether the key has existed without a break since its stored open version. */
  readonly isUnbroken: Scalar;
  readonly start: Scalar;
  /** NULL while it is open. */
  readonly end: Scalar;
  readonly endsByDelete: Scalar;
}

export function runsOf(events: NewEvents, log: ChangeLog, site: Site): Runs {
  return (log.compared ? runsOfSingleEvents : runsOfLog)(events, log, site);
}

/** One event makes at most two versions, which takes no sorting to find. */
function runsOfSingleEvents(events: NewEvents, { compare }: ChangeLog, site: Site): Runs {
  const { at, exists, hasOpen } = events;
  const stored = (name: string): Scalar => named(events.open, name);
  const isInPlace = held(and(hasOpen, exists, allSame(attributesOf(events, compare), compare.map(stored))), site);
  const copies = repeated(extend(events.relation, [isInPlace], site), 2, site);
  const isStored = operation('=', [copies.value, number(0)]);
  const isClosed = and(isStored, not(isInPlace.read));
  const attributes = events.attributes.map((each) => ({
    ...each,
    read: choose(isClosed, stored(each.column.name), each.read),
  }));
  return {
    relation: filter(copies.relation, choose(isStored, hasOpen, and(exists, not(isInPlace.read))), site),
    events: { ...events, attributes },
    isStored,
    isFirstMade: not(isStored),
    isUnbroken: TRUE,
    start: at,
    end: onlyIf(isClosed, at),
    endsByDelete: not(exists),
  };
}

/** A run is a key's events, one after another, that agree in the compared columns. Its last has its final attributes. */
function runsOfLog(given: NewEvents, log: ChangeLog, site: Site): Runs {
  const { events, isStored } = afterOpenVersions(given, log, site);
  const { at, exists } = events;
  const inTime = { partition: events.keys.map(({ read }) => read), order: ascending([not(isStored), at]) };
  const state = onlyIf(exists, rowOf(attributesOf(events, log.compare)));
  const [earlier, later, end] = [
    held(windowed('lag', state), site),
    held(windowed('lead', state), site),
    held(windowed('lead', at), site),
  ];
  const begins = and(exists, not(same(earlier.read, state)));
  const start = held(windowed('running_max', onlyIf(begins, at)), site);
  const made = held(windowed('running_count', onlyIf(and(begins, not(isStored)), TRUE)), site);
  const breaks = held(windowed('running_count', onlyIf(not(exists), TRUE)), site);
  const rows = window(
    window(events.relation, inTime, [earlier, later, end], site),
    inTime,
    [start, made, breaks],
    site,
  );
  const is = (count: Held, value: number): Scalar => operation('=', [count.read, number(value)]);
  return {
    relation: filter(rows, and(exists, not(same(later.read, state))), site),
    events,
    isStored: is(made, 0),
    isFirstMade: is(made, 1),
    isUnbroken: is(breaks, 0),
    start: start.read,
    end: end.read,
    endsByDelete: and(isGiven(end.read), isNull(later.read)),
  };
}

/** Puts each open version before its key's events, as if it were one of them. */
function afterOpenVersions(
  events: NewEvents,
  { table }: ChangeLog,
  site: Site,
): { events: NewEvents; isStored: Scalar } {
  const { relation, keys, attributes, open } = events;
  const withOpen = filter(relation, events.hasOpen, site);
  const once = firstOfEach(
    withOpen,
    keys.map(({ read }) => read),
    [],
    site,
  );
  const rows = (
    source: Relation,
    isStored: Scalar,
    at: Scalar,
    exists: Scalar,
    values: readonly Scalar[],
  ): Relation => {
    const marks = [isStored, at, exists, events.hasOpen, events.hasClosed].map((value) => held(value, site));
    const own = [...keys.map(({ read }) => read), ...values].map((value, position) =>
      held(value, site, [...keys, ...attributes][position]?.column.name),
    );
    return project(
      source,
      [...marks, ...own, ...table.columns.map(({ name }) => held(named(open, name), site, name))],
      site,
    );
  };
  const stored = rows(
    once,
    TRUE,
    literal(null, events.at.type),
    TRUE,
    attributes.map(({ column }) => named(open, column.name)),
  );
  const all = union(
    rows(
      relation,
      FALSE,
      events.at,
      events.exists,
      attributes.map(({ read }) => read),
    ),
    [stored],
    site,
  );
  const [isStored = INVALID, at = INVALID, exists = INVALID, hasOpen = INVALID, hasClosed = INVALID] = all.columns.map(
    (column) => columnValue(column),
  );
  const rest = all.columns
    .slice(5)
    .map((column): Held => ({ column, value: columnValue(column), read: columnValue(column) }));
  const [ownKeys, ownAttributes] = [rest.splice(0, keys.length), rest.splice(0, attributes.length)];
  return {
    events: {
      relation: all,
      at,
      exists,
      keys: ownKeys,
      attributes: ownAttributes,
      open: { columns: rest.map(({ column }) => column) },
      hasOpen,
      hasClosed,
    },
    isStored,
  };
}
