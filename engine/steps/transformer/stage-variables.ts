import { choose, field, held, isGiven, isNull, letting, onlyIf, rowOf, TRUE, windowed } from '../../algebra/build';
import { sourceColumn, type Column } from '../../algebra/column';
import { extend, mappingSite, window, type Site } from '../../algebra/relation';
import {
  columnsIn,
  columnValue,
  constant,
  isClosed,
  literal,
  rewrite,
  someOf,
  type Local,
  type Scalar,
} from '../../algebra/scalar';
import { VARCHAR, type Type } from '../../algebra/types';
import { bindStored } from '../../expressions/bind';
import { prefixed, type as typeName } from '../../expressions/declarations';
import { declares, uses, type Entity } from '../../expressions/notes';
import type { Scope } from '../../expressions/scope';
import { attempting, isVolatile } from '../../idioms/attempt';
import { needsNodes, type Computation } from '../../idioms/computation';
import { IN_INPUT_ORDER } from '../../idioms/ordering';
import type { Expression } from '../../syntax/ast';
import { sameName } from '../../syntax/names';
import { optional, record, required, type Named, type Schema } from '../../syntax/schema';
import { description, expression } from '../../syntax/values';
import { placeIn, rowScope, warnIfUnordered, type Input, type Step } from '../step';

interface Options {
  readonly type: Type;
  readonly initial?: Expression;
  readonly value: Expression;
}

export const stageVariables: Schema<Named<Options>[]> = prefixed(
  '$',
  record({
    type: required(typeName, 'Its type.'),
    initial: optional(expression, 'Its value before the first row. By default NULL.'),
    value: required(
      expression,
      'Its value for a row. It sees the variables above it as they are now, and itself and those below as they were.',
    ),
    description,
  }),
);

interface StageVariable {
  readonly now: Column;
  /** Its value after the previous row. */
  readonly last: Column;
  readonly initial: Scalar;
  readonly value: Scalar;
  readonly site: Site;
}

/** What else is evaluated for a row, and rejects it if it fails. */
export interface Trial {
  readonly value: Scalar;
  readonly site: Site;
  readonly wanted: Scalar;
}

/**
 * Each variable becomes a column: a plain one, or a `lag` where its earlier value is read. Only variables that depend on
 * their own earlier values are folded row by row.
 */
export class StageVariables {
  /** Sees the variables' values for the current row. */
  readonly scope: Scope;
  private readonly all: StageVariable[];
  private readonly computed = new Set<Column>();

  constructor(
    options: readonly Named<Options>[],
    input: Input,
    private readonly step: Step,
  ) {
    const declared = options.map(({ name, span, value }) => {
      const column = { name, type: value.type, origin: placeIn(step, span) };
      return { ...value, name, now: sourceColumn(column), last: sourceColumn(column) };
    });
    const entities = declared.map(({ name, type, now }): Entity => {
      return { kind: 'variable', role: 'stage variable', name, type, place: now.origin };
    });
    for (const entity of entities) step.scope.observe?.(declares(entity));
    const scopeAt = (position: number): Scope => ({
      ...rowScope(step, input),
      variables: () => [...entities, ...step.scope.variables()],
      variable(name, span) {
        const at = declared.findIndex((each) => sameName(each.name, name));
        const [found, entity] = [declared[at], entities[at]];
        if (entity) step.scope.observe?.(uses(entity, span));
        return found ? columnValue(at < position ? found.now : found.last, span) : step.scope.variable(name, span);
      },
    });
    this.scope = scopeAt(declared.length);
    this.all = declared.map(({ name, type, initial, value, now, last }, at) => ({
      now,
      last,
      initial: initial ? constant(bindStored(initial, type, name, step.scope)) : literal(null, type),
      value: bindStored(value, type, name, scopeAt(at)),
      site: mappingSite(now, step.site),
    }));
    const first = this.all.find((variable) => this.remembers(variable));
    if (first) warnIfUnordered(input, first.site.span, `the value of ${first.now.name}`, step);
  }

  computeIn(computation: Computation, trials: readonly Trial[]): void {
    if (!computation.rejecting) return this.all.forEach((variable) => this.compute(variable, computation));
    // A rejected row must leave the variables as they were, so all that remember are folded together with its trials.
    const remembering = this.all.filter((variable) =>
      [variable, ...this.needs(variable)].some((each) => this.remembers(each)),
    );
    const folded = this.all.filter(
      (variable) =>
        remembering.includes(variable) || remembering.some(({ value }) => columnsIn(value).includes(variable.last)),
    );
    const closed = this.all.filter((variable) =>
      [variable, ...this.needs(variable)].some((each) => folded.includes(each)),
    );
    for (const variable of this.all) if (!closed.includes(variable)) this.compute(variable, computation);
    if (closed.length > 0) this.fold(closed, computation, trials);
  }

  private remembers({ value }: StageVariable): boolean {
    return columnsIn(value).some((column) => this.all.some(({ last }) => last === column));
  }

  /** The variables that its value depends on, directly or not. */
  private needs(variable: StageVariable): StageVariable[] {
    const read = ({ value }: StageVariable): StageVariable[] => {
      const columns = columnsIn(value);
      return this.all.filter(({ now, last }) => columns.includes(now) || columns.includes(last));
    };
    const needed = new Set(read(variable));
    for (const each of needed) for (const further of read(each)) needed.add(further);
    return this.all.filter((each) => needed.has(each));
  }

  private compute(variable: StageVariable, computation: Computation): void {
    if (this.computed.has(variable.now)) return;
    const needed = this.needs(variable);
    const circle = needed.filter((each) => this.needs(each).includes(variable));
    for (const each of needed) if (!circle.includes(each)) this.compute(each, computation);
    const read = (circle.length > 0 ? circle : [variable]).flatMap(({ value }) => columnsIn(value));
    for (const each of needed) if (!circle.includes(each) && read.includes(each.last)) this.lag(each, computation);
    if (circle.length > 0) return this.fold(circle, computation, []);
    const mappings = computation.map([{ column: variable.now, value: variable.value }]);
    computation.rows = extend(computation.rows, mappings, this.step.site);
    this.computed.add(variable.now);
  }

  private lag({ now, last, initial, site }: StageVariable, computation: Computation): void {
    if (this.computed.has(last)) return;
    const [isLater, earlier] = [held(windowed('lag', TRUE), site), held(windowed('lag', columnValue(now)), site)];
    const rows = window(computation.rows, IN_INPUT_ORDER, [isLater, earlier], site);
    computation.rows = extend(
      rows,
      [{ column: last, value: choose(isNull(isLater.read), initial, earlier.read) }],
      site,
    );
    this.computed.add(last);
  }

  private fold(group: readonly StageVariable[], computation: Computation, trials: readonly Trial[]): void {
    const { site } = this.step;
    const noError = literal(null, VARCHAR);
    const initial = rowOf([...group.map((each) => each.initial), noError]);
    const state: Local = { kind: 'local', type: initial.type };
    const earlier = group.map((_, at) => field(state, at));
    const values = group.map((variable) => this.foldable(variable, group, computation));
    const tried = trials.filter(({ value, wanted }) => ![value, wanted].some((each) => someOf(each, isUnfoldable)));

    const advance = (known: readonly Scalar[]): Scalar => {
      const within = (scalar: Scalar): Scalar =>
        rewrite(scalar, (part) => {
          if (part.kind !== 'column') return undefined;
          return (
            known[group.findIndex(({ now }) => now === part.column)] ??
            earlier[group.findIndex(({ last }) => last === part.column)]
          );
        });
      const value = values[known.length];
      if (value) return letting(within(value), (result) => advance([...known, result]));
      const outputs = tried.map((trial) => within(onlyIf(trial.wanted, sited(trial.value, trial.site))));
      const result = rowOf([...known, noError]);
      return outputs.length > 0 ? letting(rowOf(outputs), () => result) : result;
    };
    const unchanged = (error: Scalar): Scalar => rowOf([...earlier, error]);
    const attempt = computation.rejecting ? attempting(advance([]), (row) => row, unchanged) : advance([]);
    const next = computation.error ? choose(isGiven(computation.error), unchanged(noError), attempt) : attempt;

    const { rows } = computation;
    const result = sourceColumn({ name: '', type: initial.type, origin: site });
    const folded = {
      kind: 'fold',
      state,
      initial,
      next,
      result,
      columns: [...rows.columns, result],
      inputs: [rows],
      ordered: rows.ordered,
      site,
    } as const;
    computation.rows = extend(
      folded,
      group.map(({ now }, at) => ({ column: now, value: field(columnValue(result), at) })),
      site,
    );
    if (computation.rejecting) computation.reject(field(columnValue(result), group.length));
    for (const { now } of group) this.computed.add(now);
  }

  /** A fold is a plain expression that is evaluated twice. What it cannot do has to be done before it, for every row. */
  private foldable(
    { value, site, now }: StageVariable,
    group: readonly StageVariable[],
    computation: Computation,
  ): Scalar {
    const isEarly = (part: Scalar): boolean =>
      isClosed(part) &&
      !someOf(part, (inner) => inner.kind === 'outside' && !inner.pure) &&
      !columnsIn(part).some((column) => group.some((each) => each.now === column || each.last === column));
    const plain = rewrite(value, (part) =>
      !someOf(part, isUnfoldable) ? part : isEarly(part) ? computation.hold(part, site) : undefined,
    );
    if (someOf(plain, isUnfoldable)) {
      const problem = `${now.name} depends on earlier rows, so a lookup or row function in it cannot read such a variable, and it cannot have an effect.`;
      this.step.report('cycle', site.span, `${problem} Make that call in a later step.`);
    }
    return sited(plain, site);
  }
}

function isUnfoldable(part: Scalar): boolean {
  return needsNodes(part) || isVolatile(part);
}

function sited(value: Scalar, site: Site): Scalar {
  return 'args' in value ? { kind: 'sited', site, args: [value], type: value.type } : value;
}
