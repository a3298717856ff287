import { isNested, itemTypeOf, membersOf } from '../../algebra/nested';
import type { Value } from '../../algebra/scalar';
import { typeName, type Type } from '../../algebra/types';
import { parseJson, type Json } from '../../connectors/json/parse';
import { isList, isObject, jsonText } from '../../connectors/json/values';
import type { Place } from '../../syntax/place';
import { FAILED, valueText } from './trace-text';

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
  const shown = { name, value: valueText(value, typeName(type)), type: typeName(type) };
  return isNested(type) && value !== null && !value.startsWith(FAILED)
    ? { ...shown, members: membersShown(parseJson(value), type) }
    : shown;
}

function membersShown(value: Json, type: Type): Shown[] {
  const shown = (name: string, own: Json, ownType: Type): Shown =>
    shownAs(name, own === null || typeof own === 'string' ? own : jsonText(own), ownType);
  if (isList(value)) return value.map((item, at) => shown(`[${at + 1}]`, item, itemTypeOf(type)));
  return isObject(value)
    ? membersOf(type).map((member) => shown(member.name, value[member.name] ?? null, member.type))
    : [];
}
