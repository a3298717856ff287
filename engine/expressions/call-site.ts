import { tableName } from '../algebra/storage';
import type { CallSite } from '../functions/built-in';
import type { Expression } from '../syntax/ast';
import { findNamed, namesOf, suggestion } from '../syntax/names';
import type { Located, Span } from '../syntax/place';
import { bindExpression, bindStored, operandOf } from './bind';
import { alike } from './coercion';
import { describedAll, offers, usesColumn } from './notes';
import type { Scope } from './scope';

export function callSite(span: Span, args: readonly Expression[], scope: Scope): CallSite {
  const { objects, report } = scope;
  const nameIn = (argument: Expression, wanted: string): string | undefined => {
    const name = nameGiven(argument);
    if (name === undefined) report('arguments', argument.span, `Expected the name of ${wanted} here.`);
    return name;
  };
  const located = (value: string, from = 0): Located<string> => ({
    value,
    span: args.slice(from).find((argument) => nameGiven(argument) === value)?.span ?? span,
  });
  return {
    rows: scope.rows,
    value: (argument, type) =>
      type ? bindStored(argument, type, 'The value', scope) : bindExpression(argument, scope),
    alike: (column, argument) => alike([{ scalar: column, span: argument.span }, operandOf(argument, scope)], report),
    table(argument) {
      const value = nameIn(argument, 'a table, such as DWH.customer,');
      return value === undefined ? undefined : objects.table({ value, span: argument.span });
    },
    format(argument) {
      const value = nameIn(argument, 'a format');
      return value === undefined ? undefined : objects.format({ value, span: argument.span });
    },
    columnOf(table, argument) {
      const name = argument.kind === 'column' ? argument.name.value : nameIn(argument, 'a column');
      const column = name === undefined ? undefined : findNamed(table.columns, name);
      const written = argument.kind === 'column' ? argument.name.span : argument.span;
      scope.observe?.(offers(written, () => describedAll(table)));
      if (column) scope.observe?.(usesColumn(column, written));
      if (name !== undefined && !column) {
        report(
          'unknown-column',
          argument.span,
          `${tableName(table)} has no column '${name}'.${suggestion(name, namesOf(table.columns))}`,
        );
      }
      return column;
    },
    checkDatastore: (value) => objects.checkDatastore(located(value)),
    checkScorecard: (value) => objects.checkScorecard(located(value)),
    numbers: (table, column) => scope.onNumbering?.(`${tableName(table)}.${column}`, span),
    counts: (dataflow, link) => objects.counts({ dataflow, link }),
    dataflow(value, part) {
      if (part !== undefined) objects.notePart(value, located(part, 1));
      return objects.dataflow(located(value));
    },
  };
}

/** Data Services takes a name bare in some functions and in quotes in others. Here both will do. */
function nameGiven(argument: Expression): string | undefined {
  const owner = argument.kind === 'member' && argument.of.kind === 'column' ? nameGiven(argument.of) : undefined;
  if (argument.kind === 'member') return owner && `${owner}.${argument.name.value}`;
  if (argument.kind === 'column')
    return [...(argument.qualifier ? [argument.qualifier] : []), argument.name].map(({ value }) => value).join('.');
  const [only, other] = argument.kind === 'text' ? argument.parts : [];
  return typeof only === 'string' && other === undefined ? only : undefined;
}
