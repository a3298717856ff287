import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import { isNested } from '../../algebra/nested';
import { spellingOf, type Format } from '../../algebra/storage';
import { isNumber, VARCHAR } from '../../algebra/types';
import { cast, raise, share, shown, text } from '../../sql/duckdb/basics';
import { writeText } from '../../sql/duckdb/write-text';
import type { Workbench } from '../duckdb/workbench';
import type { FileWriter } from '../files/connector';
import { trimmedSql } from '../files/fields';
import type { PendingFile } from '../files/pending-file';
import { TextReader } from '../files/text-reader';
import { textWriter, type Lines } from '../files/text-writer';
import { readLayout } from './layout';
import { escapable, fieldText } from './quoting';
import { canTranscribe, Transcriber } from './transcribe';

const FORMULA = /^[=+\-@\t\r]/;

export async function writer(format: Format, file: PendingFile, bench: Workbench): Promise<FileWriter> {
  const { columns, delimiter, nullText } = format;
  if (file.keptBytes > 0) await checkHeader(file, format);
  const heads = columns.map(nameInFile).map((name) => (format.guardsFormulas ? name.replace(FORMULA, "'$&") : name));
  const fieldsOf = (names: readonly string[]): string[] =>
    columns.map((column, at) => written(names[at] ?? '', column, format));
  const joined = (fields: string[]): string[] => [
    `concat_ws(${text(delimiter)}, ${fields.map((field) => `coalesce(${cast(field, VARCHAR)}, ${text(nullText)})`).join(', ')})`,
  ];
  const lines: Lines = {
    head: format.header
      ? heads.map((name) => fieldText(name, { ...format, nullText: '' })).join(delimiter) + format.lineEnd
      : '',
    // COPY takes only a short delimiter.
    ...(delimiter.length > 1 ? { values: (names) => joined(fieldsOf(names)) } : { values: fieldsOf, fields: format }),
    transcribe: canTranscribe(format) ? (path, head) => new Transcriber(path, head, format) : undefined,
  };
  return textWriter(format, lines, file, bench);
}

/** The SQL of `fieldText`. */
function written(name: string, column: DeclaredColumn, format: Format): string {
  const { delimiter, quote, escape, comment, nullText } = format;
  const isGuarded = format.guardsFormulas && column.type.kind === 'varchar';
  const asText = isGuarded
    ? `regexp_replace(${name}, ${text(FORMULA.source)}, ${text("'\\0")})`
    : writeText(name, column.type, spellingOf(column, format));
  // COPY casts faster than the query does.
  if (neverNeedsQuotes(column, format)) return asText === cast(name, VARCHAR) ? name : asText;
  return share([asText], (value) => {
    const escaped = escapable(format).reduce(
      (sql, character) => `replace(${sql}, ${text(character)}, ${text((escape || quote) + character)})`,
      value,
    );
    // Four searches take a third of the time of one regular expression.
    const special = [
      ...[delimiter, quote, escape, '\n', '\r']
        .filter(Boolean)
        .map((character) => `contains(${value}, ${text(character)})`),
      ...(delimiter.length > 1 ? [`trim(${value}, ${text(delimiter)}) <> ${value}`] : []),
      ...(comment ? [`starts_with(${value}, ${text(comment)})`] : []),
    ].join(' OR ');
    if (!quote) {
      const problem = raise`${text(column.name)} holds ${shown(value)}, which cannot be written without a quote. Set 'quote' in the format.`;
      const plain = escape ? escaped : value;
      return `CASE WHEN ${escape ? '' : `${special} OR `}${plain} = ${text(nullText)} AND ${value} <> '' THEN ${problem} ELSE ${plain} END`;
    }
    const blank = `(${value} < '!' AND ${trimmedSql(value)} = '')`;
    const byteOrderMark = `(${value} >= chr(65279) AND ${value} < chr(65280))`;
    const needsQuotes = `${special} OR ${blank} OR ${byteOrderMark}${nullText ? ` OR ${value} = ${text(nullText)}` : ''}`;
    return `CASE WHEN ${needsQuotes} THEN concat(${text(quote)}, ${escaped}, ${text(quote)}) ELSE ${value} END`;
  });
}

function neverNeedsQuotes(column: DeclaredColumn, format: Format): boolean {
  const [{ type }, spelling] = [column, spellingOf(column, format)];
  const specials = format.delimiter + format.quote + format.escape + format.comment;
  if (
    type.kind === 'varchar' ||
    type.kind === 'blob' ||
    isNested(type) ||
    format.nullText !== '' ||
    /[\w .:+-]/.test(specials)
  )
    return false;
  const spelt = isNumber(type)
    ? [spelling.decimal, spelling.thousands]
    : [spelling.date?.text, spelling.time?.text, spelling.datetime?.text];
  return !spelt.some((piece) => piece && Array.from(specials).some((special) => piece.includes(special)));
}

async function checkHeader(file: PendingFile, format: Format): Promise<void> {
  const { columns } = format;
  const { delimiter, width, positions } = await TextReader.use(file, format, readLayout);
  if (delimiter !== format.delimiter || width !== columns.length || positions.some((position, at) => position !== at)) {
    const header = columns.map(nameInFile).join(format.delimiter);
    throw new Failure('file_format', `Rows cannot be added to ${file.name}, because its header is not ${header}.`);
  }
}
