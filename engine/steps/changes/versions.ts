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
  onlyIf,
  or,
  same,
  text,
} from '../../algebra/build';
import type { DeclaredColumn } from '../../algebra/column';
import { extend, filter, type Site } from '../../algebra/relation';
import { literal, type Scalar } from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import { arranged } from '../../idioms/ordering';
import { changedRows, type Stream } from '../../idioms/stream';
import { named } from '../../idioms/tables';
import type { ChangeLog } from './change-log';
import { attributesOf, newEvents, type Events } from './events';
import { runsOf } from './runs';
import { storedMapping } from './table-columns';
import type { Validity } from './validity';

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
  const filled = [...keys, ...names, ...validity.columns];
  const mappings = table.columns.map((column) => storedMapping(column, valueOf(column), filled.includes(column.name)));
  const changes = filter(extend(relation, [verdict], site), isGiven(verdict.read), site);
  const order = [...events.keys.map(({ read }) => read), not(isStored), start].map((value) => held(value, site));
  const operations = ['insert', 'update', ...(deletes === 'delete' ? (['delete'] as const) : [])] as const;
  const before = new Map(mappings.map(({ column }) => [column, stored(column.name)]));
  const versionedBy = [generatedKey, from?.name].flatMap((name) =>
    name === undefined || keys.includes(name) ? [] : [name],
  );
  const rows = changedRows(
    { relation: changes, operation: verdict.read, operations },
    [...mappings, ...order],
    before,
    site,
  );
  const columns = mappings.map(({ column }) => column);
  const canChange = [to?.name, flag?.name, ...names.filter((name) => !log.compare.includes(name))];
  return {
    ...rows,
    relation: arranged(
      rows.relation,
      order.map(({ read }) => read),
      site,
    ),
    columns,
    versionedBy,
    unchanged: isKeyedByStart ? undefined : { table, columns: columns.filter(({ name }) => !canChange.includes(name)) },
  };
}
