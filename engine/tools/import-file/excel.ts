import { columnLetters, parseRange, WHOLE_SHEET } from '../../algebra/cells';
import { Failure } from '../../algebra/failure';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { masked, shownNumber, type Cell } from '../../connectors/excel/cells';
import { isFilled, withinRange } from '../../connectors/excel/read';
import { Workbook } from '../../connectors/excel/workbook';
import type { DataFile } from '../../connectors/files/connector';
import { namesOf } from '../../syntax/names';
import { filledIn, SAMPLE_FIELDS, SAMPLE_ROWS, sortedRows, type Row } from './sample';
import { ofRows } from './table';
import { isValue } from './top';
import type { Answers, Proposal, Question } from './types';

export function ofSheet(file: DataFile, answers: Answers, bench: Workbench): Promise<Proposal> {
  const range = answers.range === undefined ? WHOLE_SHEET : parseRange(answers.range);
  if (!range) throw new Failure('execution', `Expected cells such as B3:F100, but found '${answers.range}'.`);
  return Workbook.use(file, async (workbook) => {
    const sheet = workbook.sheet(answers.sheet);
    const found: Row[] = [];
    let fields = 0;
    const isWanted = (): boolean => found.length < SAMPLE_ROWS && fields < SAMPLE_FIELDS;
    const visit = withinRange({ range, skipRows: answers.skipRows ?? 0 }, (cells, number) => {
      found.push({
        fields: Array.from(cells.slice(0, cells.findLastIndex(isFilled) + 1), textOf),
        line: number - range.top + 1,
      });
      fields += cells.length;
    });
    await workbook.forEachRow(sheet, visit, isWanted, bench);
    const lefts = found
      .filter(({ fields: own }) => own.filter(Boolean).length > 1)
      .map((row) => row.fields.findIndex(Boolean));
    const left = answers.range === undefined ? lefts.reduce((least, each) => Math.min(least, each), lefts[0] ?? 0) : 0;
    const width = found.reduce((most, row) => Math.max(most, row.fields.length), 0) - left;
    const rows = found
      .map(({ fields: own, line }) => ({
        line,
        fields: Array.from({ length: width }, (_, at) => own[left + at] ?? ''),
      }))
      .filter((row) => row.fields.some(Boolean));
    const sample = {
      ...sortedRows(rows, width, { ...file, name: `${file.name}, sheet ${sheet.name}` }),
      delimiter: '',
      isWhole: isWanted(),
    };
    const { keys, columns, questions, notes } = ofRows(sample, {
      decimal: '.',
      ...answers,
      delimiter: '',
      encoding: undefined,
    });
    const others = namesOf(workbook.sheets.filter((each) => each !== sheet));
    return {
      keys: {
        type: 'excel',
        sheet: others.length > 0 ? sheet.name : undefined,
        range: left > 0 ? `${columnLetters(left)}1` : answers.range,
        ...keys,
      },
      columns,
      questions: [...aboutTables(rows, left + range.left, range.top), ...questions].slice(
        0,
        Math.max(1, questions.length),
      ),
      notes: [
        ...(others.length > 0
          ? [{ text: `The sheet is ${sheet.name}. It also has ${others.join(', ')}.`, isAboutLines: true }]
          : []),
        ...notes,
      ],
    };
  });
}

/** Where the first full row stands there again, another table starts. */
function aboutTables(rows: readonly Row[], left: number, top: number): Question[] {
  const full = rows.filter((row) => filledIn(row) > 1);
  const [head] = full;
  const starts = full.flatMap(({ fields }, at) =>
    !fields.some(isValue) && fields.every((field, place) => field === head?.fields[place]) ? [at] : [],
  );
  const cell = (column: number, row: Row | undefined): string =>
    `${columnLetters(left + column)}${(row?.line ?? 0) + top - 1}`;
  const ranges = starts.map(
    (start, at) =>
      `${cell(0, full[start])}:${cell((head?.fields.length ?? 0) - 1, full[(starts[at + 1] ?? full.length) - 1])}`,
  );
  const choices = ranges.slice(0, 10).map((range) => ({ label: range, answers: { range } }));
  return ranges.length > 1 ? [{ text: 'The sheet has its header several times. Which table is meant?', choices }] : [];
}

function textOf(cell: Cell | undefined): string {
  if (!isFilled(cell) || cell.kind === 'error') return '';
  return cell.kind === 'number'
    ? masked(shownNumber(cell.text) ?? cell.text, cell.mask)
    : cell.text.replace(/\s*\n\s*/g, ' ');
}
