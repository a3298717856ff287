import { Failure } from '../../../algebra/failure';
import type { Value } from '../../../algebra/scalar';
import { identifier } from '../../../sql/dialect';
import { quoted } from '../../../sql/servers/standard';
import type { ChangeLog, ChangeRequest } from '../changes';
import { relationOf } from './catalog';
import { messageIn, UNCHANGED, type Tuple } from './pgoutput';
import { showingOf } from './results';

/** A subscription is a slot for `pgoutput`, and a publication of the same name. */
export const changes: ChangeLog = {
  async read(request, take) {
    const { connection, path, columns, subscription, after = '' } = request;
    let reached = await checkedEnd(request);
    const refuse = (problem: string): Failure => new Failure('database', `${path.schema}.${path.name} ${problem}`);
    const [[oid, hasOtherIdentity] = []] = await connection.rows(`SELECT c.oid,
        EXISTS (SELECT 1 FROM pg_index WHERE indrelid = c.oid AND indisreplident AND NOT indisprimary)
        AND EXISTS (SELECT 1 FROM pg_index WHERE indrelid = c.oid AND indisprimary)
      FROM pg_class c WHERE c.oid = ${relationOf(path)}`);
    if (hasOtherIdentity === 'true')
      throw refuse(
        'has a REPLICA IDENTITY that is not its key, so the log does not say which row is deleted. Set it to DEFAULT or FULL.',
      );
    /** For each relation of the table, where each wanted column stands. A table may have changed its columns meanwhile. */
    const layouts = new Map<number, number[]>();
    const showings = columns.map(({ stored }) => showingOf(stored.sqlType));
    let isNew = true;
    const valuesOf = (layout: readonly number[], tuple: Tuple, earlier?: Tuple): Value[] =>
      columns.map(({ stored }, at) => {
        const [own, old] = [tuple[layout[at] ?? -1], earlier?.[layout[at] ?? -1]];
        const value = own === UNCHANGED ? old : own;
        if (value === undefined || typeof value === 'symbol') {
          const advice = own
            ? 'Set its REPLICA IDENTITY to FULL, load it whole, and go on with a new subscription.'
            : "Load the changes from before that column was added, and only then put it into the table's file.";
          throw refuse(`has a change without the value of ${stored.name}. ${advice}`);
        }
        return value === null ? null : (showings[at]?.(value) ?? value);
      });
    const options = `'proto_version', '1', 'publication_names', ${quoted(identifier(slotOf(subscription)))}`;
    await connection.run(
      `SELECT data FROM pg_logical_slot_peek_binary_changes(${quoted(slotOf(subscription))}, '${lsnOf(reached)}', NULL, ${options})`,
      {
        columns: () => undefined,
        row([data]) {
          const message = messageIn(Buffer.from(data ?? '', 'hex'));
          if (message?.kind === 'begin') isNew = message.commit >= after;
          if (message?.kind === 'commit' && message.end > reached) reached = message.end;
          // The table may have had another name for a while.
          if (
            message?.kind === 'relation' &&
            (message.relation === Number(oid) || (message.schema === path.schema && message.name === path.name))
          )
            layouts.set(
              message.relation,
              columns.map(({ stored }) => message.columns.indexOf(stored.name)),
            );
          if (isNew && message?.kind === 'truncate' && message.relations.some((relation) => layouts.has(relation)))
            throw refuse(
              'was truncated, and the log does not say which rows went. Load it whole, and go on with a new subscription.',
            );
          const layout = isNew && message?.kind === 'change' ? layouts.get(message.relation) : undefined;
          if (!layout || message?.kind !== 'change') return;
          const { key, old, row } = message;
          // Of a row whose key changes, nothing else is known.
          const gone = key ?? (row ? undefined : old);
          if (gone ?? old) take(gone ? 'D' : 'B', valuesOf(layout, gone ?? old ?? []));
          if (row) take(message.isInsert || key ? 'I' : 'U', valuesOf(layout, row, old));
        },
      },
    );
    return reached;
  },

  async release(connection, subscription, position) {
    await connection.runToEnd(`SELECT pg_replication_slot_advance(slot_name, '${lsnOf(position)}') FROM pg_replication_slots
      WHERE slot_name = ${quoted(slotOf(subscription))} AND confirmed_flush_lsn < '${lsnOf(position)}'`);
  },
};

function slotOf(subscription: string): string {
  return subscription.toLowerCase();
}

/** The end of the log, once it is sure that no change before it can be missed. */
async function checkedEnd({ connection, path, subscription, after }: ChangeRequest): Promise<string> {
  const [slot, table] = [slotOf(subscription), `${identifier(path.schema)}.${identifier(path.name)}`];
  const [[end, confirmed, isPublished] = []] = await connection.rows(`SELECT pg_current_wal_flush_lsn(),
    (SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = ${quoted(slot)} AND plugin = 'pgoutput' AND database = current_database()),
    EXISTS (SELECT 1 FROM pg_publication JOIN pg_publication_tables USING (pubname)
      WHERE pubname = ${quoted(slot)} AND schemaname = ${quoted(path.schema)} AND tablename = ${quoted(path.name)}
        AND pubinsert AND pubupdate AND pubdelete AND pubtruncate)`);
  const steps = [
    ...(isPublished === 'true'
      ? []
      : [`CREATE PUBLICATION ${identifier(slot)} FOR TABLE ${table} WITH (publish_via_partition_root)`]),
    ...(confirmed ? [] : [`SELECT pg_create_logical_replication_slot(${quoted(slot)}, 'pgoutput')`]),
  ];
  if (steps.length > 0)
    throw new Failure(
      'database',
      `The subscription ${subscription} is not set up for ${path.schema}.${path.name}. With wal_level = logical, run ${steps.join(', and then ')}.`,
    );
  if (after !== undefined && positionOf(confirmed ?? '') > after) {
    throw new Failure(
      'database',
      `The slot ${slot} has moved past changes that were never loaded here. Each reader needs a subscription of its own. Load the table whole, and go on with a new one.`,
    );
  }
  return positionOf(end ?? '');
}

function positionOf(lsn: string): string {
  return lsn
    .split('/')
    .map((half) => half.padStart(8, '0'))
    .join('');
}

function lsnOf(position: string): string {
  if (!/^[\dA-F]{16}$/.test(position))
    throw new Failure(
      'database',
      `'${position}' is no position in PostgreSQL's log. Choose another name for the subscription.`,
    );
  return `${position.slice(0, 8)}/${position.slice(8)}`;
}
