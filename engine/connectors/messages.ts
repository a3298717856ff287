import type { DeclaredColumn } from '../algebra/column';
import {
  asTexts,
  isNested,
  listOfType,
  recordOf,
  withMembers,
  withoutLayout,
  itemTypeOf,
  membersOf,
} from '../algebra/nested';
import type { Format } from '../algebra/storage';
import type { Type } from '../algebra/types';
import { cast } from '../sql/duckdb/basics';
import { BY_POSITION, nestedConversion, textsIn } from '../sql/duckdb/nested';
import { jsonObject } from '../sql/duckdb/write-json';
import { fieldOf } from './files/fields';
import { checkedQuery } from './files/file-source';
import { plainTest } from './files/parsed-rows';
import { declaredPattern } from './files/plain-values';
import { itemsIn, type Texts } from './files/texts';

// A request reaches its dataflow as one JSON text, in which each value has been checked and is spelt as the language does.

/** A query for the rows of such a text, which `json` is the SQL for. */
export function messageRows({ columns }: Format, json: string): string {
  const type = listOfType(withoutLayout(recordOf(columns)));
  const hasBlob = withMembers(columns).some((column) => itemTypeOf(column.type).kind === 'blob');
  const rows = hasBlob ? nestedConversion(textsIn(json, type), asTexts(type), type) : cast(textsIn(json, type), type);
  return `SELECT unnest(message) FROM (SELECT unnest(${rows}) AS message)`;
}

/** Takes rows as they were sent. It gives for each its problems, and how the dataflow is to get it. */
export function messageCheck(format: Format, json: string): string {
  const { columns } = format;
  const from = `(SELECT unnest(sent) FROM (SELECT unnest(${textsIn(json, listOfType(recordOf(columns)))}) AS sent))`;
  const fields = columns.map((column, at) => fieldOf(`f${at}`, column, { ...format, trim: false }));
  const checked = checkedQuery({ format }, { from, fields, file: '0', line: '0', problem: 'NULL', text: "''" });
  const row = jsonObject(
    columns.map((_, at) => `v${at}`),
    membersOf(withoutLayout(recordOf(columns))),
    { keyOf: BY_POSITION, isQuoted: true },
  );
  return `SELECT row_error, ${row} FROM (${checked})`;
}

/** Tells the values that need no such check. */
export function plainMessageTest(column: DeclaredColumn): (texts: Texts | undefined) => boolean {
  const { type, nullable, spelling = {} } = column;
  if (!isNested(type)) {
    const isPlain = plainTest(column, {});
    return (texts = null) =>
      texts === null ? nullable : typeof texts === 'string' && !declaredPattern(type, spelling) && isPlain(texts);
  }
  const ofItem = (item: Type): ((texts: Texts) => boolean) =>
    plainMessageTest({ ...column, type: item, nullable: true });
  const [items, members] = [
    type.kind === 'list' ? ofItem(type.of) : undefined,
    type.kind === 'record' ? type.members.map(plainMessageTest) : [],
  ];
  return (texts = null) =>
    texts === null
      ? nullable
      : items
        ? itemsIn(texts).every(items)
        : members.every((isPlain, at) => isPlain(itemsIn(texts)[at]));
}
