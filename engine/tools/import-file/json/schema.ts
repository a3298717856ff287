import { unescape } from 'node:querystring';
import { MAX_PRECISION } from '../../../algebra/types';
import type { DataFile } from '../../../connectors/files/connector';
import { fault } from '../../../connectors/files/faults';
import { countLineEnds } from '../../../connectors/files/lines';
import { BadJson, parseJson, type Json, type JsonObject } from '../../../connectors/json/parse';
import { isDigits, isList, isObject } from '../../../connectors/json/values';
import { findNamed, namesOf, suggestion } from '../../../syntax/names';
import { ANY_DECIMAL, ANY_DECIMAL_NOTE, definitionText, Tally } from '../definition';
import { withUsableNames } from '../names';
import type { Answers, Proposal, ProposedColumn } from '../types';
import { rowsAt } from './path';

const MOST_PARTS = 200_000;

export async function ofJsonSchema(file: DataFile, answers: Answers): Promise<Proposal> {
  const [text, tally] = [await definitionText(file, answers), new Tally(file)];
  let root: Json;
  try {
    root = parseJson(text);
  } catch (error) {
    throw error instanceof BadJson
      ? fault(file, 1 + countLineEnds(text.slice(0, error.offset)), `${error.message}.`)
      : error;
  }
  const top = new Schema(root, file, tally).columnOf('', [root], [], 0);
  const list = top.keys?.list ? undefined : top.columns?.find((each) => each.columns && each.keys?.list);
  const { path, questions } = rowsAt(
    { path: list ? [list.keys?.header ?? list.name] : [], isAlone: top.columns?.length === 1 },
    answers,
  );
  const columns = path.reduce((own, key) => {
    const found = findNamed(own ?? [], key) ?? own?.find(({ keys }) => keys?.header === key);
    if (!found) throw fault(file, undefined, `It has no '${key}'.${suggestion(key, namesOf(own ?? []))}`);
    return found.columns;
  }, top.columns);
  if (!columns) throw fault(file, undefined, "It describes no object with 'properties'.");
  const type = answers.type === 'jsonl' ? 'jsonl' : 'json';
  return {
    keys: { type, path: path.join('/') || undefined },
    columns,
    questions,
    notes: tally.notes,
    isDefinition: true,
  };
}

/** A schema that applies to a value. One that is a choice, of `oneOf` or `anyOf`, need not. */
interface Part {
  readonly schema: JsonObject;
  readonly isChoice: boolean;
}

class Schema {
  private visited = 0;

  constructor(
    private readonly root: Json,
    private readonly file: DataFile,
    private readonly tally: Tally,
  ) {}

  /** `around` are the schemas of the values that hold this one. */
  columnOf(
    name: string,
    schemas: readonly Json[],
    around: readonly JsonObject[],
    level: number,
    isRequired = false,
  ): ProposedColumn {
    this.tally.addColumn(level);
    const own = this.partsOf(schemas);
    const isArray = own.some(({ schema }) => listed(schema.type).includes('array'));
    const parts = isArray ? this.partsOf(own.flatMap(({ schema }) => schema.items ?? [])) : own;
    const mayBeNull = own.some(
      ({ schema }) =>
        listed(schema.type).includes('null') ||
        schema.nullable === true ||
        schema.const === null ||
        listed(schema.enum).includes(null),
    );
    const keys = {
      nullable: isRequired && !mayBeNull && own.some(({ schema }) => schema.type) ? 'false' : undefined,
      list: isArray ? 'true' : undefined,
    };
    const holders = parts.filter(({ schema }) => isObject(schema.properties));
    if (holders.some(({ schema }) => around.includes(schema)))
      this.tally.note(`${name} holds itself, and is kept as JSON text.`);
    else if (holders.length > 0 && level > 0 && parts.some(({ schema }) => listed(schema.type).some(isPlainType)))
      this.tally.note(`${name} may be an object or a plain value, and is kept as text.`);
    else if (holders.length > 0) {
      const properties = holders.map(({ schema }) => schema.properties as JsonObject);
      const required = parts.flatMap(({ schema, isChoice }) => (isChoice ? [] : listed(schema.required)));
      const inside = [...around, ...holders.map(({ schema }) => schema)];
      const columns = [...new Set(properties.flatMap((each) => Object.keys(each)))].map((key) =>
        this.columnOf(
          key,
          properties.flatMap((each) => each[key] ?? []),
          inside,
          level + 1,
          required.includes(key),
        ),
      );
      if (columns.length > 0) return { name, keys, columns: withUsableNames(columns) };
    }
    const types = new Set(
      parts.flatMap(({ schema }) =>
        listed(schema.type).flatMap((type) => (type === 'null' ? [] : this.typeOf(type, schema))),
      ),
    );
    const [only = 'varchar', other] = types;
    return { name, keys, type: other || holders.length > 0 ? 'varchar' : only };
  }

  private typeOf(type: Json, { format, maxLength, multipleOf }: JsonObject): string {
    if (type === 'boolean') return type;
    if (type === 'integer') return format === 'int32' ? 'int' : 'bigint';
    if (type === 'string' && (format === 'date' || format === 'date-time')) return format.replace('-', '');
    if (type !== 'number')
      return type === 'string' && isDigits(maxLength) && /^[1-9]\d{0,6}$/.test(maxLength.text)
        ? `varchar(${maxLength.text})`
        : 'varchar';
    if (format === 'double' || format === 'float') return 'double';
    const [step, decimals = ''] = (isDigits(multipleOf) && /^\d+(?:\.(\d{1,18}))?$/.exec(multipleOf.text)) || [];
    if (step === undefined) this.tally.note(ANY_DECIMAL_NOTE);
    return step === undefined ? ANY_DECIMAL : `decimal(${MAX_PRECISION},${decimals.length})`;
  }

  /** These, and all that they refer to or are made of. */
  private partsOf(schemas: readonly Json[]): Part[] {
    const parts = new Map<JsonObject, boolean>(schemas.filter(isObject).map((schema) => [schema, false]));
    for (const [schema, isChoice] of parts) {
      if (++this.visited > MOST_PARTS)
        throw fault(this.file, undefined, 'It is made of too many parts to be imported.');
      const add = (others: readonly Json[], areChoices: boolean): void =>
        others.filter(isObject).forEach((each) => parts.has(each) || parts.set(each, areChoices));
      add(
        [...listed(schema.allOf), ...(typeof schema.$ref === 'string' ? [this.referred(schema.$ref)] : [])],
        isChoice,
      );
      add([...listed(schema.oneOf), ...listed(schema.anyOf)], true);
    }
    return [...parts].map(([schema, isChoice]) => ({ schema, isChoice }));
  }

  private referred(reference: string): Json {
    const keys = reference
      .split('/')
      .slice(1)
      .map((key) => unescape(key).replaceAll('~1', '/').replaceAll('~0', '~'));
    const found =
      /^#(\/|$)/.test(reference) &&
      keys.reduce<Json | undefined>((own, key) => (isObject(own) ? own[key] : undefined), this.root);
    if (!found) this.tally.note(`${reference} is not in this file, and nothing is fetched. Its value is kept as text.`);
    return found || null;
  }
}

function isPlainType(type: Json): boolean {
  return type !== 'object' && type !== 'null';
}

function listed(value: Json | undefined): readonly Json[] {
  return value === undefined ? [] : isList(value) ? value : [value];
}
