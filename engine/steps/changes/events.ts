import {
  aggregateOf,
  allSame,
  and,
  choose,
  concat,
  FALSE,
  held,
  holds,
  isGiven,
  listed,
  not,
  or,
  TRUE,
  type Held,
} from '../../algebra/build';
import { aggregate, extend, filter, join, type Relation, type Site } from '../../algebra/relation';
import { converted, INVALID, operation, type Scalar } from '../../algebra/scalar';
import { tableName } from '../../algebra/storage';
import { checked, unique, type NamedValue } from '../../idioms/checks';
import { lookUp } from '../../idioms/lookup';
import { ascending, firstOfEach, numbered } from '../../idioms/ordering';
import { named } from '../../idioms/tables';
import type { ChangeLog } from './change-log';
import { candidates, type Candidates } from './compare';
import type { Validity } from './validity';

/** Each row says that from some moment on a key has these attributes, or does not exist. */
export interface Events {
  readonly relation: Relation;
  readonly at: Scalar;
  readonly exists: Scalar;
  readonly keys: readonly Held[];
  readonly attributes: readonly Held[];
  /** When a key comes back whose event is from before it was deleted. Without this, that event is late. */
  readonly returnsAt?: Scalar;
  /** Set where each is already beside its key's open version. */
  readonly pairing?: Pairing;
}

interface Pairing {
  readonly open: Pick<Relation, 'columns'>;
  readonly hasOpen: Scalar;
}

/** Events that the table does not yet know, each beside its key's open version. */
export interface NewEvents extends Events, Pairing {
  readonly hasClosed: Scalar;
}

export function attributesOf({ attributes }: Events, names: readonly string[]): Scalar[] {
  return names.map((name) => attributes.find(({ column }) => column.name === name)?.read ?? INVALID);
}

/**
 * An event from before the key's latest version began or ended is dropped if the stored versions agree with it, so that a
 * log can be loaded twice. Otherwise it is an error: it would take rewriting versions that facts already refer to. A
 * comparison says how things are now, so none of its events is dropped.
 */
export function newEvents(
  all: Events,
  log: ChangeLog,
  validity: Validity,
  keepsDeleted: boolean,
  site: Site,
): NewEvents {
  const events = distinctMoments(all, log, validity, site);
  const keys = events.keys.map(({ read }) => read);
  const keysOf = (versions: Relation): Scalar[] => log.keys.map((name) => named(versions, name));
  const versions = (test: (rows: Relation) => Scalar): Relation => {
    const rows = log.versions();
    return filter(rows, test(rows), site);
  };
  const {
    relation: withOpen,
    open,
    hasOpen,
  } = events.pairing
    ? { ...events.pairing, relation: events.relation }
    : besideOpenVersions(
        events,
        candidates(() => versions((rows) => validity.isOpen(rows)), log, site),
        log,
        site,
      );
  const { from, to } = validity;
  if (!from) return { ...events, relation: withOpen, open, hasOpen, hasClosed: FALSE };

  const closed = versions((rows) => not(holds(validity.isOpen(rows))));
  const groups = keysOf(closed).map((key) => held(key, site));
  const lastEnd = held(
    aggregateOf('max', events.at.type, to ? validity.closedAt(named(closed, to.name)) : named(closed, from.name)),
    site,
  );
  const withPast = join(
    'left',
    [withOpen, aggregate(closed, groups, [lastEnd], site)],
    allSame(
      keys,
      groups.map(({ read }) => read),
    ),
    site,
  );
  const latest = choose(hasOpen, named(open, from.name), lastEnd.read);
  const isBack = and(not(hasOpen), operation('<', [events.at, latest]));
  const at = events.returnsAt ? choose(isBack, converted(events.returnsAt, events.at.type), events.at) : events.at;
  // A comparison's update that makes no version involves no date.
  const isInPlace = log.compared ? and(hasOpen, events.exists, agrees(events, log, open)) : FALSE;
  const isOld = holds(and(operation('<', [at, latest]), not(isInPlace)));
  const old = filter(withPast, isOld, site);
  const late = log.compared ? old : contradicting({ ...events, relation: old }, log, validity, keepsDeleted, site);
  const message = concat(
    'The change of (',
    listed(keyValues(events)),
    ') at ',
    events.at,
    ` comes too late: ${tableName(log.table)} has its history up to `,
    latest,
    ". Load changes in the order of their 'effective' times.",
  );
  const current = checked(log.compared ? withPast : filter(withPast, not(isOld), site), late, message, site);
  return { ...events, at, relation: current, open, hasOpen, hasClosed: isGiven(lastEnd.read) };
}

/** The events of the past with which the stored versions do not agree. */
function contradicting(
  events: Events,
  log: ChangeLog,
  validity: Validity,
  keepsDeleted: boolean,
  site: Site,
): Relation {
  const { from, to } = validity;
  const then = log.versions();
  const start = named(then, from?.name ?? '');
  const isBeforeEnd = to
    ? choose(validity.isOpen(then), TRUE, operation('<', [events.at, validity.closedAt(named(then, to.name))]))
    : TRUE;
  // A version that was closed the moment it began holds for no time, but shows that its event has been seen.
  const fits = choose(
    events.exists,
    and(or(isBeforeEnd, operation('=', [start, events.at])), agrees(events, log, then)),
    to ? isBeforeEnd : FALSE,
  );
  const on = and(
    allSame(
      events.keys.map(({ read }) => read),
      log.keys.map((name) => named(then, name)),
    ),
    operation('<=', [start, events.at]),
    fits,
  );
  const { relation, isFound } = lookUp(events.relation, then, on, [], site);
  // Where deletes remove versions, there may be none left to agree with.
  return filter(relation, choose(events.exists, keepsDeleted ? not(isFound) : FALSE, isFound), site);
}

function agrees(events: Events, { compare }: ChangeLog, version: Pairing['open']): Scalar {
  return allSame(
    attributesOf(events, compare),
    compare.map((name) => named(version, name)),
  );
}

function besideOpenVersions(
  events: Events,
  { rows, counting }: Candidates,
  log: ChangeLog,
  site: Site,
): Pairing & { relation: Relation } {
  const mark = held(TRUE, site);
  const key = events.keys.map(({ read }) => read);
  const on = allSame(
    key,
    log.keys.map((name) => named(rows, name)),
  );
  const pairs = join('left', [events.relation, extend(rows, [mark], site)], on, site);
  return { relation: counting?.(pairs, key) ?? pairs, open: rows, hasOpen: isGiven(mark.read) };
}

/** Of the events that the table's dates cannot tell apart, the last counts. */
function distinctMoments(events: Events, { compared }: ChangeLog, { type }: Validity, site: Site): Events {
  const at = type ? converted(events.at, type) : events.at;
  if (compared) return { ...events, at };
  const advice = 'Sort them, so that it is clear which is the later.';
  const keys = [...keyValues(events), { name: 'effective', value: events.at }];
  const position = numbered(
    events.relation.ordered ? events.relation : unique(events.relation, keys, 'changes', advice, site),
    site,
  );
  const order = ascending([events.at, position.value], true);
  return {
    ...events,
    at,
    relation: firstOfEach(position.relation, [...events.keys.map(({ read }) => read), at], order, site),
  };
}

function keyValues({ keys }: Events): NamedValue[] {
  return keys.map(({ column, read }) => ({ name: column.name, value: read }));
}
