import type { Flow, Load } from '../../algebra/dataflow';
import { failingAt } from '../../algebra/failure';
import type { Relation } from '../../algebra/relation';
import type { Value } from '../../algebra/scalar';
import { tableName } from '../../algebra/storage';
import { stopIfCancelled, type Connection } from '../../connectors/duckdb/connection';
import { planFlow, type Plan } from '../../planner/plan';
import { statement } from '../../sql/duckdb/statement';
import { writeText } from '../../sql/duckdb/write-text';
import { counted } from '../../syntax/counted';
import type { FlowFigures, LinkCount } from '../../workspace/run-events';
import { prepared } from '../prepared';
import type { Commitment } from '../jobs/commitment';
import type { FlowWatcher } from '../watcher';
import { claimsOf } from './claims';
import { FileTargets } from './file-targets';
import { FlowInputs, type Workplace } from './inputs';
import type { Stopwatch } from './stopwatch';
import { TableTargets } from './table-targets';

export interface Oversight {
  readonly stopwatch: Stopwatch;
  readonly commitment: Commitment;
  readonly watcher?: FlowWatcher;
  /** Sees the figures before anything is committed, and may fail. Those of the targets are not known yet. */
  inspect(figures: FlowFigures): Promise<void>;
}

/** Runs a dataflow as one statement, which feeds every target and counts every link. It is all or nothing. */
export async function runFlow(flow: Flow, place: Workplace, oversight: Oversight): Promise<FlowFigures> {
  const { frame, session } = place;
  const paths = new Map<Load, string>();
  for (const load of flow.loads) {
    if (load.kind === 'file')
      paths.set(load, ((await session.evaluator.evaluate(load.path, frame, load.site)) ?? '').replaceAll('\\', '/'));
  }
  const perform = async (): Promise<FlowFigures> => {
    const inputs = new FlowInputs(place, oversight.stopwatch);
    try {
      await oversight.watcher?.rehearse(inputs, place);
      return await new FlowRun(flow, inputs, place, oversight).perform(paths);
    } catch (error) {
      await oversight.watcher?.fail(error);
      throw error;
    }
  };
  return session.turns.take(perform, await claimsOf(flow, paths, place));
}

class FlowRun {
  private readonly plan: Plan;
  private readonly tables: TableTargets;
  private readonly files: FileTargets;

  constructor(
    private readonly flow: Flow,
    private readonly inputs: FlowInputs,
    private readonly place: Workplace,
    private readonly oversight: Oversight,
  ) {
    this.plan = planFlow(flow, place.session.launch.traceRows, inputs.stored);
    this.tables = new TableTargets(place, oversight.stopwatch);
    this.files = new FileTargets(place);
  }

  async perform(paths: ReadonlyMap<Load, string>): Promise<FlowFigures> {
    const { flow, inputs, plan, place, tables, files, oversight } = this;
    try {
      for (const load of flow.loads) {
        await failingAt(load.site, () =>
          load.kind === 'table' ? tables.add(load) : files.add(load, prepared(paths, load)),
        );
      }
      const roots = [...flow.links.map(({ relation }) => relation), ...plan.roots];
      await inputs.open(roots, plan.layout);
      this.show(
        flow.links.flatMap((link) => {
          const counter = plan.counterOf(link);
          const isKnown = counter && 'inputs' in counter && counter.kind === 'file';
          return isKnown ? [{ link: link.name, rows: inputs.rowsOf(counter) }] : [];
        }),
      );
      for (const { datastore } of inputs.missingTables)
        await place.frame.database(datastore, place.bench).open('write');
      const answers = await this.compute(await tables.begin((database, table) => inputs.mayRead(database, table)));
      for (const { link, lines } of plan.samples) {
        for (const line of answers.get(lines) ?? [])
          place.session.purpose.emit({ kind: 'row', object: place.frame.object.name, link, message: line ?? '' });
      }
      const labels = flow.audit.labels.map(({ name, value }) => ({ name, value: answers.get(value)?.[0] ?? null }));
      const links = this.linkCounts(answers);
      this.show(links);
      await oversight.inspect({ links, labels });
      await tables.finish(inputs.missingTables, oversight.commitment.marker);
      await files.finish();
      const figures = { links: links.map((link) => this.withTally(link)), labels };
      await oversight.watcher?.beforeCommit();
      await this.commit(figures);
      return figures;
    } finally {
      tables.rollBack();
      files.removeTemporaries();
    }
  }

  private show(links: readonly LinkCount[]): void {
    this.place.session.launch.onActivity?.({ kind: 'counts', object: this.place.frame.object.name, links });
  }

  /** The statement's rows are a number and a value: the count of each load and counted node, and the values of each probe. */
  private async compute(connection: Connection): Promise<Map<Load | Relation, Value[]>> {
    const { flow, inputs, plan, tables, files } = this;
    const { printer } = inputs;
    const definitions = printer.definitions(plan.roots, plan.layout);
    const queries: string[] = [];
    const ask = (value: string, from: string): number =>
      queries.push(`SELECT ${queries.length}, CAST(${value} AS VARCHAR) FROM ${from}`);
    const namesOf = ({ columns }: Relation): string[] => columns.map((column) => printer.scalars.nameOf(column));
    for (const load of flow.loads) {
      const [name, rows] = [`load${queries.length}`, printer.nameOf(load.rows)];
      const body =
        load.kind === 'file'
          ? files.of(load).writer.statement(rows, namesOf(load.rows))
          : `${await tables.insertFor(load)} SELECT * FROM ${rows}`;
      definitions.push(`${name} (n) AS (\n  ${printer.scalars.sited(body, load.site)}\n)`);
      ask('n', name);
    }
    for (const node of plan.counted) ask('count(*)', printer.nameOf(node));
    for (const probe of plan.probes)
      ask(
        probe.columns.map((column) => writeText(printer.scalars.nameOf(column), column.type)).join(),
        printer.nameOf(probe),
      );

    const asked = [...flow.loads, ...plan.counted, ...plan.probes];
    try {
      const rows =
        asked.length > 0
          ? await this.oversight.stopwatch.timer()('query', () => connection.rows(statement(definitions, queries, 2)))
          : [];
      inputs.confirm();
      const values = asked.map((): Value[] => []);
      for (const [at, value = null] of rows) values[Number(at)]?.push(value);
      return new Map(asked.map((each, at) => [each, values[at] ?? []]));
    } catch (error) {
      tables.rollBack();
      throw await inputs.failureOf(tables.violation(error) ?? error, plan.roots);
    }
  }

  private linkCounts(answers: ReadonlyMap<Load | Relation, Value[]>): LinkCount[] {
    const { flow, inputs, plan, files } = this;
    const countOf = (counter: Load | Relation | undefined): number => {
      if (!counter) return 1;
      if ('inputs' in counter && counter.kind === 'file') return inputs.rowsOf(counter);
      const earlier = 'rows' in counter && counter.kind === 'file' ? files.of(counter).writer.earlierRows : 0;
      return Number(prepared(answers, counter)[0]) - earlier;
    };
    return flow.links.map((link) => {
      const load = flow.loads.find(({ step }) => step === link.name);
      const target = load && (load.kind === 'table' ? tableName(load.table) : files.of(load).file.name);
      return { link: link.name, rows: countOf(plan.counterOf(link)), target };
    });
  }

  private withTally(link: LinkCount): LinkCount {
    const load = this.flow.loads.find(({ step }) => step === link.link);
    if (load?.kind !== 'table') return load ? { ...link, inserts: link.rows, updates: 0, deletes: 0 } : link;
    const { unmatched, ...tally } = this.tables.tallyOf(load, link.rows);
    const message = `${load.site.label}: ${counted(unmatched, 'row')} to update or delete had no stored row in ${link.target}.`;
    if (unmatched > 0) this.place.session.say('warning', this.place.frame, message);
    return { ...link, ...tally };
  }

  /** Files take their places first, because that can be undone if a database then refuses. */
  private async commit(figures: FlowFigures): Promise<void> {
    const { tables, files } = this;
    stopIfCancelled(this.place.session.launch);
    const settle = this.oversight.commitment.announce(
      figures,
      tables.loadedDatabases.map(({ file }) => file),
      files.changes,
    );
    try {
      await files.publish();
      await tables.commit();
    } catch (error) {
      files.undo();
      settle('failed');
      throw error;
    }
    settle('committed');
  }
}
