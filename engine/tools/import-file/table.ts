import { CSV } from '../../algebra/storage';
import type { DataFile } from '../../connectors/files/connector';
import { freeName } from '../../editor/changes';
import { counted } from '../../syntax/counted';
import { nameKey } from '../../syntax/names';
import { typesOf } from './column-types';
import { sampleOf, type Row, type Sample } from './sample';
import { isValue, topOf } from './top';
import type { Answers, Proposal, ProposedColumn } from './types';

export async function ofDelimited(file: DataFile, answers: Answers): Promise<Proposal> {
  const sample = await sampleOf(file, answers.encoding ?? CSV.encoding, answers);
  const proposal = ofRows(sample, answers);
  const { rows, delimiter } = sample;
  const isAligned =
    rows.length > 1 &&
    rows.every(
      ({ fields }) =>
        fields.length === 1 && fields[0]?.length === rows[0].fields[0]?.length && / {2}/.test(fields[0] ?? ''),
    );
  return {
    ...proposal,
    keys: { delimiter: delimiter === CSV.delimiter ? undefined : delimiter, ...proposal.keys },
    notes: [
      ...proposal.notes,
      ...(isAligned
        ? [{ text: 'Its lines are all equally long. If it has columns of fixed widths, its type is fixed.' }]
        : []),
    ],
  };
}

/** For any file that is a table. */
export function ofRows(found: Sample, answers: Answers): Proposal {
  const { encoding = CSV.encoding } = answers;
  const { sample, header, questions } = topOf(found, answers);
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
      isAboutLines: !header,
    },
    ...(titles.length > 0 ? [{ text: `What stands above line ${line} is passed over.`, isAboutLines: true }] : []),
    ...(header && !isByName
      ? [{ text: 'Its names do not tell all columns apart, so they are read by position.' }]
      : []),
    ...(odd.length > 0 ? [{ text: others, isAboutLines: true }] : []),
    ...(isWhole ? [] : [{ text: `The types are those of the first ${counted(rows.length + odd.length, 'row')}.` }]),
  ];
}
