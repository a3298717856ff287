import { aggregateOf, number, text } from '../algebra/build';
import type { DeclaredColumn } from '../algebra/column';
import { INVALID, required } from '../algebra/scalar';
import { tableName } from '../algebra/storage';
import { BIGINT, INT, isExact, scaleOf, typeName, VARCHAR, type Type } from '../algebra/types';
import { nextKeys, totalOf } from '../idioms/tables';
import type { Expression } from '../syntax/ast';
import { constantText, inGroup, outside, refuse, takes } from './built-in';

/** Stands for an argument that the binder has made sure of. */
export const GIVEN: Expression = { kind: 'invalid', span: { start: 0, end: 0 } };

/** Why keys cannot be generated for this column, if they cannot. */
export function whyNoKey({ name, type }: DeclaredColumn): string | undefined {
  const fits = type.kind === 'unknown' || (isExact(type) && scaleOf(type) === 0);
  return fits ? undefined : `'${name}' is ${typeName(type)}, but a generated key is a whole number.`;
}

/** What the runtime is told of an argument beside its value. */
export interface ProcedureArgument {
  readonly type: Type;
  readonly variable?: string;
}

export const DATABASE_FUNCTIONS = inGroup('Database', [
  {
    name: 'sql',
    takes: takes('datastore: text', 'statement: text'),
    help: "Runs SQL in the datastore and commits it. Gives the first value of a query's first row as text, and otherwise NULL.",
    examples: [
      ["sql('DWH', 'select max(id) from city')", '3'],
      ["sql('DWH', 'delete from city where id = 0')", null],
    ],
    expand(args, site) {
      const datastore = constantText(args[0]);
      if (datastore !== undefined) site.checkDatastore(datastore);
      return outside('sql', args, VARCHAR, false);
    },
  },
  {
    name: 'call_procedure',
    takes: takes('datastore: text', 'procedure: text', 'argument...?: any'),
    help:
      'Calls a stored procedure, `name` or `schema.name`, and commits. A variable that is given for an output parameter gets its value. ' +
      "Gives SQL Server's return code, and elsewhere 0.",
    examples: [],
    expand([datastore, procedure, ...args], site) {
      const name = constantText(datastore);
      if (name !== undefined) site.checkDatastore(name);
      const described = args.map((arg): ProcedureArgument => ({
        type: arg.type,
        variable: arg.kind === 'variable' && /^\$[^$]/.test(arg.name) ? arg.name : undefined,
      }));
      return outside('call_procedure', [datastore, procedure, text(JSON.stringify(described)), ...args], INT, false);
    },
  },
  {
    name: 'total_rows',
    takes: takes('table: any'),
    help: 'The number of rows in the table.',
    examples: [['total_rows(DWH.city)', '3']],
    read([reference = GIVEN], call) {
      const table = call.table(reference);
      return table ? totalOf('total_rows', table, () => aggregateOf('count', BIGINT)) : INVALID;
    },
  },
  {
    name: 'truncate_table',
    takes: takes('table: any'),
    help: 'Deletes all rows of the table, commits that, and gives 1.',
    examples: [['truncate_table(DWH.city) || total_rows(DWH.city)', '10']],
    read([reference = GIVEN], call) {
      const table = call.table(reference);
      return table ? outside('truncate_table', [text(JSON.stringify(table))], INT, false) : INVALID;
    },
  },
  {
    name: 'key_generation',
    takes: takes('table: any', 'column: any', 'increment?: integer'),
    help: "The table's largest key plus the increment, 1 by default. In a mapping, each row that reaches the call gets the next.",
    examples: [["key_generation('DWH.city', 'id', 10)", '13']],
    read([reference = GIVEN, name = GIVEN, step], call) {
      const table = call.table(reference);
      const column = table && call.columnOf(table, name);
      if (!table || !column) return INVALID;
      const problem = whyNoKey(column);
      if (problem) refuse(problem);
      const increment = step ? call.value(step, BIGINT) : number(1);
      if (Number(constantText(increment) ?? 1) < 1) refuse('The increment has to be 1 or more.');
      call.numbers(table, column.name);
      return {
        kind: 'lifted',
        name: `key_generation ${tableName(table)} ${column.name}`,
        args: [required(increment, 'The increment')],
        type: BIGINT,
        lift: (rows, [by = INVALID], wanted, site) => nextKeys(rows, wanted, table, column.name, by, site),
      };
    },
  },
]);
