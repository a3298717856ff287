import { coalesce, concat, isGiven, onlyIf } from '../../algebra/build';
import type { Column } from '../../algebra/column';
import { kept, mapping, project, replay, type Relation, type Site } from '../../algebra/relation';
import { columnsIn, columnValue, literal, someOf, type Scalar, type Value } from '../../algebra/scalar';
import { VARCHAR } from '../../algebra/types';
import { Computation } from '../../idioms/computation';
import { counter } from '../../planner/provenance';
import type { Station } from '../../planner/stations';
import { onRows, type Tap } from '../../project/taps';
import type { Setting } from '../../project/typed-in';
import { select, type Selection } from '../../runtime/flow/select';
import { writeText } from '../../sql/duckdb/write-text';
import { findNamed } from '../../syntax/names';
import { replayOf, type Range, type Recorded } from './recorded';
import type { Recording } from './recording';
import type { RowSet } from './row-set';
import { FAILED } from './trace-text';

/** What an expression on a link's rows can see: their columns, the stage variables, and the dataflow's variables. */
export function settingOn(tap: Tap, { stageVariables }: Station): Setting {
  const { unit, scope } = onRows(tap, tap.rows);
  const variable = (name: string, span: Site['span']): Scalar | undefined => {
    const own = findNamed(stageVariables, name);
    return own ? columnValue(own) : scope.variable(name, span);
  };
  return { unit, scope: { ...scope, variable } };
}

/** The recorded rows of a link. The engine computes on them, just as a step that read the link would. */
export class LinkRows {
  private readonly columns: readonly Column[];
  private readonly number: Column;
  private readonly moment: Column;
  private readonly leaf: Relation;

  private constructor(
    readonly tap: Tap,
    readonly recorded: Recorded,
    private readonly recording: Recording,
  ) {
    const { node, stageVariables } = recorded.station;
    this.columns = [...new Set([...node.columns, ...stageVariables, ...recorded.errors.values()])];
    [this.number, this.moment] = [counter(node), counter(node)];
    this.leaf = replay([...this.columns, this.number, this.moment], { ...tap.site, label: '' });
  }

  static at(station: Station, recording: Recording): LinkRows | undefined {
    const recorded = recording.of(station);
    return station.tap && recorded && new LinkRows(station.tap, recorded, recording);
  }

  get setting(): Setting {
    return settingOn(this.tap, this.recorded.station);
  }

  /** Each row's operation, where they are not all alike. */
  get operation(): Scalar | undefined {
    const { operation, operations } = this.tap.rows;
    return operations.every((each) => each === (this.tap.load ? 'insert' : 'normal')) ? undefined : operation;
  }

  /** The values of these for each of some rows, as text and in the rows' order. */
  async valuesOf(scalars: readonly Scalar[], rows: RowSet | Range): Promise<Value[][]> {
    const range = 'start' in rows ? rows : { start: rows.first[0] ?? 0, end: (rows.first.at(-1) ?? -1) + 1 };
    const needsAll = scalars.some((scalar) =>
      someOf(scalar, (part) => part.kind === 'lifted' && part.readsOrder === true),
    );
    const computation = new Computation(this.leaf, this.leaf.site);
    const mappings = computation.map(scalars.map((scalar) => mapping('', scalar, this.leaf.site)));
    const failures = scalars.map((scalar) => mapping('', this.failureIn(scalar), this.leaf.site));
    const selection: Selection = {
      values: (names) =>
        mappings.map(
          ({ column }, at) => `coalesce(${names[mappings.length + at]}, ${writeText(names[at] ?? '', column.type)})`,
        ),
      ending: (names) => {
        const number = names.at(-1) ?? '';
        return `WHERE ${'start' in rows ? `${number} >= ${rows.start} AND ${number} < ${rows.end}` : rows.has(number)} ORDER BY ${number}`;
      },
    };
    const relation = project(computation.rows, [...mappings, ...failures, kept(this.number)], this.leaf.site);
    return (await this.select(relation, selection, needsAll ? undefined : range)).getRows() as Promise<Value[][]>;
  }

  /** Makes a table of `remark`, `moment` and the number `n` of the rows that the work leaves, in their order. */
  async sift(
    label: string,
    isRejecting: boolean,
    work: (computation: Computation, site: Site) => Scalar,
  ): Promise<string> {
    const site = { ...this.leaf.site, label };
    const computation = new Computation(this.leaf, site, isRejecting);
    const remark = mapping('', work(computation, site), site);
    const table = this.recording.place.bench.scratchName();
    await this.select(project(computation.rows, [remark, kept(this.moment), kept(this.number)], site), {
      values: (names) => ['remark', 'moment', 'n'].map((name, at) => `${names[at]} AS ${name}`),
      ending: () => (computation.rows.ordered ? '' : 'ORDER BY n'),
      lead: `CREATE TABLE ${table} AS `,
    });
    return table;
  }

  /** What is shown instead, if it reads a value that has failed. */
  private failureIn(scalar: Scalar): Scalar {
    const messages = columnsIn(scalar).flatMap((column) => this.recorded.errors.get(column) ?? []);
    const shown = messages.map((column) => onlyIf(isGiven(columnValue(column)), concat(FAILED, columnValue(column))));
    return coalesce(literal(null, VARCHAR), ...shown);
  }

  private async select(
    relation: Relation,
    selection: Selection,
    range?: Range,
  ): Promise<Awaited<ReturnType<typeof select>>['result']> {
    const { frame, session } = this.recording.place;
    const stored = new Map([[this.leaf, replayOf(this.recorded, this.columns, range)]]);
    return (await select(relation, { ...selection, stored }, frame.with({ isInspecting: true }), session)).result;
  }
}
