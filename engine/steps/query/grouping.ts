import { isUnknownColumns, type Column } from '../../algebra/column';
import { aggregate, ending, mapping, type Mapping, type Relation } from '../../algebra/relation';
import { columnValue, INVALID, partsOf, rewrite, sameScalar, type Scalar } from '../../algebra/scalar';
import { Computation } from '../../idioms/computation';
import type { Step } from '../step';

export function hasAggregate(scalar: Scalar): boolean {
  return partsOf(scalar).some((part) => part.kind === 'aggregate');
}

/** Moves expressions from a query's input rows to its groups, and collects the aggregates that they need. */
export class Grouping {
  private readonly keys: Mapping[];
  private readonly aggregates: Mapping[] = [];
  private readonly inputColumns: ReadonlySet<Column>;

  constructor(
    private readonly input: Relation,
    keys: readonly Scalar[],
    private readonly step: Pick<Step, 'site' | 'report'>,
  ) {
    this.keys = keys.map((key) => mapping('', key, step.site));
    this.inputColumns = new Set(input.columns);
  }

  /** `owner` is the output column that an error in an aggregate is to name. */
  overGroups(scalar: Scalar, owner?: Column): Scalar {
    return rewrite(scalar, (part) => {
      if (part.kind === 'literal' || part.kind === 'variable' || part.kind === 'constant') return part;
      const known = [...this.keys, ...this.aggregates].find(({ value }) => sameScalar(value, part));
      if (known) return columnValue(known.column);
      if (part.kind === 'aggregate') {
        const added = mapping(owner?.name ?? '', part, owner?.origin ?? this.step.site);
        this.aggregates.push(added);
        return columnValue(added.column);
      }
      if (part.kind !== 'column' || !this.inputColumns.has(part.column)) return undefined;
      const faulty = isUnknownColumns(part.column) || this.keys.some(({ value }) => value.type.kind === 'unknown');
      if (!faulty) {
        const advice = part.span
          ? "Add it to 'group_by', or use an aggregate such as max."
          : "Name the output's columns in 'select'.";
        this.step.report(
          'grouping',
          part.span ?? this.step.site.span,
          `'${part.column.name}' has no single value for a group. ${advice}`,
        );
      }
      return INVALID;
    });
  }

  /** Call it once all expressions have been moved. */
  relation(): Relation {
    // `having: 1 = 1` alone still folds all rows into one.
    if (this.keys.length + this.aggregates.length === 0)
      this.overGroups({ kind: 'aggregate', name: 'count', args: [], type: { kind: 'bigint' } });
    const computation = new Computation(this.input, this.step.site);
    const [keys, aggregates] = [computation.map(this.keys), computation.map(this.aggregates)];
    return aggregate(
      computation.rows,
      keys,
      aggregates,
      ending(this.step.site, () => 'It is folded into a group.'),
    );
  }
}
