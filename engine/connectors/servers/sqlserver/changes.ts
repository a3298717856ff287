import { Failure } from '../../../algebra/failure';
import { sqlserver } from '../../../sql/servers/sqlserver';
import { fetchedValue } from '../../../planner/scans';
import type { ChangeKind, ChangeLog } from '../changes';
import { objectOf, text } from './catalog';

const KINDS: Readonly<Record<string, ChangeKind>> = { 1: 'D', 2: 'I', 3: 'B', 4: 'U' };

/** It reads the change table of the table's newest capture instance. A position is a log sequence number. */
export const changes: ChangeLog = {
  async read({ connection, path, columns, after }, take) {
    const name = `${path.schema}.${path.name}`;
    const [[isOn] = []] = await connection.rows("SELECT object_id(N'cdc.change_tables')");
    const [[instance, end] = []] = isOn
      ? await connection.rows(`SELECT TOP (1) capture_instance, (SELECT max(start_lsn) FROM cdc.lsn_time_mapping)
          FROM cdc.change_tables WHERE source_object_id = ${objectOf(path)} ORDER BY create_date DESC`)
      : [];
    if (!instance)
      throw new Failure(
        'database',
        `Change data capture is not on for ${name}. Turn it on with sys.sp_cdc_enable_db and sys.sp_cdc_enable_table.`,
      );
    if (after !== undefined && !/^[\dA-F]{20}$/.test(after))
      throw new Failure(
        'database',
        `'${after}' is no position in SQL Server's log. Choose another name for the subscription.`,
      );
    if (!end || (after !== undefined && end <= after)) return after;

    const values = columns.map(({ stored: column, declared }) => {
      const stored = sqlserver.storedType(column, declared.type);
      if (!stored)
        throw new Failure(
          'database',
          `${name}.${column.name} has the type ${column.sqlType}, which Rowline cannot read.`,
        );
      return fetchedValue({
        sql: sqlserver.identifier(column.name),
        type: declared.type,
        reading: { column, stored, declared, what: name },
      });
    });
    const range = `[__$start_lsn] <= 0x${end}${after === undefined ? '' : ` AND [__$start_lsn] > 0x${after}`}`;
    await connection.run(
      `SELECT [__$operation], ${values.join(', ')} FROM cdc.${sqlserver.identifier(`${instance}_CT`)} WHERE ${range}
        ORDER BY [__$start_lsn], [__$command_id], [__$seqval], [__$operation]`,
      { columns: () => undefined, row: ([kind, ...row]) => take(KINDS[kind ?? ''] as ChangeKind, row) },
    );
    // The cleanup moves this mark before it deletes, so it is looked at last.
    const [[start] = []] = await connection.rows(
      `SELECT start_lsn FROM cdc.change_tables WHERE capture_instance = ${text(instance)}`,
    );
    if (after !== undefined && BigInt(`0x0${start ?? ''}`) > BigInt(`0x${after}`) + 1n)
      throw new Failure(
        'database',
        `SQL Server has cleaned up changes of ${name} that were never loaded here. Load the table whole, and go on with a new subscription.`,
      );
    return end;
  },
};
