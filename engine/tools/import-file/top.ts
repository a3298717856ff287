import { typesOf } from './column-types';
import { filledIn, type Row, type Sample } from './sample';
import type { Answers, Question } from './types';

/** What the first lines of a file are. While a question is open, no line that could be a row is passed over. */
export interface Top {
  readonly sample: Sample;
  readonly header: boolean;
  readonly questions: readonly Question[];
}

export function topOf(found: Sample, answers: Answers): Top {
  const [first] = found.rows;
  const padded = found.titles.filter(({ fields }) => fields.length === first.fields.length);
  const isSaid = answers.skipRows !== undefined;
  // One filled cell above a sure header is a spreadsheet's title. Anything else may be the header itself, or a row.
  const areTitles = !isSaid && isSureHeader(found, answers) && padded.every((row) => filledIn(row) === 1);
  const sample = areTitles ? found : withRows(found, padded);
  const isSure = isSureHeader(sample, answers);
  const header = answers.header ?? (isSure || !sample.rows[0].fields.some(isValue));
  const questions = [
    ...(padded[0] && !isSaid && !areTitles && !first.fields.some(isValue) ? [aboutPadded(padded[0], first)] : []),
    ...(isSure || isSaid || answers.delimiter !== undefined ? [] : aboutLoneWord(sample)),
    ...(!header && answers.header === undefined && standsOut(sample) ? [aboutHeader(sample.rows[0])] : []),
  ];
  return { sample, header, questions: questions.slice(0, 1) };
}

/** Whether it looks like a number, a date or a time. */
export function isValue(text: string): boolean {
  return /^\s*[-+]?\d[\d\s.,:/'-]*$/.test(text);
}

/** It has text above numbers or dates. */
function isSureHeader({ rows: [first, ...rest] }: Sample, answers: Answers): boolean {
  const { columns } = typesOf(first.fields, rest.slice(0, 1000), answers);
  return first.fields.some(
    (text, at) =>
      /\p{L}/u.test(text) && !/\d|^(true|false|null)$|^\\N$/i.test(text.trim()) && columns[at]?.type !== 'varchar',
  );
}

/** Whether it has years side by side, or a value that is spelt like none below it. */
function standsOut({ rows: [{ fields }, ...rest] }: Sample): boolean {
  const shapeOf = (text = ''): string => text.trim().replace(/^[-+]/, '').replace(/\d+/g, '9');
  const isYear = (text = ''): boolean => /^\s*(19|20)\d\d\s*$/.test(text);
  const isAlone = (text: string, at: number): boolean =>
    isValue(text) && rest.length > 0 && !rest.some((row) => [shapeOf(text), ''].includes(shapeOf(row.fields[at])));
  return fields.some((text, at) => isAlone(text, at) || (isYear(text) && isYear(fields[at + 1])));
}

function withRows(sample: Sample, [first, ...others]: readonly Row[]): Sample {
  if (!first) return sample;
  const { titles, rows } = sample;
  const odd = [...titles.filter((row) => row.line > first.line && !others.includes(row)), ...sample.odd];
  return { ...sample, titles: titles.filter(({ line }) => line < first.line), rows: [first, ...others, ...rows], odd };
}

function aboutPadded(...rows: readonly Row[]): Question {
  const choices = rows.map((row) => ({
    label: `line ${row.line}: ${shown(row)}`,
    answers: { skipRows: row.line - 1 },
  }));
  return { text: 'Where does the table start?', choices };
}

/** The one column `amount` with the value `1,5` looks just like a title above two columns. */
function aboutLoneWord({ titles, delimiter, rows: [first] }: Sample): Question[] {
  const title = titles.at(-1);
  if (title?.fields.length !== 1 || title.line < first.line - 1) return [];
  const choices = [
    { label: `a title above ${first.fields.length} columns`, answers: { delimiter } },
    { label: 'the header of one column', answers: { delimiter: delimiter === ';' ? ',' : ';' } },
  ];
  return [{ text: `What is '${shown(title)}' on line ${title.line}?`, choices }];
}

function aboutHeader(row: Row): Question {
  const choices = [true, false].map((header) => ({ label: header ? 'the header' : 'a row', answers: { header } }));
  return { text: `What is '${shown(row)}' on line ${row.line}?`, choices };
}

function shown({ fields }: Row): string {
  return fields
    .filter((field) => field.trim() !== '')
    .join(', ')
    .slice(0, 40);
}
