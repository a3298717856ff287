import type { Column } from './column';
import type { Scalar } from './scalar';

/**
 * The most characters that a value is known to be able to have: infinitely many if it is declared without a limit, and 0
 * where nothing is known.
 */
export function longestOf(value: Scalar): number {
  const { type } = value;
  if (type.kind !== 'varchar') return 0;
  switch (value.kind) {
    case 'literal':
      return Array.from(value.value ?? '').length;
    case 'column':
      return longestIn(value.column);
    case 'operation':
      return value.args.reduce((sum, arg) => sum + longestOf(arg), 0);
    case 'choice':
      return Math.max(...value.args.filter((_, at) => at % 2 === 1 || at === value.args.length - 1).map(longestOf));
    case 'conversion':
      if (value.cast) return type.length ?? Math.max(...value.args.map(longestOf));
      return Math.min(type.length ?? Infinity, ...value.args.map(longestOf));
    case 'let':
      return Math.max(...value.args.slice(1).map(longestOf));
    case 'constant':
    case 'required':
    case 'sited':
      return Math.max(...value.args.map(longestOf));
    case 'call':
    case 'aggregate': {
      const [first] = value.args;
      if (value.name === 'coalesce') return Math.max(...value.args.map(longestOf));
      // A function that has its argument's type makes the text no longer.
      return value.longest ?? (first?.type === type && type.length ? longestOf(first) : (type.length ?? 0));
    }
    default:
      return type.length ?? 0;
  }
}

export function longestIn({ type, longest }: Column): number {
  return longest ?? (type.kind === 'varchar' ? (type.length ?? 0) : 0);
}
