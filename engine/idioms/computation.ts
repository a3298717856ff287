import {
  and,
  call,
  coalesce,
  concat,
  FALSE,
  field,
  goesOnAfter,
  held,
  holds,
  isGiven,
  isNull,
  onlyIf,
  text,
  TRUE,
} from '../algebra/build';
import { sourceColumn, type Column } from '../algebra/column';
import { ending, extend, filter, mappingSite, type Mapping, type Relation, type Site } from '../algebra/relation';
import { canFail, columnValue, INVALID, rewrite, someOf, type Composite, type Scalar } from '../algebra/scalar';
import { VARCHAR } from '../algebra/types';
import { outcomeOf } from './attempt';
import { unlessTrue, type Naming } from './endings';

/** Whether a plain expression cannot say this part. */
export function needsNodes(part: Scalar): boolean {
  return part.kind === 'lifted' || part.kind === 'outside';
}

/**
 * Adds to some rows what their expressions need. A lookup, a row function or a call with an effect becomes a node, and
 * is still evaluated only for the rows that reach it. If it is `rejecting`, a failure becomes the row's `error`.
 */
export class Computation {
  /** Why the row is rejected, or NULL. Left out while no row can be. */
  error?: Scalar;

  constructor(
    public rows: Relation,
    private readonly site: Site,
    readonly rejecting = false,
  ) {}

  /** The same mappings, with values that a projection of `rows` can compute for every row that is not rejected. */
  map(mappings: readonly Mapping[], wanted: Scalar = TRUE): Mapping[] {
    const sites = mappings.map(({ column }) => mappingSite(column, this.site));
    const values = mappings.map(({ value }, at) => this.plain(value, sites[at], wanted));
    const safe = this.rejecting ? this.attempt(values, sites, wanted) : values;
    return mappings.map(({ column }, at) => ({ column, value: safe[at] ?? INVALID }));
  }

  /** Evaluates a value now and once, for the rows that want it, and gives what reads it. */
  hold(value: Scalar, site: Site = this.site, wanted: Scalar = TRUE): Scalar {
    const plain = this.plain(value, site, wanted);
    if (this.rejecting && canFail(plain)) return this.attempt([plain], [site], wanted)[0] ?? INVALID;
    if (!('args' in plain) || plain.kind === 'constant') return plain;
    const column = held(onlyIf(wanted, plain), site);
    this.rows = extend(this.rows, [column], site);
    return column.read;
  }

  /** Drops the rows that do not meet the condition. Rejected ones stay. */
  keep(condition: Scalar, site: Site, named: Naming): void {
    const value = this.rejecting ? this.hold(condition, site) : this.plain(condition, site);
    this.rows = filter(
      this.rows,
      this.error ? coalesce(onlyIf(isGiven(this.error), TRUE), value) : value,
      unlessTrue(site, named, value),
    );
  }

  /** Notes an error for the rows where this is not NULL, unless they have one. */
  reject(error: Scalar): void {
    const column = held(this.error ? coalesce(this.error, error) : error, this.site);
    this.rows = extend(this.rows, [column], this.site);
    this.error = column.read;
  }

  /** Goes on with the good rows, and gives the others with what reads their error. */
  takeRejects(): { readonly relation: Relation; readonly error: Scalar } {
    const { rows, error, site } = this;
    if (!error) return { relation: filter(rows, FALSE, site), error: text('') };
    this.rows = filter(
      rows,
      isNull(error),
      ending(site, () => concat('It is rejected. ', error)),
    );
    this.error = undefined;
    return { relation: filter(rows, isGiven(error), site), error };
  }

  /** The same value as a plain expression over `rows`. It may still fail. */
  plain(scalar: Scalar, site: Site = this.site, wanted: Scalar = TRUE): Scalar {
    if (!('args' in scalar) || !someOf(scalar, needsNodes)) return scalar;
    const hold = (value: Scalar): Scalar => this.hold(value, site, wanted);
    if (scalar.kind === 'let') {
      const [value = INVALID, body = INVALID] = scalar.args;
      const bound = hold(value);
      return this.plain(
        rewrite(body, (part) => (part === scalar.local ? bound : undefined)),
        site,
        wanted,
      );
    }
    if (scalar.kind === 'outside') return this.outside({ ...scalar, args: scalar.args.map(hold) }, site, wanted);
    if (scalar.kind !== 'lifted') return { ...scalar, args: this.operands(scalar, site, wanted) };
    // What a function reads from other rows is needed in those rows too.
    const args = scalar.args.map((arg) => (scalar.readsOrder ? this.hold(arg, site) : hold(arg)));
    const { relation, value } = scalar.lift(this.rows, args, this.reaching(wanted), site);
    this.rows = relation;
    return value;
  }

  /** Each operand is wanted only where those before it have not decided. */
  private operands(scalar: Composite, site: Site, wanted: Scalar): Scalar[] {
    const { args } = scalar;
    const goesOn = goesOnAfter(scalar);
    if (!goesOn) return args.map((arg) => this.plain(arg, site, wanted));
    const last = args.findLastIndex((arg) => someOf(arg, needsNodes));
    let [reached, chosen] = [wanted, wanted];
    return args.map((arg, at) => {
      if (scalar.kind === 'choice' && at % 2 === 1) return this.plain(arg, site, chosen);
      if (at >= last) return this.plain(arg, site, reached);
      const value = this.hold(arg, site, reached);
      [chosen, reached] = [and(reached, holds(value)), and(reached, goesOn(value))];
      return value;
    });
  }

  private outside(made: Composite & { kind: 'outside' }, site: Site, wanted: Scalar): Scalar {
    const added = (type: Column['type']): Column => sourceColumn({ name: '', type, origin: site });
    const [result, error] = [added(made.type), this.rejecting ? added(VARCHAR) : undefined];
    const { rows } = this;
    const columns = [...rows.columns, result, ...(error ? [error] : [])];
    const node = { call: made, wanted: this.reaching(wanted), result, error };
    this.rows = { kind: 'outside', ...node, columns, inputs: [rows], ordered: rows.ordered, site };
    if (error) this.reject(columnValue(error));
    return columnValue(result);
  }

  /** All the values are tried, so that a row's error names each of its problems. */
  private attempt(values: readonly Scalar[], sites: readonly Site[], wanted: Scalar): Scalar[] {
    const outcomes = values.map((value, at) =>
      canFail(value)
        ? held(onlyIf(this.reaching(wanted), outcomeOf(value, (sites[at] ?? this.site).label)), this.site)
        : undefined,
    );
    const tried = outcomes.filter((outcome) => outcome !== undefined);
    if (tried.length === 0) return [...values];
    this.rows = extend(this.rows, tried, this.site);
    const errors = tried.map(({ read }) => field(read, 1));
    const all = concat(...errors.map((error) => onlyIf(isGiven(error), concat(' ', error))));
    this.reject(call('nullif', VARCHAR, call('ltrim', VARCHAR, all, text(' ')), text('')));
    return values.map((value, at) => (outcomes[at] ? field(outcomes[at].read, 0) : value));
  }

  private reaching(wanted: Scalar): Scalar {
    return this.error ? and(wanted, isNull(this.error)) : wanted;
  }
}
