import { call, field, held, text } from '../algebra/build';
import { copied, extend, mapping, type Mapping } from '../algebra/relation';
import { converted, literal, type Scalar } from '../algebra/scalar';
import { DATE, VARCHAR } from '../algebra/types';
import {
  CLEANSED,
  FIELD_ENDINGS,
  OWN_CATEGORIES,
  PARTS,
  partsOf,
  type FieldKind,
  type Recipe,
} from '../cleansing/fields';
import { bindExpression } from '../expressions/bind';
import { Computation } from '../idioms/computation';
import { mapRows, withRows } from '../idioms/stream';
import { nameKey } from '../syntax/names';
import { mapOf, optional, record, required, type Named, type Values } from '../syntax/schema';
import { choice, description, expression, name, wholeNumber } from '../syntax/values';
import { distinctly } from './columns';
import { from, placeIn, refuseKeys, rowScope, siteIn, stepType, type Input, type Step } from './step';

const fieldKeys = {
  value: required(expression, 'The text to parse.'),
  as: required(choice(...(Object.keys(PARTS) as FieldKind[])), 'What it is.'),
  cleansing: optional(
    name,
    'A cleansing file: the categories of a `custom` field, or more words for a person, firm or street.',
  ),
  country: optional(expression, "For a phone: the country of numbers without a `+`, as two letters such as `'DE'`."),
  order: optional(choice('dmy', 'mdy', 'ymd'), 'For a date: the order in `03/04/2020`. Without it, that is ambiguous.'),
  latest_year: optional(
    wholeNumber,
    'For a date: the latest year that two digits can stand for. Without it, they are ambiguous.',
  ),
  description,
};
type FieldOptions = Values<typeof fieldKeys>;

export const dataCleanse = stepType({
  name: 'data_cleanse',
  icon: 'wand',
  help:
    'Parses and standardises text. A field `F` adds a column for each of its parts, such as `F_given`, and then `F_standard`, ' +
    '`F_rest` with what was not understood, and `F_status`.',
  keys: { from, fields: required(mapOf(record(fieldKeys)), 'The fields, by the names that their columns start with.') },
  bind(options, step) {
    const input = step.input(options.from);
    const computation = new Computation(input.relation, step.site);
    const added = options.fields.map((each) => columnsOf(each, input, computation, step));
    if (!added.every((columns) => columns !== undefined)) return undefined;
    const mappings = [...input.columns.map((column) => copied(column)), ...added.flat()];
    return {
      output: mapRows(withRows(input, computation.rows), distinctly(mappings, step.site.span, step), step.site),
    };
  },
});

function columnsOf(
  { name: prefix, span, value: options }: Named<FieldOptions>,
  input: Input,
  computation: Computation,
  step: Step,
): Mapping[] | undefined {
  const site = siteIn(step, `field ${prefix}`, span);
  const textOf = (written: FieldOptions['country']): Scalar =>
    written ? converted(bindExpression(written, rowScope(step, input)), VARCHAR) : literal(null, VARCHAR);
  const [value, country] = [textOf(options.value), textOf(options.country)];
  if (options.country && country.kind === 'literal' && !/^[a-z]{2}$/i.test(country.value ?? 'ZZ'))
    step.report('bad-value', options.country.span, "A country is two letters of ISO 3166, such as 'DE' or 'US'.");
  const recipe = recipeOf(options, step);
  if (!recipe) return undefined;
  const names = [...partsOf(recipe), ...FIELD_ENDINGS];
  // As a column even a constant is left to the statement, which is the one that has the parsers.
  const given = held(computation.plain(value, site), site);
  computation.rows = extend(computation.rows, [given], site);
  const type = { kind: 'row', fields: names.map(() => VARCHAR) } as const;
  const parts = computation.hold(call(CLEANSED, type, text(JSON.stringify(recipe)), given.read, country), site);
  return names.map((own, at) => {
    const part = field(parts, at);
    return mapping(
      `${prefix}_${own}`,
      recipe.kind === 'date' && own === 'standard' ? converted(part, DATE) : part,
      placeIn(step, span),
    );
  });
}

function recipeOf(options: FieldOptions, step: Step): Recipe | undefined {
  const { as: kind, cleansing, order, latest_year: latestYear, keySpans } = options;
  const known = OWN_CATEGORIES[kind];
  if (kind !== 'phone') refuseKeys(options, ['country'], 'is for a phone', step);
  if (kind !== 'date') refuseKeys(options, ['order', 'latest_year'], 'is for a date', step);
  if (latestYear !== undefined && (latestYear < 1000 || latestYear > 9999))
    step.report('bad-value', keySpans.latest_year ?? options.span, 'Write a year with four digits.');
  if (kind !== 'custom' && !known) {
    refuseKeys(options, ['cleansing'], 'is for a person, a firm, a street or a custom field', step);
    return { kind, categories: [], order, latestYear };
  }
  const all = cleansing && step.cleansing(cleansing);
  if (!known) {
    if (!cleansing) step.report('missing-key', keySpans.as ?? options.span, "A custom field needs 'cleansing'.");
    return all && { kind, categories: all };
  }
  const categories = all?.filter((each) => known.includes(nameKey(each.name))) ?? [];
  if (cleansing && all && categories.length === 0)
    step.report(
      'bad-value',
      cleansing.span,
      `${cleansing.value} has no category for a ${kind}. Those are ${known.join(', ')}.`,
    );
  return { kind, categories };
}
