import { CSV } from '../../../algebra/storage';
import type { DataFile } from '../../../connectors/files/connector';
import { fault } from '../../../connectors/files/faults';
import { TextReader } from '../../../connectors/files/text-reader';
import { type Json, type JsonObject } from '../../../connectors/json/parse';
import { isDigits, isList, isObject, jsonText } from '../../../connectors/json/values';
import { walkJson } from '../../../connectors/json/walk';
import { counted } from '../../../syntax/counted';
import { nameKey } from '../../../syntax/names';
import { numberType, typeOfTexts } from '../column-types';
import { Tally } from '../definition';
import { withUsableNames } from '../names';
import type { Answers, Proposal, ProposedColumn } from '../types';
import { rowsAt } from './path';
import { ofJsonSchema } from './schema';

const SAMPLE_CHARACTERS = 16_000_000;

export async function ofJson(file: DataFile, answers: Answers): Promise<Proposal> {
  const { encoding = CSV.encoding } = answers;
  const start = await TextReader.use(file, { ...CSV, encoding }, (reader) => reader.top());
  if (/"\$schema"\s*:\s*"[^"]*json-schema/.test(start) || /\.schema\.json$/i.test(file.name))
    return ofJsonSchema(file, answers);
  const isLines = answers.type === 'jsonl' || /^\s*\{.*\}\s*[\r\n]\s*\{/.test(start);
  const { path, questions } = isLines ? { path: [], questions: [] } : rowsAt(firstList(start), answers);
  const rows: JsonObject[] = [];
  let characters = 0;
  const isWanted = (): boolean => characters < SAMPLE_CHARACTERS;
  await TextReader.use(file, { ...CSV, encoding, path }, (reader) =>
    walkJson(
      reader,
      isWanted,
      (value, _, text) => void ((characters += text.length), isObject(value) && rows.push(value)),
    ),
  );
  const tally = new Tally(file);
  const columns = columnsOf(rows, tally, 1);
  if (columns.length === 0) throw fault(file, undefined, 'It has no objects with keys, so its columns are not known.');
  if (!isWanted()) tally.note(`The types are those of the first ${counted(rows.length, 'row')}.`);
  const keys = {
    type: isLines ? 'jsonl' : 'json',
    path: path.join('/') || undefined,
    encoding: encoding === CSV.encoding ? undefined : encoding,
  };
  return { keys, columns, questions, notes: tally.notes };
}

/** The keys that lead to the first list of objects, and whether another key comes before one of them. */
function firstList(text: string): { path: string[]; isAlone: boolean } {
  const open: (string | undefined)[] = [];
  let keys = 0;
  for (const [token, key] of text.matchAll(
    /("[^"\\]*(?:\\.[^"\\]*)*")\s*:|"[^"\\]*(?:\\.[^"\\]*)*"|\[\s*\{|[[\]{}]/g,
  )) {
    if (key) [open[open.length - 1], keys] = [key.slice(1, -1), keys + 1];
    else if (/^\[\s*\{$/.test(token))
      return { path: open.filter((each) => each !== undefined), isAlone: keys === open.length };
    else if (token === '{' || token === '[') open.push(undefined);
    else if (token === '}' || token === ']') open.pop();
  }
  return { path: [], isAlone: true };
}

function columnsOf(rows: readonly JsonObject[], tally: Tally, level: number): ProposedColumn[] {
  const found = new Map<string, { name: string; values: Json[] }>();
  // Keys that differ in letter case are one, unless a row has both.
  const hasTwins = rows.some((row) => new Set(Object.keys(row).map(nameKey)).size < Object.keys(row).length);
  for (const [name, value] of rows.flatMap((row) => Object.entries(row))) {
    const key = hasTwins ? name : nameKey(name);
    if (!found.has(key)) tally.addColumn(level);
    const entry = found.get(key) ?? { name, values: [] };
    if (value !== null) entry.values.push(value);
    found.set(key, entry);
  }
  const columns = [...found.values()].map(({ name, values }): ProposedColumn => {
    const items = values.flatMap((value) => (isList(value) ? value : [value])).filter((item) => item !== null);
    const inner = items.every(isObject) ? columnsOf(items, tally, level + 1) : [];
    const keys = values.some(isList) ? { list: 'true' } : undefined;
    if (items.length === 0) tally.note(`${name} has no value in the sample, and is text.`);
    return inner.length > 0 ? { name, keys, columns: inner } : { name, keys, type: typeOfValues(items) };
  });
  return withUsableNames(columns);
}

function typeOfValues(values: readonly Json[]): string {
  const texts = [...new Set(values.map((value) => (typeof value === 'string' ? value : jsonText(value))))];
  if (values.length === 0 || values.some((value) => isList(value) || isObject(value))) return 'varchar';
  if (values.every((value) => typeof value === 'boolean')) return 'boolean';
  if (values.every(isDigits)) {
    if (texts.some((text) => /e/i.test(text))) return texts.every(fitsDouble) ? 'double' : 'varchar';
    const exact = numberType(texts.map((text) => text.replace(/\d/g, '1')));
    return exact ?? (texts.every((text) => /^-?\d{1,38}$/.test(text)) ? 'decimal(38,0)' : 'varchar');
  }
  if (texts.every((text) => /^\/Date\(-?\d+(\+0000)?\)\/$/.test(text))) return 'datetime';
  // Its writer has said that it is no number.
  const type = typeOfTexts(texts.filter(Boolean));
  return /^(date|time)/.test(type) ? type : 'varchar';
}

function fitsDouble(number: string): boolean {
  const digitsOf = (text: string): string => text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
  return digitsOf(number) === digitsOf(String(Number(number)));
}
