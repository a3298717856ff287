import { columnLetters, parseRange, WHOLE_SHEET } from '../../algebra/cells';
import { Failure } from '../../algebra/failure';
import type { Workbench } from '../../connectors/duckdb/workbench';
import { shownNumber, type Cell } from '../../connectors/excel/cells';
import { isFilled, withinRange } from '../../connectors/excel/read';
import { Workbook } from '../../connectors/excel/workbook';
import type { DataFile } from '../../connectors/files/connector';
import { namesOf } from '../../syntax/names';
import { SAMPLE_FIELDS, SAMPLE_ROWS, sortedRows, type Row } from './sample';
import { ofRows } from './table';
import type { Answers, Proposal } from './types';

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
      questions,
      notes: [
        ...(others.length > 0
          ? [{ text: `The sheet is ${sheet.name}. It also has ${others.join(', ')}.`, isAboutLines: true }]
          : []),
        ...notes,
      ],
    };
  });
}

function textOf(cell: Cell | undefined): string {
  if (!isFilled(cell) || cell.kind === 'error') return '';
  return cell.kind === 'number'
    ? (shownNumber(cell.text) ?? cell.text).padStart(cell.digits ?? 0, '0')
    : cell.text.replace(/\s*\n\s*/g, ' ');
}
