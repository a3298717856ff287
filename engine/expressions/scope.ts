import type { Column } from '../algebra/column';
import type { Variable } from '../algebra/scalar';
import type { Report } from '../syntax/diagnostics';
import type { Span } from '../syntax/place';

/** What an expression can see and do in its place. */
export interface Scope {
  readonly report: Report;
  /** Finds a `$variable` or `$$Parameter`, or reports why there is none. */
  variable(name: string, span: Span): Variable | undefined;
  readonly inputs?: readonly NamedColumns[];
  /** Columns that a name without a qualifier means before those of the inputs. */
  readonly outputs?: readonly Column[];
  readonly allowsAggregates?: boolean;
  readonly allowsEffects?: boolean;
}

/** An input's columns, with the name that qualifies them. */
export interface NamedColumns {
  readonly name: string;
  readonly columns: readonly Column[];
}
