import { nameInFile, type DeclaredColumn } from '../../engine/algebra/column';
import { itemTypeOf } from '../../engine/algebra/nested';
import { typeName, type Type } from '../../engine/algebra/types';
import type { Service } from '../../engine/project/services';
import type { Host } from '../../engine/tools/serve/host';
import { replyFormatOf } from '../../engine/tools/serve/protocols';

type Schema = Readonly<Record<string, unknown>>;

const TYPES: Partial<Record<Type['kind'], Schema>> = {
  int: { type: 'integer', format: 'int32' },
  bigint: { type: 'integer', format: 'int64' },
  decimal: { type: 'number' },
  double: { type: 'number', format: 'double' },
  boolean: { type: 'boolean' },
  date: { type: 'string', format: 'date' },
};
const TEXT = { type: 'string' };
const RUN = object({
  run: { type: 'integer' },
  job: TEXT,
  status: { ...TEXT, enum: ['running', 'succeeded', 'failed', 'cancelled'] },
  errors: { type: 'array', items: TEXT },
});
const ERROR = response('Why it was refused, or has failed', object({ error: TEXT }));

export function openApiOf({ services, jobs }: Host, address: string, hasToken: boolean): Schema {
  const start = (name: string): Schema => ({
    operationId: `start_${name}`,
    requestBody: { content: content(object({ set: { type: 'object', additionalProperties: TEXT } })) },
    responses: { 202: response('The run has started', RUN), default: ERROR },
  });
  const poll = {
    operationId: 'poll_run',
    parameters: [{ name: 'run', in: 'path', required: true, schema: { type: 'integer' } }],
    responses: { 200: response('How far the run is', RUN), default: ERROR },
  };
  return {
    openapi: '3.0.3',
    info: { title: 'Rowline', version: '1' },
    servers: [{ url: address }],
    paths: Object.fromEntries([
      ...services.map((service) => [`/services/${encodeURIComponent(service.name)}`, { post: operationOf(service) }]),
      ...jobs.map(({ name }) => [`/jobs/${encodeURIComponent(name)}`, { post: start(name) }]),
      ['/runs/{run}', { get: poll }],
    ]) as Schema,
    ...(hasToken && {
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    }),
  };
}

function operationOf(service: Service): Schema {
  const row = rowOf(service.request.format.columns);
  return {
    operationId: service.name,
    description: service.description,
    requestBody: { required: true, content: content({ oneOf: [row, { type: 'array', items: row }] }) },
    responses: {
      200: response("The target's rows", { type: 'array', items: rowOf(replyFormatOf(service).columns) }),
      default: ERROR,
    },
  };
}

function rowOf(columns: readonly DeclaredColumn[]): Schema {
  const required = columns.filter(({ nullable }) => !nullable).map(nameInFile);
  const properties = columns.map(
    (column) => [nameInFile(column), { ...valueOf(column, column.type), nullable: column.nullable }] as const,
  );
  return {
    ...object(Object.fromEntries(properties)),
    additionalProperties: false,
    ...(required.length > 0 && { required }),
  };
}

function valueOf(column: DeclaredColumn, type: Type): Schema {
  if (type.kind === 'list') return { type: 'array', items: { ...valueOf(column, type.of), nullable: true } };
  if (type.kind === 'record') return rowOf(type.members);
  if (type.kind === 'varchar') return { ...TEXT, maxLength: type.length };
  // OpenAPI's own date-time needs a time zone.
  return { ...((hasPattern(column) ? undefined : TYPES[type.kind]) ?? TEXT), description: typeName(type) };
}

/** Whether it is a date or a time that is not written as ISO says. */
export function hasPattern({ type, spelling: { date, time, datetime } = {} }: DeclaredColumn): boolean {
  const patterns: Partial<Record<Type['kind'], unknown>> = { date, time, datetime: datetime ?? date ?? time };
  return patterns[itemTypeOf(type).kind] !== undefined;
}

function object(properties: Schema): Schema {
  return { type: 'object', properties };
}

function content(schema: Schema): Schema {
  return { 'application/json': { schema } };
}

function response(description: string, schema: Schema): Schema {
  return { description, content: content(schema) };
}
