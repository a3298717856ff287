import { Nulls, type Column } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import type { Relation } from '../../algebra/relation';
import { tableName } from '../../algebra/storage';
import { DuckDbFailure } from '../../connectors/duckdb/connection';
import type { DuckDbDatabase } from '../../connectors/duckdb/database';
import { definitionOf } from '../../connectors/duckdb/loader';
import type { Workbench } from '../../connectors/duckdb/workbench';
import type { Project } from '../../project/project';
import { tableKey } from '../../project/tables';
import type { LinkRows, TableRows, UnitTest } from '../../project/unit-tests';
import type { Frame } from '../../runtime/frame';
import type { Launch } from '../../runtime/launch';
import type { Session } from '../../runtime/session';
import type { StandIns } from '../../runtime/stand-ins';
import { identifier } from '../../sql/dialect';
import { literal } from '../../sql/duckdb/basics';
import { nameKey } from '../../syntax/names';
import { readRows, typedQuery } from './rows';

/** The launch on which a test's object sees only what the test gives it. */
export function stagedLaunch(
  launch: Launch,
  test: UnitTest,
  inspect?: (frame: Frame, bench: Workbench) => Promise<void>,
): Launch {
  const standIns = new Stage(test, launch.project, inspect);
  return {
    ...launch,
    set: test.set,
    configuration: undefined,
    secrets: [],
    standIns,
    discardsChanges: true,
    isInMemory: true,
  };
}

class Stage implements StandIns {
  readonly now?: string;
  private readonly given = new Map<string, { query: string; rows: number }>();

  constructor(
    private readonly test: UnitTest,
    private readonly project: Project,
    private readonly inspect?: (frame: Frame, bench: Workbench) => Promise<void>,
  ) {
    this.now = test.now;
  }

  rowsOf(scan: Relation, dataflow: string): ReturnType<StandIns['rowsOf']> {
    const given = /^(table|file|sql)$/.test(scan.kind)
      ? this.given.get(nameKey(`${dataflow}.${scan.site.step}`))
      : undefined;
    if (!given || scan.kind !== 'file' || !scan.rejects) return given;
    const none = Object.values(scan.rejects).map(({ type }: Column) => literal(null, type));
    return { ...given, query: `SELECT *, ${none.join(', ')} FROM (${given.query})` };
  }

  around(session: Session, frame: Frame, work: () => Promise<void>): Promise<void> {
    return session.withBench(async (bench) => {
      await this.makeTables(frame, bench);
      for (const each of this.test.tables) await fill(each, frame, bench);
      for (const each of this.test.sources) await this.give(each, bench);
      try {
        await work();
      } finally {
        await this.inspect?.(frame, bench);
      }
    });
  }

  /** All that have a file, whether or not a run would make them, and the template tables that are given rows. */
  private async makeTables(frame: Frame, bench: Workbench): Promise<void> {
    const { project, test } = this;
    const objects = project.filesUsedBy([test.file]).flatMap((file) => project.sources.objectIn(file) ?? []);
    const declared = objects.flatMap(
      (each) => (each.kind === 'table' && project.sources.definition('table', each).value) || [],
    );
    const all = new Map(
      [...declared, ...test.tables.map(({ table }) => table)].map((table) => [tableKey(tableName(table)), table]),
    );
    const statements = new Set<string>();
    for (const table of all.values()) {
      const database = frame.database(table.datastore, bench) as DuckDbDatabase;
      await database.open('write');
      if (table.schema) statements.add(`CREATE SCHEMA IF NOT EXISTS ${database.alias}.${identifier(table.schema)}`);
      statements.add(`CREATE TABLE ${database.nameOf(table)} ${definitionOf(table)}`);
    }
    if (statements.size > 0) await bench.connection.run([...statements].join(';\n'));
  }

  private async give(source: LinkRows, bench: Workbench): Promise<void> {
    const { rows } = await readRows(source, bench);
    const columns = (source.columns as Column[]).map((column) => ({
      ...column,
      nullable: column.nulls !== Nulls.Never,
    }));
    this.given.set(nameKey(`${source.dataflow}.${source.link}`), {
      query: await typedQuery(rows, columns, bench),
      rows: rows.length,
    });
  }
}

async function fill(given: TableRows, frame: Frame, bench: Workbench): Promise<void> {
  const { table, place, name } = given;
  const query = await typedQuery((await readRows(given, bench)).rows, table.columns, bench);
  const database = frame.database(table.datastore, bench) as DuckDbDatabase;
  await bench.connection.run(`INSERT INTO ${database.nameOf(table)} ${query}`).catch((error: unknown) => {
    throw error instanceof DuckDbFailure
      ? new Failure('database', `${name} cannot hold these rows. ${error.message}`, place)
      : error;
  });
}
