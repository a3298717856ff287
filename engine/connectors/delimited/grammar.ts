import type { DeclaredColumn } from '../../algebra/column';
import { spellingOf, type Format } from '../../algebra/storage';
import { regexText } from '../../sql/duckdb/basics';
import { atMost, plainValue } from '../files/plain-values';
import { asBytes, type Fields, type Grammar } from '../files/survey/grammar';
import type { Layout } from './layout';
import { shapesOf } from './shapes';

export function grammarOf(format: Format, layout: Layout): Grammar {
  const { delimiter, quote } = layout;
  const fields = fieldsOf(format, layout);
  return {
    ...fields,
    shapes: shapesOf(format, layout, fields.plainFields),
    delimiter: regexText(delimiter),
    quote,
    unquoted: fieldsOf(format, { ...layout, quote: '' }),
    oddities: [layout.escape, layout.comment].filter(Boolean),
  };
}

function fieldsOf(format: Format, layout: Layout): Fields {
  const [delimiter, quote] = [regexText(layout.delimiter), layout.quote];
  const bare = `[^${delimiter}\\r\\n]`;
  // The careful reader takes a quote after blanks for an opening one.
  const field = (quoted: string, unquoted: string): string =>
    quote ? `(?:(?! *${quote})${unquoted}|${quote}${quoted}${quote})` : unquoted;
  const inQuotes = (barred: string): string => `[^${quote}${barred}]*(?:${quote}${quote}[^${quote}${barred}]*)*`;
  const oneLineField = field(inQuotes('\\r\\n'), `${bare}*`);
  const isNull = `${regexText(asBytes(format.nullText))}(?!${bare})`;

  const spelling = format.spelling.decimal === layout.delimiter ? { ...format.spelling, decimal: '' } : format.spelling;

  const plain = (column: DeclaredColumn): string | undefined => {
    const { type, nullable } = column;
    if (type.kind === 'varchar') {
      // Counting bytes for characters only makes a text seem longer.
      const [length, inner] = [type.length ?? 0, `[^${quote}\\r\\n]`];
      const withDoubled = `(?=${inner}*${quote}${quote})(?:${inner}|${quote}${quote}){0,${length}}`;
      const limited = field(`(?:${atMost(length, inner)}|${withDoubled})`, atMost(length, bare));
      return format.trim
        ? undefined
        : `${nullable ? '' : `(?!${isNull})`}${type.length === undefined ? oneLineField : limited}`;
    }
    // DuckDB takes one pattern for a whole file.
    const value = spellingOf(column, format) === format.spelling ? plainValue(type, spelling) : undefined;
    const isNullAValue = value !== undefined && new RegExp(`^(?:${value})$`).test(format.nullText);
    const choices = [value, quote && `${quote}${value}${quote}`, nullable && !isNullAValue && isNull].filter(Boolean);
    return value && `${isNullAValue && !nullable ? `(?!${isNull})` : ''}(?:${choices.join('|')})`;
  };
  const plainFields = Array.from({ length: layout.width }, (_, position) => {
    const column = format.columns[layout.positions.indexOf(position)];
    return column ? plain(column) : oneLineField;
  });
  const anyField = field(inQuotes(''), `${bare}*`);
  return {
    anyFields: plainFields.map(() => anyField),
    oneLineFields: plainFields.map(() => oneLineField),
    plainFields,
  };
}
