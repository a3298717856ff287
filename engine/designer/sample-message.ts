import { nameInFile, type DeclaredColumn } from '../algebra/column';
import { isNumber, type Type } from '../algebra/types';

const EXAMPLES: Partial<Record<Type['kind'], unknown>> = {
  boolean: false,
  date: '2024-01-31',
  time: '12:00:00',
  datetime: '2024-01-31T12:00:00',
  interval: '01:00:00',
};

/** A request with a value for each column, for the user to fill in. */
export function sampleMessage(columns: readonly DeclaredColumn[]): string {
  const valueOf = (type: Type): unknown =>
    type.kind === 'list'
      ? [valueOf(type.of)]
      : type.kind === 'record'
        ? rowOf(type.members)
        : isNumber(type)
          ? 0
          : (EXAMPLES[type.kind] ?? '');
  const rowOf = (own: readonly DeclaredColumn[]): unknown =>
    Object.fromEntries(own.map((column) => [nameInFile(column), valueOf(column.type)]));
  return `${JSON.stringify(rowOf(columns), undefined, 2)}\n`;
}
