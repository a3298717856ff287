import { call, onlyIf, isGiven, letting, text } from '../algebra/build';
import { isNested, recordOf } from '../algebra/nested';
import { converted, INVALID, type Scalar } from '../algebra/scalar';
import type { Format } from '../algebra/storage';
import { whyNoConversion } from '../algebra/type-rules';
import { BIGINT, typeName, VARCHAR } from '../algebra/types';
import { namespaceAttributes } from '../algebra/xml-text';
import type { Expression } from '../syntax/ast';
import { inGroup, outside, refuse, takes, type BuiltIn, type CallSite } from './built-in';
import { GIVEN } from './database';

export const NESTED_FUNCTIONS = inGroup('Nested', [
  {
    name: 'item_count',
    takes: takes('list: any'),
    returns: ([{ type }]) =>
      type.kind === 'list' ? BIGINT : refuse(`Expected a list, but this is ${typeName(type)}.`),
    help: 'How many items a list has.',
    examples: [[`item_count(extract_from_json('{"tags": ["a", "b"]}', Note).tags)`, '2']],
    duckdb: ([list]) => `len(${list.sql})`,
  },
  {
    name: 'load_to_json',
    takes: takes('value: any', 'format?: any'),
    help: "A nested value as JSON text, with every digit of its numbers. With a format, it has that format's names and patterns.",
    examples: [[`load_to_json(extract_from_xml('<note><id>1</id></note>', Memo))`, '{"id":1,"tags":[]}']],
    read([given = GIVEN, name], site) {
      const value = site.value(given);
      if (name) return written(value, formatOf(name, 'json', site), (row) => call('json text', VARCHAR, row));
      if (value.type.kind !== 'unknown' && !isNested(value.type))
        refuse(`Expected a nested value, but this is ${typeName(value.type)}.`);
      return converted(value, VARCHAR);
    },
  },
  {
    name: 'load_to_xml',
    takes: takes('row: any', 'format: any'),
    help: "A nested row as XML text: the element of one of the format's rows.",
    examples: [
      [
        `load_to_xml(extract_from_json('{"id": 1, "tags": ["<"]}', Note), Memo)`,
        '<note><id>1</id><tags>&lt;</tags></note>',
      ],
    ],
    read([given = GIVEN, name = GIVEN], site) {
      const format = formatOf(name, 'xml', site);
      const element = [format?.path.at(-1) ?? 'row', format ? namespaceAttributes(format) : ''].map(text);
      return written(site.value(given), format, (row) =>
        letting(row, (own) => onlyIf(isGiven(own), call('xml text', VARCHAR, own, ...element))),
      );
    },
  },
  extraction('json', `extract_from_json('{"id": 12345678901234567890}', Note).id`, '12345678901234567890'),
  extraction('xml', `extract_from_xml('<note><tags>a</tags></note>', Memo)`, '{"id":null,"tags":["a"]}'),
]);

function extraction(type: 'json' | 'xml', ...example: [string, string]): BuiltIn {
  return {
    name: `extract_from_${type}`,
    takes: takes('text: text', 'format: any'),
    help: `Reads ${type.toUpperCase()} text that is one of the format's rows, and gives it as a nested row. What does not fit is an error.`,
    examples: [example],
    read([given = GIVEN, name = GIVEN], site) {
      const [value, format] = [site.value(given, VARCHAR), formatOf(name, type, site)];
      if (!format) return INVALID;
      const texts = outside(`extract_from_${type}`, [value, text(format.name ?? '')], VARCHAR, true);
      return call('typed texts', recordOf(format.columns), texts);
    },
  };
}

function formatOf(name: Expression, type: 'json' | 'xml', site: CallSite): Format | undefined {
  const format = site.format(name);
  if (format && !format.type.startsWith(type)) refuse(`The format ${format.name} is ${format.type}, and not ${type}.`);
  if (format?.columns.length === 0) refuse(`The format ${format.name} has no 'columns'.`);
  return format;
}

function written(value: Scalar, format: Format | undefined, write: (row: Scalar) => Scalar): Scalar {
  if (!format || value.type.kind === 'unknown') return INVALID;
  const type = recordOf(format.columns);
  const problem = value.type.kind === 'record' ? whyNoConversion(value.type, type) : `it is ${typeName(value.type)}`;
  if (problem) refuse(`This is no row of the format ${format.name}: ${problem}.`);
  return write({ kind: 'conversion', type, args: [value] });
}
