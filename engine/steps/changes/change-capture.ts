import { choose } from '../../algebra/build';
import { isUnknownColumns, type Column } from '../../algebra/column';
import { most, nullsOfValue } from '../../algebra/nulls';
import { mapping, type Relation } from '../../algebra/relation';
import { columnValue, converted, INVALID, literal } from '../../algebra/scalar';
import { commonType } from '../../algebra/type-rules';
import { typeName } from '../../algebra/types';
import { unique } from '../../idioms/checks';
import { changedRows } from '../../idioms/stream';
import { findNamed } from '../../syntax/names';
import type { Located } from '../../syntax/place';
import { optional, required } from '../../syntax/schema';
import { link } from '../../syntax/values';
import { asPartner, columnNames, columnsOf, pairColumns, valuesOf } from '../columns';
import { stepType, unobserved, type Input } from '../step';
import { compareRows, type Sides } from './compare';

export const changeCapture = stepType({
  name: 'change_capture',
  icon: 'diff',
  help:
    'Compares two links, and gives the rows that differ as inserts, updates and deletes. ' +
    'They have the columns of `after`, and a delete the values of `before`.',
  keys: {
    before: required(link, 'The step with the old rows.'),
    after: required(link, 'The step with the new rows.'),
    keys: required(
      columnNames,
      'The columns that pair the rows. NULL matches NULL, and two rows with one key are an error.',
    ),
    compare: optional(columnNames, 'The columns in which a difference counts. By default the others that both have.'),
  },
  bind(options, step) {
    const [after, before] = [asPartner(options.after, step), asPartner(options.before, step)];
    const inBoth = (names: readonly Located<string>[]): Column[] | undefined => {
      const columns = columnsOf(after, names, step);
      return columns && columnsOf(before, names, unobserved(step)) && columns;
    };
    const keys = inBoth(options.keys);
    const compare = options.compare
      ? inBoth(options.compare)
      : after.columns.filter((column) => !keys?.includes(column) && findNamed(before.columns, column.name));
    if (!keys || !compare || [...after.columns, ...before.columns].some(isUnknownColumns)) return undefined;
    const shared = before.columns.filter(({ name }) => findNamed(after.columns, name));
    pairColumns(options.before.span, shared, after.columns, step);

    const sides = (column: Column): Sides => {
      const old = findNamed(before.columns, column.name);
      if (!old) return [columnValue(column), literal(null, column.type)];
      const type = commonType(column.type, old.type);
      if (type) return [converted(columnValue(column), type), converted(columnValue(old), type)];
      step.report(
        'type-mismatch',
        options.after.span,
        `'${column.name}' is ${typeName(column.type)} in ${after.name}, but ${typeName(old.type)} in ${before.name}. Cast one of them.`,
      );
      return [INVALID, INVALID];
    };
    const single = (input: Input): Relation =>
      unique(
        input.relation,
        valuesOf(columnsOf(input, options.keys, unobserved(step)) ?? []),
        `rows of ${input.name}`,
        'Remove all but one first.',
        step.site,
      );
    const { isDelete, ...changes } = compareRows(
      [single(after), single(before)],
      { keys: keys.map(sides), compare: compare.map(sides), deletes: true },
      step.site,
    );
    const mappings = after.columns.map((column) => {
      const [fresh, old] = sides(column);
      const made = mapping(column.name, choose(isDelete, old, fresh), column.origin);
      // Each row has the side that it takes its values from.
      const nulls = most(nullsOfValue(after.relation, fresh), nullsOfValue(before.relation, old));
      return { ...made, column: { ...made.column, nulls }, old };
    });
    return {
      output: changedRows(changes, mappings, new Map(mappings.map(({ column, old }) => [column, old])), step.site),
    };
  },
});
