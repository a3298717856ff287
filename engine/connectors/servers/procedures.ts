import { Failure } from '../../algebra/failure';
import type { Direction } from '../../algebra/program';
import type { Value } from '../../algebra/scalar';
import type { Type } from '../../algebra/types';
import { counted } from '../../syntax/counted';
import type { ServerDatabase } from './database';
import type { Ask, Path } from './driver';

/** How a kind of server calls its stored procedures. */
export interface Procedures {
  /** Those that have this name in some letter case. Left out where the server does not tell: all parameters then go in. */
  find?(ask: Ask, path: Path): Promise<Procedure[]>;
  /** SQL whose last result has the values that come out, after the return code if there is one. */
  call(name: string, args: readonly { readonly parameter: Parameter; readonly sql: string }[]): string;
  readonly hasReturnCode?: boolean;
}

export interface Procedure extends Pick<Path, 'schema' | 'name'> {
  readonly parameters: readonly Parameter[];
}

export interface Parameter {
  readonly direction: Direction;
  readonly sqlType: string;
}

export interface Argument {
  readonly value: Value;
  readonly type: Type;
  readonly isVariable: boolean;
}

/** Procedures from rows of an identifier, a schema, a name, and a parameter's mode and type if it has any. */
export function proceduresIn(rows: readonly Value[][]): Procedure[] {
  return [...new Set(rows.map(([id]) => id))].map((id) => {
    const own = rows.filter(([other]) => other === id);
    const [, schema, name] = own[0] ?? [];
    const parameters = own.flatMap(([, , , mode, sqlType]) =>
      mode ? [{ direction: mode.toLowerCase() as Direction, sqlType: String(sqlType) }] : [],
    );
    return { schema: String(schema), name: String(name), parameters };
  });
}

/** Calls it and commits. Gives its return code, and by their positions the values that come out. */
export async function callProcedure(
  database: ServerDatabase,
  written: string,
  args: readonly Argument[],
): Promise<{ code: Value; results: Map<number, Value> }> {
  await database.open('read');
  const { server, address } = database;
  const { dialect, driver, rows } = server.connection;
  const [, schema, name = written] = /^(?:([^.]+)\.)?(.+)$/s.exec(written) ?? [];
  const path = database.pathOf({ schema, name });
  const { procedures } = driver;
  const all = (await procedures.find?.(rows, path)) ?? [
    { ...path, parameters: args.map(() => ({ direction: 'in' as const, sqlType: '' })) },
  ];
  const exact = all.filter(({ parameters }) => parameters.length === args.length);
  const [found, other] = exact.length > 0 ? exact : all.filter(({ parameters }) => parameters.length > args.length);
  const refuse = (problem: string): Failure => new Failure('database', `${address.datastore} has ${problem}`);
  if (!found)
    throw refuse(
      all.length > 0 ? `no procedure ${written} for ${counted(args.length, 'argument')}.` : `no procedure ${written}.`,
    );
  if (other)
    throw refuse(
      `several procedures ${written} for ${counted(args.length, 'argument')}. Call the one that you mean with sql().`,
    );

  const given = args.map(({ value, type, isVariable }, at) => {
    const parameter = found.parameters[at] as Parameter;
    if (parameter.direction === 'out' && !isVariable)
      throw new Failure(
        'execution',
        `Argument ${at + 1} of ${written} gives a value back, and so has to be a variable.`,
      );
    // SQL Server would cut it in silence.
    const { length = Infinity } = {
      length: undefined,
      ...dialect.storedType({ name: '', sqlType: parameter.sqlType })?.type,
    };
    if (type.kind === 'varchar' && parameter.direction !== 'out' && Array.from(value ?? '').length > length)
      throw new Failure('execution', `Argument ${at + 1} of ${written} is too long for ${parameter.sqlType}.`);
    return { parameter, sql: parameter.direction === 'out' || value === null ? 'NULL' : dialect.literal(value, type) };
  });
  let last: readonly Value[] = [];
  const sql = procedures.call(server.nameOf({ ...path, schema: found.schema, name: found.name }), given);
  await database.receive(sql, 'write', { columns: () => (last = []), row: (values) => (last = values) });
  const [code = '0', ...values] = procedures.hasReturnCode ? last : [undefined, ...last];
  const coming = given.flatMap(({ parameter }, at) => (parameter.direction === 'in' ? [] : [at]));
  return {
    code,
    results: new Map(coming.flatMap((at, place) => (args[at]?.isVariable ? [[at, values[place] ?? null]] : []))),
  };
}
