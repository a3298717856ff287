import type { Mapping, SortKey } from '../../algebra/relation';
import { columnValue, sameScalar, type Scalar } from '../../algebra/scalar';
import { bindExpression } from '../../expressions/bind';
import type { Scope } from '../../expressions/scope';
import type { Expression, Ordering } from '../../syntax/ast';
import type { Span } from '../../syntax/place';

export type WrittenKey = SortKey & { readonly span: Span };

/** SQL's `order by 1` means a position. Here it would silently mean nothing. */
export function bindKey(key: Expression, scope: Scope): Scalar {
  const value = bindExpression(key, scope);
  if ((value.kind === 'literal' || value.kind === 'variable') && value.type.kind !== 'unknown') {
    scope.report('bad-value', key.span, 'This is the same for every row. Name a column, not its position.');
  }
  return value;
}

/** A query's sort keys, which read its output's columns and its inputs'. */
export function bindOrder(order: readonly Ordering[], selected: readonly Mapping[], scope: Scope): WrittenKey[] {
  const outputs = selected.map(({ column }) => column);
  return order.map(({ expression: key, descending }) => {
    const value = bindKey(key, { ...scope, outputs, allowsAggregates: true, rows: undefined });
    const same = selected.find((each) => sameScalar(each.value, value));
    return { value: same ? columnValue(same.column) : value, descending, span: key.span };
  });
}
