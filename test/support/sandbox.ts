import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Nulls } from '../../engine/algebra/column';
import { failureOf } from '../../engine/algebra/failure';
import { nullsIn } from '../../engine/algebra/nulls';
import type { Value } from '../../engine/algebra/scalar';
import { typeName } from '../../engine/algebra/types';
import type { Launch } from '../../engine/runtime/launch';
import { preview } from '../../engine/runtime/preview';
import { query } from '../../engine/runtime/query';
import type { Rows } from '../../engine/runtime/rows';
import { run } from '../../engine/runtime/run';
import { isError } from '../../engine/syntax/diagnostics';
import { findNamed, namesOf } from '../../engine/syntax/names';
import { explain } from '../../engine/tools/explain';
import { listTables } from '../../engine/tools/tables/import';
import { problemsIn, problemText } from '../../engine/workspace/problems';
import { loadProject } from '../../engine/workspace/project-folder';
import { describeEvent, type RunEvent } from '../../engine/workspace/run-events';
import { runDebugged } from './debugged';
import { withEngine } from './engines';
import { temporaryFolder, writeFiles, type Files } from './folders';

export const BASE_FILES = { 'rowline.yaml': 'version: 1\n', 'DWH.datastore.yaml': 'type: duckdb\npath: dwh.duckdb\n' };

/** With DEBUGGED=1 in the environment, every run is a debugged one. */
type Options = Partial<Launch> & { isDebugged?: boolean };

/** A project in a temporary folder, with the datastore DWH, that is run in this process. */
export class Sandbox {
  readonly folder = temporaryFolder();

  constructor(files: Files = {}) {
    this.write({ ...BASE_FILES, ...files });
  }

  write(files: Files) {
    writeFiles(this.folder, files);
    return this;
  }

  read(file: string) {
    return readFileSync(join(this.folder, file), 'utf8');
  }

  remove(file: string) {
    rmSync(join(this.folder, file));
  }

  sqlPath(file: string) {
    return `'${join(this.folder, file).replaceAll("'", "''")}'`;
  }

  has(file: string) {
    return existsSync(join(this.folder, file));
  }

  list(folder: string) {
    return readdirSync(join(this.folder, folder)).sort();
  }

  async attempt(name = 'Flow', options: Options = {}) {
    const launch = this.launch(options);
    const events: RunEvent[] = [];
    const perform = (options.isDebugged ?? process.env.DEBUGGED) ? runDebugged : run;
    const status = await withEngine(launch, (own) =>
      perform(own, launch.project.runnable(name), (event) => events.push(event)),
    );
    const texts = (kind: RunEvent['kind']) => events.filter((event) => event.kind === kind).map(describeEvent);
    const links = events.flatMap((event) => (event.kind === 'finish' ? (event.links ?? []) : []));
    const counts = Object.fromEntries(links.map(({ link, rows }) => [link, rows]));
    return {
      status,
      printed: texts('print'),
      warnings: texts('warning'),
      error: texts('error').join('\n'),
      counts,
      events,
      texts,
    };
  }

  async run(name = 'Flow', options: Options = {}) {
    const outcome = await this.attempt(name, options);
    assert.equal(outcome.status, 'succeeded', outcome.error);
    return outcome;
  }

  /** Gives the message of a run that has to fail. */
  async failure(name = 'Flow', options: Options = {}) {
    const { status, error } = await this.attempt(name, options);
    assert.equal(status, 'failed');
    return error;
  }

  /** The rows of a link of the dataflow Flow. Each call also tests the compiler's word on which columns are never NULL. */
  async preview(link: string, options: Options = {}) {
    const launch = this.launch(options);
    const dataflow = launch.project.runnable('Flow');
    const result = await collect(launch, (own, consume) => preview(own, { dataflow, link, limit: 1e8 }, consume));
    const { runnable } = launch.project.compile(dataflow);
    const rows = runnable?.kind === 'dataflow' ? findNamed(runnable.flow.links, link)?.relation : undefined;
    const belied = rows?.columns.filter(
      (column, at) => nullsIn(rows, column) === Nulls.Never && result.rows.some((row) => row[at] === null),
    );
    assert.deepEqual(namesOf(belied ?? []), [], 'These are said never to be NULL.');
    return result;
  }

  async rows(link: string, options: Options = {}) {
    return (await this.preview(link, options)).rows;
  }

  async query(sql: string, options: Options = {}, datastore = 'DWH') {
    return (await collect(this.launch(options), (own, consume) => query(own, datastore, sql, consume))).rows;
  }

  explain(options: Options = {}) {
    const launch = this.launch(options);
    return explain(launch, launch.project.runnable('Flow'));
  }

  tables() {
    return listTables(this.launch(), 'DWH');
  }

  launch(options: Options = {}): Launch {
    const project = loadProject(this.folder);
    const errors = problemsIn(project).filter(isError);
    if (errors.length > 0) throw new Error(errors.map(problemText).join('\n'));
    return { project, folder: this.folder, ...options };
  }
}

async function collect(
  launch: Launch,
  produce: (own: Launch, consume: (rows: Rows) => Promise<void>) => Promise<unknown>,
) {
  const result = { names: [] as string[], types: [] as string[], rows: [] as Value[][] };
  const consume = async ({ columns, batches }: Rows) => {
    result.names = columns.map(({ name }) => name);
    result.types = columns.map(({ type }) => typeName(type));
    for await (const batch of batches) result.rows.push(...batch);
  };
  await withEngine(launch, (own) => produce(own, consume));
  return result;
}

/** Rows in short: `1,a` is a row, and an empty field is NULL. */
export function table(...rows: string[]) {
  return rows.map((row) => row.split(',').map((field) => (field === '' ? null : field)));
}

/** Passes only for a message that is meant for users, and not for a crash. */
export async function refused(work: Promise<unknown>, message: RegExp) {
  await assert.rejects(work, (error) => {
    assert.match(failureOf(error)?.message ?? assert.fail(error as Error), message);
    return true;
  });
}
