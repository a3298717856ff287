import ExcelJS from 'exceljs';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { writeFiles } from '../support/folders';
import { measureIn, race } from './measure';
import { report } from './report';
import { filterAndMap, ORDERS, PROJECT, TYPES } from './workloads';

/** A text is as wide as its type. */
const WIDTHS: Record<string, number> = { id: 8, customer_id: 6, ordered_on: 10, quantity: 3, price: 8 };
const PARSED_ROWS = 1_000_000;
const NAMES = Object.keys(TYPES);

/** `orders.csv` is in the folder. */
export async function benchFormats(folder: string, isWanted: (name: string) => boolean) {
  const byHand = (sql: string) => measureIn(folder, join(__dirname, 'by-hand.cjs'), sql);
  const columns = Object.fromEntries(NAMES.map((name) => [name, TYPES[name].toLowerCase()]));
  const reading = (file: string, format: object) => {
    writeFiles(folder, {
      'Other.format.yaml': JSON.stringify({ columns, ...format }),
      'Other.dataflow.yaml': PROJECT['Filter_And_Map.dataflow.yaml'].replace(
        'orders.csv, format: Order',
        `${file}, format: Other`,
      ),
    });
    return () => measureIn(folder, CLI, 'run', 'Other');
  };
  const checkOutput = (name: string) => {
    if (!readFileSync(join(folder, 'rowline.csv')).equals(readFileSync(join(folder, 'by-hand.csv'))))
      throw new Error(`${name} wrote other rows.`);
  };
  const lines = (file: string, line: string, rows = 'ALL') =>
    byHand(`COPY (SELECT ${line} FROM ${ORDERS} LIMIT ${rows}) TO '${file}' (FORMAT csv, HEADER false, QUOTE '')`);
  const againstSql = (name: string, run: () => { seconds: number }, from: string) => {
    race(name, [() => run().seconds, () => byHand(filterAndMap(from)).seconds], 9, 1.5);
    checkOutput(name);
  };
  const againstParser = async (name: string, file: string, format: object, make: (rows: number) => unknown) => {
    const run = reading(file, format);
    await make(PARSED_ROWS / 10);
    const small = run().megabytes;
    await make(PARSED_ROWS);
    const large = run().megabytes;
    race(
      name,
      [() => run().seconds, () => measureIn(folder, join(__dirname, 'parser-alone.cjs'), file).seconds],
      3,
      1.5,
      'parser',
    );
    byHand(filterAndMap(`(FROM ${ORDERS} LIMIT ${PARSED_ROWS})`));
    checkOutput(name);
    report(`${name}, 10× rows`, `${large.toFixed(0)} MB, against ${small.toFixed(0)} MB`, large / small, 1.5, '×');
  };

  if (isWanted('JSON_Lines')) {
    byHand(`COPY (FROM ${ORDERS}) TO 'orders.jsonl'`);
    const types = NAMES.map((name) => `${name}: '${TYPES[name]}'`).join();
    againstSql(
      'JSON_Lines',
      reading('orders.jsonl', { type: 'jsonl' }),
      `read_json('orders.jsonl', format = 'newline_delimited', columns = {${types}})`,
    );
  }
  if (isWanted('Fixed')) {
    const isText = (name: string) => TYPES[name].startsWith('VARCHAR');
    const widths = NAMES.map((name) => WIDTHS[name] ?? Number(/\d+/.exec(TYPES[name])![0]));
    lines(
      'orders.txt',
      NAMES.map((name, at) => `${isText(name) ? 'rpad' : 'lpad'}(${name}::VARCHAR, ${widths[at]}, ' ')`).join(' || '),
    );
    const cut = NAMES.map((name, at) => {
      const field = `substr(line, ${widths.slice(0, at).reduce((sum, width) => sum + width, 1)}, ${widths[at]})`;
      return `${isText(name) ? `trim(${field})` : `${field}::${TYPES[name]}`} AS ${name}`;
    });
    const own = Object.fromEntries(NAMES.map((name, at) => [name, { type: columns[name], width: widths[at] }]));
    const from = `(SELECT ${cut.join()} FROM read_csv('orders.txt', columns = {line: 'VARCHAR'}, header = false, delim = '\t', quote = '', auto_detect = false))`;
    againstSql('Fixed', reading('orders.txt', { type: 'fixed', header: false, trim: true, columns: own }), from);
  }
  if (isWanted('XML')) {
    const row = `concat('<order>', ${NAMES.map((name) => `'<${name}>', ${name}, '</${name}>'`).join()}, '</order>')`;
    const around = "FORMAT csv, HEADER false, QUOTE '', PREFIX '<orders>', SUFFIX '</orders>'";
    await againstParser('XML', 'orders.xml', { type: 'xml', path: 'orders/order' }, (rows) =>
      byHand(`COPY (SELECT ${row} FROM ${ORDERS} LIMIT ${rows}) TO 'orders.xml' (${around})`),
    );
  }
  if (isWanted('Excel')) {
    await againstParser('Excel', 'orders.xlsx', { type: 'excel' }, async (rows) => {
      lines('cells.csv', '*', String(rows));
      const book = new ExcelJS.stream.xlsx.WorkbookWriter({
        filename: join(folder, 'orders.xlsx'),
        useSharedStrings: true,
        useStyles: true,
      });
      const sheet = book.addWorksheet('Orders');
      sheet.addRow(NAMES).commit();
      for (const line of readFileSync(join(folder, 'cells.csv'), 'utf8').trimEnd().split('\n'))
        sheet
          .addRow(
            line
              .split(',')
              .map((text, at) =>
                TYPES[NAMES[at]] === 'DATE' ? new Date(text) : /^[\d.]{1,9}$/.test(text) ? Number(text) : text,
              ),
          )
          .commit();
      await book.commit();
    });
  }
}
