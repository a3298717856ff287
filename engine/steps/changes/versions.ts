import {
  allSame,
  and,
  call,
  choose,
  coalesce,
  FALSE,
  held,
  isGiven,
  isNull,
  not,
  number,
  onlyIf,
  or,
  rowOf,
  same,
  text,
  TRUE,
  windowed,
  type Held,
} from '../../algebra/build';
import type { DeclaredColumn } from '../../algebra/column';
import { extend, filter, mapping, project, union, window, type Relation, type Site } from '../../algebra/relation';
import { columnValue, INVALID, literal, operation, type Scalar } from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import { arranged, ascending, firstOfEach } from '../../idioms/ordering';
import { changedRows, type Stream } from '../../idioms/stream';
import { named } from '../../idioms/tables';
import type { ChangeLog } from './change-log';
import { attributesOf, newEvents, type Events, type NewEvents } from './events';
import type { Validity } from './validity';

/** A row for each version that the events touch: the stored open one, and those that they make. */
interface Runs {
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

/** The inserts, updates and deletes that bring a table's versions up to date with some events. */
export function versionsOf(
  all: Events,
  log: ChangeLog,
  validity: Validity,
  deletes: 'close' | 'delete',
  site: Site,
): Stream {
  const { relation, events, isStored, isFirstMade, isUnbroken, start, end, endsByDelete } = runsOf(
    newEvents(all, log, validity, deletes === 'close', site),
    log,
    site,
  );
  const { table, keys, generatedKey } = log;
  const { from, to, flag } = validity;
  const stored = (name: string): Scalar => named(events.open, name);
  const isRemoved = deletes === 'delete' ? endsByDelete : FALSE;

  // Where the start is part of the table's key, two versions cannot begin together. The later then replaces the earlier.
  const isKeyedByStart = from && generatedKey === undefined && table.keys.includes(from.name);
  const replaces = isKeyedByStart ? and(isFirstMade, same(start, stored(from.name))) : FALSE;
  const isReplaced = isKeyedByStart ? and(not(endsByDelete), same(end, stored(from.name))) : FALSE;
  const names = events.attributes.map(({ column }) => column.name);
  const isUnchanged = and(isNull(end), allSame(attributesOf(events, names), names.map(stored)));
  const nothing = literal(null, VARCHAR);
  const ofStored = choose(isRemoved, text('delete'), or(isReplaced, isUnchanged), nothing, text('update'));
  const verdict = held(choose(isStored, ofStored, isRemoved, nothing, replaces, text('update'), text('insert')), site);

  const isFirstEver = and(isFirstMade, not(events.hasOpen), not(events.hasClosed));
  const valueOf = ({ name, type }: DeclaredColumn): Scalar => {
    if (name === from?.name)
      return choose(
        isStored,
        stored(name),
        isFirstEver,
        from.low ? call('least', type, from.low, start) : start,
        start,
      );
    if (name === to?.name) return coalesce(validity.closing(end), to.high);
    if (name === flag?.name) return choose(isNull(end), flag.open, flag.closed);
    const given = [...events.keys, ...events.attributes].find(({ column }) => column.name === name);
    return given?.read ?? onlyIf(name === generatedKey ? isStored : isUnbroken, stored(name));
  };
  const mappings = table.columns.map((column) => mapping(column.name, valueOf(column), column.origin));
  const changes = filter(extend(relation, [verdict], site), isGiven(verdict.read), site);
  const ordered = arranged(changes, [...events.keys.map(({ read }) => read), not(isStored), start], site);
  const operations = ['insert', 'update', ...(deletes === 'delete' ? (['delete'] as const) : [])] as const;
  const before = new Map(mappings.map(({ column }) => [column, stored(column.name)]));
  const versionedBy = [generatedKey, from?.name].flatMap((name) =>
    name === undefined || keys.includes(name) ? [] : [name],
  );
  return {
    ...changedRows({ relation: ordered, operation: verdict.read, operations }, mappings, before, site),
    versionedBy,
  };
}

/** A run is a key's events, one after another, that agree in the compared columns. Its last has its final attributes. */
function runsOf(given: NewEvents, log: ChangeLog, site: Site): Runs {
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
  { isCompared, table }: ChangeLog,
  site: Site,
): { events: NewEvents; isStored: Scalar } {
  const { relation, keys, attributes, open } = events;
  const withOpen = filter(relation, events.hasOpen, site);
  const once = isCompared
    ? withOpen
    : firstOfEach(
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
