import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { columnLetters, MOST_SHEET_COLUMNS, MOST_SHEET_ROWS, WHOLE_SHEET } from '../../algebra/cells';
import { nameInFile, type DeclaredColumn } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import { CSV, spellingOf, type Format } from '../../algebra/storage';
import { isNumber, scaleOf, type Type } from '../../algebra/types';
import { TEXT_ENTITIES, xmlText } from '../../algebra/xml-text';
import { raise, share, text } from '../../sql/duckdb/basics';
import { writeText } from '../../sql/duckdb/write-text';
import type { Workbench } from '../duckdb/workbench';
import type { FileWriter } from '../files/connector';
import { PendingFile } from '../files/pending-file';
import { textWriter } from '../files/text-writer';
import { escapedCell, KEPT_DIGITS } from './cells';
import { DECLARATION, FIRST_FORMAT_STYLE, HEADER_STYLE, MAIN_NAMESPACE, partsAround, SHEET_PART } from './parts';

const MOST_CELL_CHARACTERS = 32_767;
const NOT_IN_XML = [
  ...Array.from({ length: 32 }, (_, code) => code).filter((code) => ![9, 10, 13].includes(code)),
  0xfffe,
  0xffff,
];
const TEXT_CELL = [' t="inlineStr"><is><t xml:space="preserve">', '</t></is></c>'] as const;
/** The same rows give the same bytes. */
const MODIFIED = { mtime: new Date(2000, 0, 1), forceDosTimestamp: true };

export async function writer(format: Format, file: PendingFile, bench: Workbench): Promise<FileWriter> {
  const { columns, header, sheet = '1', range = WHOLE_SHEET } = format;
  // The only sheet is the first, so any other number can only be its name.
  const name = sheet === '1' ? 'Sheet1' : sheet;
  if (!/^(?!')[^\\/?*[\]:\p{Cc}]{1,31}(?<!')$/u.test(name))
    throw new Failure(
      'file_format',
      `'${name}' cannot be the name of a sheet, which has up to 31 characters, and none of \\ / ? * [ ] :`,
    );
  if (range.left + columns.length > Math.min(MOST_SHEET_COLUMNS, range.right + 1))
    throw new Failure('file_format', `${file.name} has no room for ${columns.length} columns.`);
  const top = range.top + format.skipRows;
  const [first, last] = [top + Number(header), Math.min(MOST_SHEET_ROWS, range.bottom)];
  const codes = [...new Set(columns.flatMap(({ type }) => numberFormatOf(type) ?? []))];
  const lettersOf = (at: number): string => columnLetters(range.left + at);
  const heads = columns.map(
    (column, at) =>
      `<c r="${lettersOf(at)}${top}" s="${HEADER_STYLE}"${TEXT_CELL.join(xmlText(escapedCell(nameInFile(column))))}`,
  );
  const widths = columns.map((column, at) => {
    const width = Math.min(60, Math.max(nameInFile(column).length + 2, column.type.kind === 'date' ? 12 : 20));
    return `<col min="${range.left + at + 1}" max="${range.left + at + 1}" width="${width}" customWidth="1"/>`;
  });
  const values = (names: readonly string[]): string[] => {
    const cells = columns.map((column, at) => {
      const style = FIRST_FORMAT_STYLE + codes.indexOf(numberFormatOf(column.type) ?? '');
      return `'<c r="${lettersOf(at)}' || sheet_row || '"' || ${cell(names[at] ?? '', column, style < FIRST_FORMAT_STYLE ? 0 : style, format)}`;
    });
    const refusal = raise`${text(file.name)} has room for ${text((last - first + 1).toLocaleString('en'))} rows, and there are more.`;
    return [
      `CASE WHEN sheet_row > ${last} THEN ${refusal} ELSE concat('<row r="', sheet_row, '">', ${cells.join(', ')}, '</row>') END`,
    ];
  };
  const lines = {
    head: `${DECLARATION}<worksheet ${MAIN_NAMESPACE}><cols>${widths.join('')}</cols><sheetData>${header ? `<row r="${top}">${heads.join('')}</row>` : ''}`,
    tail: '</sheetData></worksheet>',
    values,
  };
  const part = new PendingFile(bench.scratchFile(), file.name, 'replace');
  const inner = await textWriter(CSV, lines, part, bench);
  return {
    earlierRows: 0,
    statement: (rows, names) =>
      inner.statement(`(SELECT *, row_number() OVER () + ${first - 1} AS sheet_row FROM ${rows})`, names),
    async finish(rows) {
      await inner.finish(rows);
      const zip = new ZipFile();
      for (const [path, content] of Object.entries(partsAround(escapedCell(name), codes)))
        zip.addBuffer(Buffer.from(content), path, MODIFIED);
      zip.addFile(part.draft, SHEET_PART, MODIFIED);
      zip.end();
      await pipeline(zip.outputStream, createWriteStream(file.draft));
    },
  };
}

function numberFormatOf(type: Type): string | undefined {
  const codes: Partial<Record<Type['kind'], string>> = {
    date: 'yyyy\\-mm\\-dd',
    datetime: 'yyyy\\-mm\\-dd\\ hh:mm:ss',
    time: 'hh:mm:ss',
    int: '0',
    bigint: '0',
  };
  return type.kind === 'decimal'
    ? `0${type.scale > 0 ? '.' : ''}${'0'.repeat(Math.min(30, scaleOf(type)))}`
    : codes[type.kind];
}

/** What follows a cell's reference. A value that Excel would change is written as text. */
function cell(sql: string, column: DeclaredColumn, style: number, format: Format): string {
  const { type } = column;
  const asText = textCell(writeText(sql, type, spellingOf(column, format)), column);
  const asNumber = (isKept: string, value: string): string =>
    `CASE WHEN ${isKept} THEN ' s="${style}"><v>' || ${value} || '</v></c>' ELSE ${asText} END`;
  const days = (moment: string, start: string): string =>
    `CAST(date_diff('millisecond', ${start}, ${moment}) / 86400000 AS VARCHAR)`;
  const hasWholeMilliseconds = `microsecond(${sql}) % 1000 = 0`;
  if (type.kind === 'boolean') return `' t="b"><v>' || CAST(${sql} AS INTEGER) || '</v></c>'`;
  if (type.kind === 'date') return asNumber(`${sql} >= DATE '1900-03-01'`, `(${sql} - DATE '1899-12-30')`);
  if (type.kind === 'datetime')
    return asNumber(`${sql} >= DATE '1900-03-01' AND ${hasWholeMilliseconds}`, days(sql, "TIMESTAMP '1899-12-30'"));
  if (type.kind === 'time') return asNumber(hasWholeMilliseconds, days(sql, "TIME '00:00:00'"));
  if (!isNumber(type)) return asText;
  const plain = writeText(sql, type);
  const isKept = `length(trim(replace(${plain}, '.', ''), '-0')) <= ${KEPT_DIGITS} AND abs(CAST(${sql} AS DOUBLE)) < 1e${KEPT_DIGITS}`;
  return asNumber(type.kind === 'double' ? 'true' : isKept, plain);
}

/** Such a cell is never a formula, whatever it starts with. */
function textCell(sql: string, { name }: DeclaredColumn): string {
  return share([sql], (value) => {
    const marked = `regexp_replace(${value}, '_(x[[:xdigit:]]{4})', '_x005F_\\1', 'g')`;
    const entities = Object.entries(TEXT_ENTITIES).reduce(
      (all, [plain, entity]) => `replace(${all}, ${text(plain)}, '${entity}')`,
      marked,
    );
    const codes = `list_transform(string_split(${entities}, ''), lambda letter: CASE WHEN list_contains([${NOT_IN_XML.join()}], unicode(letter)) THEN printf('_x%04X_', unicode(letter)) ELSE letter END)`;
    const escaped = [
      `CASE WHEN length(${value}) > ${MOST_CELL_CHARACTERS} THEN ${raise`${text(name)} holds a text of over ${text(MOST_CELL_CHARACTERS.toLocaleString('en'))} characters, too long for a cell.`}`,
      `WHEN NOT regexp_matches(${value}, '[&<>\\x00-\\x1F\\x{FFFE}\\x{FFFF}]|_x') THEN ${value} ELSE array_to_string(${codes}, '') END`,
    ];
    return `${text(TEXT_CELL[0])} || ${escaped.join(' ')} || ${text(TEXT_CELL[1])}`;
  });
}
