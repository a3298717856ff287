import { and, choose, held, terms } from '../../algebra/build';
import { isUnknownColumns } from '../../algebra/column';
import { copied, extend, filter, kept, mapping, tableScan, type Relation } from '../../algebra/relation';
import { columnsIn, INVALID, type Scalar } from '../../algebra/scalar';
import { bindCondition, bindExpression } from '../../expressions/bind';
import { changedRows } from '../../idioms/stream';
import { named } from '../../idioms/tables';
import { ignoreReports } from '../../syntax/diagnostics';
import { findNamed } from '../../syntax/names';
import { defaulted, optional, record, required } from '../../syntax/schema';
import { expression, flag, name } from '../../syntax/values';
import { columnNames } from '../columns';
import { duplicates, withoutDuplicates } from '../duplicates';
import { warnOfCase } from '../letter-case';
import { from, siteIn, stepType } from '../step';
import { candidates, compareRows, type Sides } from './compare';
import { namesIn, storedMapping, storedValues } from './table-columns';
import { bindValidity, HISTORY, historyKeys } from './validity';

export const tableComparison = stepType({
  name: 'table_comparison',
  icon: 'git-compare',
  help:
    'Compares rows with a table, and gives those that differ as inserts, updates and deletes. ' +
    "They have the table's columns: the input's values over the stored row's.",
  keys: {
    from,
    table: required(name, 'The table to compare with.'),
    keys: required(columnNames, 'The columns that find the stored row. NULL matches NULL.'),
    compare: optional(columnNames, 'The columns in which a difference counts. By default the other input columns.'),
    generated_key: optional(
      name,
      'The surrogate key. Of several stored rows for a key, the one with the largest counts.',
    ),
    detect_deletes: defaulted(flag, false, 'Whether a stored row whose key is not in the input gives a delete.'),
    filter: optional(expression, "A condition on the table's columns. Stored rows that do not meet it are not seen."),
    duplicates: duplicates('one key'),
  },
  bind(options, step) {
    const input = step.input(options.from);
    const table = step.table(options.table);
    const keys = table && namesIn(table, options.keys, step, input);
    if (!table || !keys || input.columns.some(isUnknownColumns)) return undefined;
    for (const column of table.columns.filter(({ name }) => keys.includes(name)))
      warnOfCase(column, options.keySpans.keys ?? options.span, step.report);
    if (input.operations.includes('delete')) {
      step.report(
        'misplaced',
        options.from.span,
        `${input.name} may give deletes, but a comparison takes every row as one that exists. Discard them with a map_operation.`,
      );
    }
    const [generatedKey] = namesIn(table, options.generated_key ? [options.generated_key] : [], step) ?? [];

    // The history step reports its own problems.
    const follower = step.follower(HISTORY);
    const quiet = {
      ...step,
      report: ignoreReports,
      scope: { ...step.scope, report: ignoreReports, observe: undefined },
    };
    const history = follower && record(historyKeys).read(follower.value, ignoreReports);
    const validity = history && bindValidity(history, table, quiet);
    const effective = history?.effective
      ? columnsIn(
          bindExpression(history.effective, { ...quiet.scope, inputs: [{ ...input, name: step.name }], rows: input }),
        )
      : [];

    const values = storedValues(
      input,
      table,
      follower && !history ? input.columns : effective,
      options.from.span,
      step,
    );
    if (generatedKey !== undefined && !keys.includes(generatedKey)) values.delete(generatedKey);
    const given = new Map([...values].map(([column, value]) => [column, held(value, step.site, column)]));
    const valueOf = (column: string): Scalar => given.get(column)?.read ?? INVALID;
    const compare =
      (options.compare && namesIn(table, options.compare, step, input)?.filter((column) => given.has(column))) ??
      [...given.keys()].filter((column) => !keys.includes(column) && !validity?.columns.includes(column));

    const site = { ...step.site, span: options.table.span };
    const scan = (wanted: 'current' | 'all'): Relation => {
      const rows = tableScan(table, site);
      const inputs = [{ name: table.name, columns: rows.columns }];
      const own = options.filter ? terms(bindCondition(options.filter, { ...step.scope, inputs })) : [];
      // A filter that asks for open versions must not hide a key's past from the history step.
      const isAboutValidity = (term: Scalar): boolean =>
        columnsIn(term).some((column) => validity?.columns.includes(column.name));
      const conditions =
        wanted === 'all'
          ? own.filter((term) => !isAboutValidity(term))
          : [...own, ...(validity ? [validity.isOpen(rows)] : [])];
      return conditions.length > 0
        ? filter(rows, and(...conditions), siteIn(step, 'filter', options.filter?.span ?? site.span))
        : rows;
    };
    const typed = { ...input, relation: extend(input.relation, [...given.values()], step.site) };
    const fresh = withoutDuplicates(
      typed,
      keys.map((key) => ({ name: key, value: valueOf(key) })),
      options,
      step,
    );
    const { rows: old, counting } = candidates(() => scan('current'), { table, keys, generatedKey }, step.site);
    const sides = (column: string): Sides => [valueOf(column), named(old, column)];
    const { isDelete, ...changes } = compareRows(
      [fresh, old],
      { keys: keys.map(sides), compare: compare.map(sides), deletes: options.detect_deletes, counting },
      step.site,
    );

    const latest = (column: string): Scalar =>
      given.has(column) ? choose(isDelete, named(old, column), valueOf(column)) : named(old, column);
    const mappings = table.columns.map((column) => storedMapping(column, latest(column.name), given.has(column.name)));
    const before = new Map(mappings.map(({ column }) => [column, named(old, column.name)]));
    if (!follower) return { output: changedRows(changes, mappings, before, step.site), takes: table.columns };

    const logged = input.columns.flatMap((column) => {
      const declared = findNamed(table.columns, column.name)?.name;
      if (declared === undefined) return [copied(column)];
      return given.has(declared)
        ? [mapping(declared, keys.includes(declared) ? latest(declared) : valueOf(declared), column.origin)]
        : [];
    });
    // The history step reads the same rows by other columns.
    const rows = changedRows(changes, [...mappings, ...logged, ...old.columns.map(kept)], before, step.site);
    const output = { ...rows, columns: mappings.map(({ column }) => column) };
    const log = {
      changes: { ...rows, columns: logged.map(({ column }) => column), before: new Map() },
      table,
      keys,
      compare,
      generatedKey,
      compared: old.columns,
      versions: () => scan('all'),
    };
    return { output: { ...output, history: { reader: follower.name, log } }, takes: table.columns };
  },
});
