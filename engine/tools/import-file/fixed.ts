import { Failure } from '../../algebra/failure';
import { CSV } from '../../algebra/storage';
import type { DataFile } from '../../connectors/files/connector';
import { TextReader } from '../../connectors/files/text-reader';
import { charactersOf } from '../../connectors/fixed/slots';
import { SAMPLE_ROWS, sortedRows } from './sample';
import { ofRows } from './table';
import type { Answers, Proposal } from './types';

export async function ofFixed(file: DataFile, answers: Answers): Promise<Proposal> {
  const { encoding = CSV.encoding, skipRows = 0 } = answers;
  const lines: { text: string; line: number }[] = [];
  const isWanted = (): boolean => lines.length < SAMPLE_ROWS / 10;
  await TextReader.use(file, { ...CSV, encoding }, (reader) =>
    reader.forEachLine(
      isWanted,
      (text, line) => void (line > skipRows && text.trim() !== '' && lines.push({ text, line })),
    ),
  );
  const texts = lines.map(({ text }) => text);
  if (answers.widths !== undefined && !/^[1-9]\d{0,5}(, *[1-9]\d{0,5})*$/.test(answers.widths))
    throw new Failure('execution', `Expected widths such as 3,20,9, but found '${answers.widths}'.`);
  const widths = answers.widths?.split(',').map(Number) ?? guessedWidths(texts);
  const rows = lines.map(({ text, line }) => {
    const characters = charactersOf(text);
    let end = 0;
    return { line, fields: widths.map((width) => characters.slice(end, (end += width)).trim()) };
  });
  // Numbers of a fixed width often start with zeros, which are no part of them once they have a sign or a point.
  const isAmount = widths.map((_, at) => rows.some(({ fields }) => /^(-\d+|-?\d+[.,]\d+)$/.test(fields[at] ?? '')));
  const bare = rows.map(({ line, fields }) => ({
    line,
    fields: fields.map((field, at) => (isAmount[at] ? field.replace(/^(-?)0+(?=\d)/, '$1') : field)),
  }));
  const sample = { ...sortedRows(bare, widths.length, file), delimiter: '', isWhole: isWanted() };
  const { keys, columns, questions, notes } = ofRows(sample, { ...answers, delimiter: '' });
  const guess = {
    text: `The widths ${widths.join(',')} are guessed from where all lines are blank. Check them against the file's description.`,
  };
  return {
    keys: { type: 'fixed', ...keys, trim: 'true' },
    columns: columns.map((column, at) => ({ ...column, keys: { width: String(widths[at]) } })),
    questions,
    notes: [...(answers.widths === undefined ? [guess] : []), ...notes],
  };
}

/** A gap goes to a number that stands right, since a later one may be longer. Otherwise it goes to the text before it. */
function guessedWidths(lines: readonly string[]): number[] {
  const rows = lines.map((line) => Array.from(line));
  const length = rows.reduce((most, row) => Math.max(most, row.length), 1);
  const filled = Array.from({ length }, (_, at) => (rows.some((row) => (row[at] ?? ' ') !== ' ') ? 'x' : ' ')).join('');
  const runs = [...filled.matchAll(/x+/g)].map(({ index: start, 0: run }) => ({ start, end: start + run.length }));
  const starts = runs.map(({ start, end }, at) => {
    const values = rows.slice(Math.min(1, rows.length - 1)).map((row) =>
      row
        .slice(start, end)
        .join('')
        .padEnd(end - start),
    );
    const standsRight = values.every((value) => /^ *(-?\d+([.,]\d+)?)?$/.test(value));
    return at === 0 ? 0 : standsRight ? (runs[at - 1]?.end ?? 0) : start;
  });
  return starts.map((start, at) => (starts[at + 1] ?? length) - start);
}
