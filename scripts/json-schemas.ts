import { READERS } from '../engine/project/definitions';
import { SETTINGS } from '../engine/project/definitions/settings';
import { ignoreReports } from '../engine/syntax/diagnostics';
import type { Field, Schema } from '../engine/syntax/schema';
import { plainText } from '../engine/syntax/yaml-tree';

type Json = Record<string, unknown>;

/** A JSON Schema for each kind of file, by the name of its own file. They allow all that Rowline reads, and so some more. */
export function jsonSchemas(): [file: string, schema: Json][] {
  const kinds = [
    ['rowline', SETTINGS] as const,
    ...Object.entries(READERS).map(([kind, { schema }]) => [kind, schema] as const),
  ];
  return kinds.map(([kind, schema]) => {
    const definitions: Json = {};
    const body = describe(schema, definitions);
    const title = kind === 'rowline' ? 'Rowline project' : `Rowline ${kind}`;
    return [`${kind}.schema.json`, { $schema: 'http://json-schema.org/draft-07/schema#', title, ...body, definitions }];
  });
}

/** To Rowline every scalar is text, whatever YAML would make of it, and a missing value is the empty text. */
const SCALAR = ['string', 'number', 'boolean', 'null'];

function describe(schema: Schema<unknown>, definitions: Json): Json {
  const { shape } = schema;
  const inner = (each: Schema<unknown>): Json => describe(each, definitions);
  const mayBeEmpty = schema.read(plainText('', { start: 0, end: 0 }), ignoreReports) !== undefined;
  const object = mayBeEmpty ? ['object', 'null'] : 'object';
  switch (shape.kind) {
    case 'value':
      return shape.choices
        ? oneOf(shape.choices)
        : { type: SCALAR.filter((type) => mayBeEmpty || type !== 'null' || shape.label !== 'whole number') };
    case 'list':
      return { anyOf: [{ type: ['array', 'null'], items: inner(shape.of) }, inner(shape.of)] };
    case 'map':
      return { type: object, additionalProperties: inner(shape.of) };
    case 'either':
      return { anyOf: shape.of.map(inner) };
    case 'record': {
      const fields = Object.entries(shape.fields);
      const properties = Object.fromEntries(
        fields.map(([key, field]) => [key, { ...about(field), allOf: [inner(field.schema)] }]),
      );
      return {
        type: object,
        properties,
        required: fields.flatMap(([key, { required }]) => (required ? [key] : [])),
        additionalProperties: false,
      };
    }
    case 'again': {
      const name = shape.label.replace(/\W+/g, '');
      if (!(name in definitions)) Object.assign((definitions[name] = {}), inner(shape.of()));
      return { $ref: `#/definitions/${name}` };
    }
    case 'typed':
      return {
        type: 'object',
        required: ['type'],
        properties: { type: oneOf(shape.types.map(({ name }) => name)) },
        allOf: shape.types.map(({ name, help, schema: own }) => ({
          if: { required: ['type'], properties: { type: oneOf([name]) } },
          then: { description: help, ...inner(own) },
        })),
      };
  }
}

/** The list is for completion, and the pattern for the other letter cases. */
function oneOf(choices: readonly string[]): Json {
  const words = choices.join('|').replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  const listed = choices.map((choice) => (choice === 'true' || choice === 'false' ? choice === 'true' : choice));
  return { anyOf: [{ enum: listed }, { type: 'string', pattern: `^(${words})$` }] };
}

function about({ help, fallback }: Field<unknown>): Json {
  return { description: help, default: typeof fallback === 'object' ? undefined : fallback };
}
