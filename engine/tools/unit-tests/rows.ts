import { readFileSync } from 'node:fs';
import type { DeclaredColumn } from '../../algebra/column';
import { iconv } from '../../algebra/encodings';
import { failingAt, Failure } from '../../algebra/failure';
import { isNested, withoutLayout } from '../../algebra/nested';
import type { Value } from '../../algebra/scalar';
import { CSV, type Format } from '../../algebra/storage';
import { isBlank, recordAt } from '../../connectors/delimited/records';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { rowJson } from '../../connectors/files/texts';
import { BadJson, parseJson, type Json } from '../../connectors/json/parse';
import { JsonRows } from '../../connectors/json/values';
import { messageCheck, messageRows, plainMessageTest } from '../../connectors/messages';
import { cellValue, type WrittenRows } from '../../project/definitions/test';
import { delimiterOf, type TestRows } from '../../project/unit-tests';
import { text } from '../../sql/duckdb/basics';
import { findNamed, namesOf, sameName, suggestion } from '../../syntax/names';
import { counted } from '../../syntax/counted';
import type { Place } from '../../syntax/place';

const MOST_ROWS = 100_000;

/** Values by their columns' names. `where` names it in a message. */
export interface WrittenRow {
  readonly cells: readonly (readonly [name: string, value: Value])[];
  readonly where: string;
  readonly place: Place;
}

export interface ReadRows {
  readonly rows: readonly WrittenRow[];
  /** The columns that any of them names, or that a header does. */
  readonly names: readonly string[];
}

export async function readRows(
  { rows: written, file, place, name, columns }: TestRows,
  bench: Workbench,
): Promise<ReadRows> {
  const parts = written.map((each, at) => inlineRows(each, `${name}, row ${at + 1}`, name, place));
  if (file) {
    const own = { ...place, span: file.span };
    const read = (): string => iconv.decode(readFileSync(bench.pathOf(file.value)), CSV.encoding);
    parts.push(csvRows(await failingAt({ ...own, label: '' }, () => Promise.resolve().then(read)), file.value, own));
  }
  const names = parts.flatMap((part) => part.names);
  const unknown = names.find((each) => !findNamed(columns, each));
  if (unknown !== undefined)
    throw new Failure(
      'file_format',
      `${name} has no column '${unknown}'.${suggestion(unknown, namesOf(columns))}`,
      place,
    );
  const rows = parts.flatMap((part) => part.rows);
  if (rows.length > MOST_ROWS)
    throw new Failure('limit', `A test may have ${MOST_ROWS.toLocaleString('en')} rows in one place.`, place);
  return { rows, names };
}

function inlineRows(written: WrittenRows, where: string, name: string, { file, span }: Place): ReadRows {
  if ('kind' in written) return csvRows(written.value, name, { file, span: written.span });
  const cells = written.map((each) => [each.name, cellValue(each.value)] as const);
  return { rows: [{ cells, where, place: { file, span: written[0]?.span ?? span } }], names: namesOf(written) };
}

/** Blanks around a value that is not quoted only line the columns up. */
function csvRows(csv: string, name: string, place: Place): ReadRows {
  const syntax = { ...CSV, delimiter: delimiterOf(csv) };
  const rows: WrittenRow[] = [];
  let names: string[] | undefined;
  for (let at = 0; at < csv.length;) {
    const record = recordAt(csv, at, syntax, false);
    if (!record) break;
    at = record.end + 1;
    // In a single column, an empty line could not be told from a NULL.
    if (isBlank(record) && record.fields.length < 2) continue;
    const where = `${name}, row ${rows.length + 1}`;
    const values = record.fields.map((field, own) => (record.quoted?.[own] ? field : field.trim() || null));
    const problem =
      record.problem ??
      (names &&
        names.length !== values.length &&
        `it has ${counted(values.length, 'value')}, and the header ${names.length}. Give one for each column: an empty one is NULL`);
    if (problem) throw new Failure('file_format', `${where}: ${problem}.`, place);
    if (names) rows.push({ cells: names.map((each, own) => [each, values[own] ?? null]), where, place });
    else names = values.map((each) => each ?? '');
  }
  const repeated = names?.find((each, own) => names.findIndex((other) => sameName(each, other)) < own);
  if (repeated !== undefined) throw new Failure('file_format', `${name}: its header has '${repeated}' twice.`, place);
  return { rows, names: names ?? [] };
}

/** A query for the rows in these columns' types. A value that does not fit exactly is an error. */
export async function typedQuery(
  rows: readonly WrittenRow[],
  declared: readonly Pick<DeclaredColumn, 'name' | 'type' | 'origin' | 'nullable'>[],
  bench: Workbench,
): Promise<string> {
  const columns = declared.map(({ name, type, origin, nullable }) => ({
    name,
    origin,
    nullable,
    type: withoutLayout(type),
  }));
  const format: Format = { ...CSV, type: 'json', columns };
  const refuse = (problems: readonly (Value | undefined)[]): void => {
    const at = problems.findIndex(Boolean);
    if (at >= 0) throw new Failure('file_format', `${rows[at]?.where}: ${problems[at]}.`, rows[at]?.place);
  };
  const reader = new JsonRows(format, true);
  const parsed = rows.map((row) => reader.rowOf(objectOf(row, columns), 1));
  refuse(parsed.map(({ problem }) => problem));
  const given = text(`[${parsed.map(({ values }) => rowJson(values, columns)).join()}]`);
  const tests = columns.map(plainMessageTest);
  if (parsed.every(({ values }) => tests.every((isPlain, at) => isPlain(values[at]))))
    return messageRows(format, given);
  const results = await bench.connection.rows(messageCheck(format, given));
  refuse(results.map(([problem]) => problem));
  return messageRows(format, text(`[${results.map(([, row]) => row).join()}]`));
}

function objectOf({ cells, where, place }: WrittenRow, columns: readonly DeclaredColumn[]): Json {
  const entries = cells.map(([name, value]): [string, Json] => {
    const type = findNamed(columns, name)?.type;
    try {
      return [name, value !== null && type && isNested(type) ? parseJson(value) : value];
    } catch (error) {
      throw error instanceof BadJson
        ? new Failure('file_format', `${where}: ${name} is nested. ${error.message}.`, place)
        : error;
    }
  });
  return Object.fromEntries(entries);
}
