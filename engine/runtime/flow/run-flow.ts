import { isView, type Flow, type Link, type Load } from '../../algebra/dataflow';
import { failingAt } from '../../algebra/failure';
import type { Relation } from '../../algebra/relation';
import type { Value } from '../../algebra/scalar';
import { tableName } from '../../algebra/storage';
import { nodesOf } from '../../algebra/traversal';
import { stopIfCancelled, type Connection } from '../../connectors/duckdb/connection';
import { streaming } from '../../connectors/duckdb/streaming';
import { streamedWidth } from '../../planner/layout';
import { phasesOf, type Phases } from '../../planner/phases';
import type { Placement } from '../../planner/placement';
import { needsOf, planFlow, type Needs, type Plan } from '../../planner/plan';
import { statement } from '../../sql/duckdb/statement';
import { writeText } from '../../sql/duckdb/write-text';
import { counted } from '../../syntax/counted';
import type { Holding } from '../../workspace/holding';
import type { FlowFigures, LinkCount, RuleFailures } from '../../workspace/run-events';
import type { Commitment } from '../jobs/commitment';
import { prepared } from '../prepared';
import type { FlowWatcher } from '../watcher';
import { inTurn } from './claims';
import { commit } from './commit';
import { FileTargets } from './file-targets';
import { FlowInputs, type Caution, type Workplace } from './inputs';
import type { Stopwatch } from './stopwatch';
import { Subscriptions } from './subscriptions';
import { TableTargets } from './table-targets';
import { makeViews } from './views';

export interface Oversight {
  readonly stopwatch: Stopwatch;
  readonly commitment: Commitment;
  readonly watcher?: FlowWatcher;
  /** Sees the figures before anything is committed, and may fail. Those of the targets are not known yet. */
  inspect(figures: FlowFigures, failures: readonly RuleFailures[]): Promise<void>;
}

/** Runs a dataflow: what can be pushed on its servers, and the rest as one statement of DuckDB's. It is all or nothing. */
export async function runFlow(given: Flow, outer: Workplace, oversight: Oversight): Promise<FlowFigures> {
  const { frame, session } = outer;
  // A test's sources are no tables, so a view gets their rows.
  const loads = given.loads.map((load): Load =>
    isView(load) && session.launch.standIns ? { ...load, mode: 'recreate' } : load,
  );
  const flow = loads.every((load, at) => load === given.loads[at]) ? given : { ...given, loads };
  // A file needs DuckDB for sure, so that can start while a server is being connected to.
  if (nodesOf(flow.links.map(({ relation }) => relation)).some(({ kind }) => kind === 'file'))
    await session.engine.shared.instance.startEarly();
  const paths = new Map<Load, string>();
  for (const load of flow.loads) {
    if (load.kind === 'file')
      paths.set(load, ((await session.evaluator.evaluate(load.path, frame, load.site)) ?? '').replaceAll('\\', '/'));
  }
  const perform = async (holding?: Holding): Promise<FlowFigures> => {
    const place = { ...outer, holding, subscriptions: await Subscriptions.of(flow, outer) };
    const inputs = new FlowInputs(place, oversight.stopwatch);
    try {
      await oversight.watcher?.rehearse(inputs, place);
      if (loads.some(isView)) return await makeViews(flow, loads.filter(isView), place);
      const needs = needsOf(flow, {
        traceRows: session.launch.traceRows,
        sampleRows: session.purpose.sampleRows,
        isRemote: inputs.servers.isRemote,
        isWanted: ({ name }) => session.counts(frame.object.name, name),
      });
      const logged = new Set<Relation>();
      return await inputs.patiently((caution) =>
        new FlowRun(flow, needs, inputs, logged, place, oversight).perform(paths, caution),
      );
    } catch (error) {
      await oversight.watcher?.fail(error);
      throw error;
    }
  };
  return inTurn(flow, paths, outer, oversight.commitment.marker && session.purpose.run, perform);
}

class FlowRun {
  private readonly tables: TableTargets;
  private readonly files: FileTargets;
  private readonly phases: Phases;
  private readonly answers = new Map<Load | Relation, Value[]>();
  /** The loads whose tables have got their rows. */
  private readonly applied = new Set<Load>();

  /** The `logged` samples are those of an earlier attempt. */
  constructor(
    private readonly flow: Flow,
    private readonly needs: Needs,
    private readonly inputs: FlowInputs,
    private readonly logged: Set<Relation>,
    private readonly place: Workplace,
    private readonly oversight: Oversight,
  ) {
    this.tables = new TableTargets(place, oversight.stopwatch);
    this.files = new FileTargets(place);
    this.phases = phasesOf(flow, [
      ...flow.links.map(({ relation }) => relation),
      ...needs.roots.map(({ relation }) => relation),
    ]);
  }

  async perform(paths: ReadonlyMap<Load, string>, caution: Caution): Promise<FlowFigures> {
    const { flow, inputs, place, tables, files, oversight, phases } = this;
    try {
      for (const load of flow.loads)
        await failingAt(load.site, () =>
          load.kind === 'table' ? tables.add(load) : files.add(load, prepared(paths, load)),
        );
      const { plan, placement } = await this.planned(caution);
      await inputs.fetch(placement, plan.layout, files.followerOf);
      await this.open(0, plan, placement);
      this.show(this.linkCounts(plan));
      for (const { datastore } of inputs.missingTables)
        await place.frame.database(datastore, place.bench).open('write');
      const mayBeRead = inputs.mayRead.bind(inputs);
      const connection = await tables.begin({
        pushed: placement.loads,
        isCautious: caution.stages || phases.count > 1,
        mayBeRead,
      });
      let labels: FlowFigures['labels'] = [];
      for (let phase = 0; phase < phases.count; phase++) {
        if (phase > 0) await this.open(phase, plan, placement);
        const rows = await this.compute(phase, plan, placement, connection);
        if (phase === phases.count - 1) {
          labels = flow.audit.labels.map(({ name, value }) => ({ name, value: this.answers.get(value)?.[0] ?? null }));
          this.show(this.linkCounts(plan));
          const failures = plan.tallies.flatMap((tally) => tally.read((probe) => this.answers.get(probe) ?? []));
          await oversight.inspect({ links: this.linkCounts(plan), labels }, failures);
        }
        await this.load(rows);
      }
      const { marker } = oversight.commitment;
      if (marker) await tables.note('commits', marker.step, marker.token);
      for (const [name, position] of place.subscriptions?.reached ?? []) await tables.note('positions', name, position);
      await files.finish((load) => Number(this.answers.get(load)?.[0]));
      const figures = { links: this.linkCounts(plan).map((link) => this.withTally(link)), labels };
      await oversight.watcher?.beforeCommit();
      stopIfCancelled(place.session.launch);
      await commit(tables, files, figures, oversight.commitment);
      await place.subscriptions?.confirm();
      return figures;
    } finally {
      await tables.rollBack();
      files.removeTemporaries();
    }
  }

  private async planned({ pushing }: Caution): Promise<{ plan: Plan; placement: Placement }> {
    const { flow, needs, inputs, phases } = this;
    const links = flow.links.map(({ relation }) => relation);
    await inputs.addConstants([...links, ...needs.roots.map(({ relation }) => relation)]);
    const placement = await inputs.servers.placement(needs.roots, { pushing, writes: true, phases });
    return { placement, plan: planFlow(flow, needs, inputs.stored, placement) };
  }

  /** Opens what DuckDB reads in this phase, and keeps what later ones read again. */
  private async open(phase: number, plan: Plan, placement: Placement): Promise<void> {
    const { flow, inputs, phases } = this;
    const links = placement.hosts.size > 0 ? [] : flow.links.map(({ relation }) => relation);
    const kept = [...phases.kept].filter((node) => phases.of(node) === phase);
    await inputs.open([...[...links, ...plan.roots].filter((node) => phases.of(node) === phase), ...kept], plan.layout);
    for (const node of kept) await inputs.keep(node, plan.layout);
  }

  private show(links: readonly LinkCount[]): void {
    const known = links.filter(({ rows }) => rows !== undefined);
    this.place.session.launch.onActivity?.({ kind: 'counts', object: this.place.frame.object.name, links: known });
  }

  /**
   * The statement's rows are a number and a value: the count of each load and counted node, and the values of each probe.
   * Gives the number of rows for each table load of the phase, as far as DuckDB knows it.
   */
  private async compute(
    phase: number,
    plan: Plan,
    placement: Placement,
    connection: Connection,
  ): Promise<Map<Load, number>> {
    const { flow, inputs, tables, files, answers, place } = this;
    const { printer } = inputs;
    const isDue = (node: Relation): boolean => this.phases.of(node) === phase;
    const [roots, loads] = [plan.roots.filter(isDue), flow.loads.filter(({ rows }) => isDue(rows))];
    const definitions = printer.definitions(roots, plan.layout);
    const asked: (Load | Relation)[] = [];
    const queries: string[] = [];
    const ask = (what: Load | Relation, value: string, from: string): number =>
      queries.push(`SELECT ${asked.push(what) - 1}, CAST(${value} AS VARCHAR) FROM ${from}`);
    const namesOf = ({ columns }: Relation): string[] => columns.map((column) => printer.scalars.nameOf(column));
    for (const load of loads.filter((each) => !placement.loads.has(each))) {
      const fetched = inputs.rowsOf(load.rows);
      if (load.kind === 'file' && files.hasTranscribed(load, fetched)) {
        answers.set(load, [String(fetched)]);
        continue;
      }
      const [name, rows] = [`load${queries.length}`, printer.nameOf(load.rows)];
      const body =
        load.kind === 'file'
          ? files.of(load).writer.statement(rows, namesOf(load.rows))
          : tables.statementOf(load)?.(rows, namesOf(load.rows));
      definitions.push(`${name} (n) AS (\n  ${printer.scalars.sited(body ?? '', load.site)}\n)`);
      ask(load, 'n', name);
    }
    for (const node of plan.counted.filter(isDue)) ask(node, 'count(*)', printer.nameOf(node));
    for (const probe of plan.probes.filter(isDue))
      ask(
        probe,
        probe.columns.map((column) => writeText(printer.scalars.nameOf(column), column.type)).join(),
        printer.nameOf(probe),
      );

    try {
      const query = (): Promise<Value[][]> =>
        this.oversight.stopwatch.timer()('query', () => connection.rows(statement(definitions, queries, 2)));
      // It costs DuckDB some speed, which hardly counts beside a server's time.
      const tableLoads = loads.filter((load) => load.kind === 'table');
      const isStreamed =
        tableLoads.length + placement.hosts.size > 0 && tableLoads.every((load) => tables.isOnServer(load));
      const width = isStreamed ? streamedWidth(inputs.pending(roots), roots, plan.layout) : undefined;
      const rows = asked.length === 0 ? [] : await (width ? streaming(connection, width, query) : query());
      inputs.confirm();
      for (const each of asked) answers.set(each, []);
      for (const [at, value = null] of rows) answers.get(asked[Number(at)] as Load | Relation)?.push(value);
    } catch (error) {
      await tables.rollBack();
      throw await inputs.failureOf(tables.violation(error) ?? error, roots);
    }
    for (const { link, lines } of plan.samples.filter(
      (sample) => isDue(sample.lines) && !this.logged.has(sample.lines),
    )) {
      this.logged.add(lines);
      for (const line of prepared(answers, lines))
        place.session.purpose.emit({ kind: 'row', object: place.frame.object.name, link, message: line ?? '' });
    }
    return new Map(
      loads.filter(({ kind }) => kind === 'table').map((load) => [load, Number(answers.get(load)?.[0] ?? 0)]),
    );
  }

  private async load(rows: ReadonlyMap<Load, number>): Promise<void> {
    const { tables, inputs } = this;
    await tables.gather(rows);
    await tables.apply(rows, inputs.missingTables);
    for (const load of rows.keys()) {
      this.applied.add(load);
      if (load.kind === 'table' && load.rejects) inputs.refuse(load.rejects.refusals, tables.tallyOf(load).refusals);
    }
  }

  /** As far as they are known. */
  private linkCounts(plan: Plan): LinkCount[] {
    const { flow, files } = this;
    return flow.links.map((link) => {
      const load = flow.loads.find(({ step }) => step === link.name);
      const target = load && (load.kind === 'table' ? tableName(load.table) : files.of(load).file.name);
      return { link: link.name, rows: this.countOf(link, plan), target };
    });
  }

  private countOf(link: Link, plan: Plan): number | undefined {
    const counter = plan.counterOf(link);
    const answerFor = (asked: Load | Relation, less = 0): number | undefined =>
      this.answers.get(asked)?.map((count) => Number(count) - less)[0];
    switch (counter.kind) {
      case 'one':
        return 1;
      case 'unknown':
        return undefined;
      case 'read':
        return this.inputs.rowsOf(counter.node);
      case 'counted':
      case 'probe':
        return answerFor(counter.node);
      case 'load': {
        const { load } = counter;
        if (load.kind === 'file') return answerFor(load, this.files.of(load).writer.earlierRows);
        return this.applied.has(load) ? this.tables.tallyOf(load).rows : answerFor(load);
      }
    }
  }

  private withTally(link: LinkCount): LinkCount {
    const load = this.flow.loads.find(({ step }) => step === link.link);
    if (load?.kind !== 'table') return load ? { ...link, inserts: link.rows, updates: 0, deletes: 0 } : link;
    const { unmatched, inserts, updates, deletes } = this.tables.tallyOf(load);
    const message = `${load.site.label}: ${counted(unmatched, 'row')} to update or delete had no stored row in ${link.target}.`;
    if (unmatched > 0) this.place.session.say('warning', this.place.frame, message);
    return { ...link, inserts, updates, deletes };
  }
}
