import type { Value } from '../../algebra/scalar';
import { typeName, type Type } from '../../algebra/types';
import type { Place } from '../../syntax/place';
import { valueText } from './trace-text';

/** One line of a call stack. */
export interface Call {
  readonly name: string;
  readonly place: Place;
  groups(): readonly Group[];
  evaluate(expression: string): Promise<Shown>;
}

/** Variables or columns that are shown together. */
export interface Group {
  readonly name: string;
  readonly isSlow?: boolean;
  members(): Promise<Shown[]>;
  /** Left out where they cannot be changed. */
  readonly set?: (name: string, typed: string) => Promise<Shown>;
}

export interface Shown {
  readonly name: string;
  readonly value: string;
  readonly type?: string;
  readonly members?: readonly Shown[];
}

export function shownAs(name: string, value: Value, type: Type): Shown {
  return { name, value: valueText(value, typeName(type)), type: typeName(type) };
}
