import { Failure } from '../../algebra/failure';
import { CSV, formatOfExtension } from '../../algebra/storage';
import { typeName } from '../../algebra/types';
import { Engine } from '../../connectors/duckdb/engine';
import { typeOf } from '../../connectors/duckdb/stored-types';
import { Workbench } from '../../connectors/duckdb/workbench';
import type { DataFile } from '../../connectors/files/connector';
import { filesOf } from '../../connectors/files/mask';
import { describe } from '../../connectors/parquet';
import { freeName } from '../../editor/changes';
import { keys, mappingLines } from '../../editor/yaml-text';
import { counted } from '../../syntax/counted';
import { nameKey } from '../../syntax/names';
import { typesOf } from './column-types';
import { isIn, sampleOf, type Row, type Sample } from './sample';
import { isValue, topOf } from './top';
import type { Answers, Proposal, ProposedColumn } from './types';

const ENCODINGS = ['utf-16', 'windows-1252', 'windows-1250', 'windows-1251', 'shift_jis'];

/** Proposes a format from the first rows of a file. It asks what they leave open, and says what it has assumed. */
export async function propose(written: string, folder: string, answers: Answers = {}): Promise<Proposal> {
  const [file] = await filesOf(written, folder);
  if (!file) throw new Failure('file_access', `There is no file ${written}.`);
  const proposal = await (formatOfExtension(file.name)?.type === 'parquet' ? ofParquet : ofText)(file, answers, folder);
  const said = new Map(Object.entries(answers.types ?? {}));
  return { ...proposal, columns: proposal.columns.map(({ name, type }) => ({ name, type: said.get(name) ?? type })) };
}

export function formatText({ keys: given, columns }: Pick<Proposal, 'keys' | 'columns'>): string {
  const content = keys({ ...given, columns: new Map(columns.map(({ name, type }) => [name, type])) });
  return `${mappingLines(content, 1).join('\n')}\n`;
}

async function ofParquet(file: DataFile, _: Answers, folder: string): Promise<Proposal> {
  const engine = await Engine.start();
  const stored = await Workbench.use(engine, folder, (bench) => describe(file, bench)).finally(() => engine.close());
  const columns = stored.map(({ name, sqlType }) => {
    const type = typeOf(sqlType);
    return { name: name.trim(), type: type ? typeName(type) : 'varchar' };
  });
  return { keys: { type: 'parquet' }, columns, questions: [], notes: [] };
}

async function ofText(file: DataFile, answers: Answers): Promise<Proposal> {
  const { encoding = CSV.encoding } = answers;
  if (answers.encoding === undefined && !(await isIn(file, encoding))) {
    const choices = ENCODINGS.map((label) => ({ label, answers: { encoding: label } }));
    const question = { text: `${file.name} is not utf-8 text. Which encoding is it saved in?`, choices };
    return { keys: {}, columns: [], questions: [question], notes: [] };
  }
  const { sample, header, questions } = topOf(await sampleOf(file, encoding, answers), answers);
  const [first, ...rest] = sample.rows;
  // A separator at the end of each line makes no column.
  const isTrailing =
    header && first.fields.length > 1 && sample.rows.every(({ fields }) => fields.at(-1)?.trim() === '');
  const heads = first.fields.map((field) => (header ? field.trim() : ''));
  const isDistinct = new Set(heads.map(nameKey)).size === heads.length && !heads.some((name) => name.startsWith('$'));
  const given = isTrailing && isDistinct ? heads.slice(0, -1) : heads;
  const taken = new Set<string>();
  const names = given.map((name, at) => {
    const free = freeName(name.replace(/^\$+/, '') || `column_${at + 1}`, (each) => taken.has(nameKey(each)));
    taken.add(nameKey(free));
    return free;
  });
  // Columns whose names are missing or the same can only be told by their positions.
  const isByName = header && names.every((name, at) => name === given[at]);
  const skipped = isByName ? (answers.skipRows ?? 0) : header ? (rest[0]?.line ?? first.line + 1) - 1 : first.line - 1;
  const rows = header ? rest : sample.rows;
  const typed = typesOf(names, rows, answers);
  return {
    columns: typed.columns,
    keys: {
      delimiter: sample.delimiter === CSV.delimiter ? undefined : sample.delimiter,
      encoding: encoding === CSV.encoding ? undefined : encoding,
      header: isByName ? undefined : 'false',
      skip_rows: skipped > 0 ? String(skipped) : undefined,
      trim: isPadded(rows) ? 'true' : undefined,
      ...typed.keys,
    },
    questions: [...questions, ...typed.questions],
    notes: [
      ...notesOn(sample, header, isByName),
      ...(typed.keys.null_text ? [{ text: `${typed.keys.null_text} counts as NULL, in text too.` }] : []),
      ...typed.columns.flatMap((column, at) => whyText(column, rows, at)),
    ],
  };
}

/** Whether a blank follows every separator, and so is no part of the text. */
function isPadded(rows: readonly Row[]): boolean {
  const later = rows
    .slice(0, 1000)
    .flatMap(({ fields, quoted }) => fields.filter((field, at) => at > 0 && field !== '' && !quoted?.[at]));
  return later.length > 0 && later.every((field) => field.startsWith(' '));
}

/** A row of totals or of units makes text of a column of numbers, and would be loaded like any other. */
function whyText({ name, type }: ProposedColumn, rows: readonly Row[], at: number): Proposal['notes'] {
  const filled = type === 'varchar' ? rows.filter(({ fields }) => fields[at]?.trim()) : [];
  const words = filled.filter(({ fields }) => !isValue(fields[at] ?? ''));
  const [first] = words;
  if (!first || words.length * 3 > filled.length) return [];
  return [{ text: `${name} is text because of '${first.fields[at]?.slice(0, 40)}' on line ${first.line}.` }];
}

function notesOn({ rows, titles, odd, isWhole }: Sample, header: boolean, isByName: boolean): Proposal['notes'] {
  const [{ line }] = rows;
  const others = `${counted(odd.length, 'row')} with another number of fields will be bad, the first on line ${odd[0]?.line}.`;
  return [
    {
      text: header
        ? `Line ${line} is taken for the header.`
        : `There seems to be no header, so line ${line} is the first row.`,
    },
    ...(titles.length > 0 ? [{ text: `What stands above line ${line} is passed over.`, isAboutLines: true }] : []),
    ...(header && !isByName
      ? [{ text: 'Its names do not tell all columns apart, so they are read by position.' }]
      : []),
    ...(odd.length > 0 ? [{ text: others, isAboutLines: true }] : []),
    ...(isWhole ? [] : [{ text: `The types are those of the first ${counted(rows.length + odd.length, 'row')}.` }]),
  ];
}
