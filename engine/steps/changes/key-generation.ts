import { choose, number, text, TRUE } from '../../algebra/build';
import { copied, mapping } from '../../algebra/relation';
import { columnValue, converted, literal, operation } from '../../algebra/scalar';
import { tableName } from '../../algebra/storage';
import { stored } from '../../expressions/coercion';
import { whyNoKey } from '../../functions/database';
import { canChangeRows, mapRows, withRows } from '../../idioms/stream';
import { nextKeys } from '../../idioms/tables';
import { findNamed } from '../../syntax/names';
import { defaulted, required } from '../../syntax/schema';
import { name, wholeNumber } from '../../syntax/values';
import { columnOf, pairColumns } from '../columns';
import { from, stepType } from '../step';

export const keyGeneration = stepType({
  name: 'key_generation',
  icon: 'key',
  help: "Numbers the rows that are to be inserted, on from the table's largest key. An update never changes a key that it made.",
  keys: {
    from,
    table: required(name, 'The table whose largest key it goes on from.'),
    column: required(name, "The table's key column. It is added if the input lacks it."),
    increment: defaulted(wholeNumber, 1, 'The distance between keys.'),
  },
  bind(options, step) {
    const input = step.input(options.from);
    const table = step.table(options.table);
    const declared = table && columnOf({ name: tableName(table), columns: table.columns }, options.column, step);
    if (!table || !declared) return undefined;
    const { span } = options.column;
    const problem = whyNoKey(declared);
    if (problem) step.report('type-mismatch', span, problem);
    if (options.increment === 0)
      step.report('bad-value', options.keySpans.increment ?? span, 'The increment has to be 1 or more.');

    step.scope.onNumbering?.(`${tableName(table)}.${declared.name}`, step.site.span);
    const isNew = canChangeRows(input) ? operation('in', [input.operation, text('insert'), text('normal')]) : TRUE;
    const { relation, value } = nextKeys(input.relation, isNew, table, declared.name, number(options.increment), {
      ...step.site,
      span: options.table.span,
    });
    const own = findNamed(input.columns, declared.name);
    if (own) pairColumns(options.from.span, [own], [declared], step);
    const next = converted(value, declared.type);
    const old =
      own && isNew !== TRUE
        ? stored({ scalar: columnValue(own), span }, declared.type, `The column '${declared.name}'`, step.report)
        : literal(null, declared.type);
    const key = mapping(declared.name, choose(isNew, next, old), declared.origin);
    const mappings = [...input.columns.map((column) => (column === own ? key : copied(column))), ...(own ? [] : [key])];
    const output = mapRows(withRows(input, relation), mappings, step.site);
    const isKept = own !== undefined && input.unchanged?.columns.includes(own);
    const unchanged = output.unchanged && {
      ...output.unchanged,
      columns: [...output.unchanged.columns, ...(isKept ? [key.column] : [])],
    };
    return {
      output: { ...output, roles: new Map(output.roles).set(key.column, 'generated'), unchanged },
    };
  },
});
