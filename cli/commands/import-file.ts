import { Option, type Command } from 'commander';
import { writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { Failure } from '../../engine/algebra/failure';
import { FORMAT_TYPES } from '../../engine/algebra/storage';
import { VARCHAR } from '../../engine/algebra/types';
import { freeFileFor } from '../../engine/editor/actions/new-files';
import type { Answers, Question } from '../../engine/tools/import-file/types';
import { openFolder, supervise } from '../open-project';
import { wholeNumber, type SharedOptions } from '../options';
import { printRows } from '../output/rows';
import { spellingOptions } from '../subjects';

const PREVIEW_ROWS = 10;

export function importFile(group: Command): void {
  spellingOptions(group.command('file'))
    .description("propose a format from a file's rows or from a schema, save it, and show the first rows")
    .argument('<file>', 'a data file, an XSD, a DTD, a JSON Schema, a copybook, or the parser file of an IDoc')
    .requiredOption('--name <name>', 'the name of the new format')
    .addOption(new Option('--type <type>', 'the type of the format (default: by the file)').choices(FORMAT_TYPES))
    .option('--sheet <name>', "a workbook's sheet, by its name or number")
    .option('--range <cells>', 'the cells with the header and the rows, such as B3:F100')
    .option('--path <names>', "what leads to the rows of JSON or XML, such as orders/order; or a copybook's record")
    .option('--widths <numbers>', "the widths of a fixed file's columns, such as 3,20,9")
    .option('--skip-rows <lines>', 'how many lines stand above the header, or above the first row', wholeNumber)
    .option('--decimal <character>', 'the decimal point')
    .option('--thousands <character>', 'what groups the digits of a number')
    .option('--date <pattern>', 'such as dd/mm/yyyy, or text to keep all but ISO dates as they are')
    .action(async (given: string, said: Answers & { name: string }, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions>();
      const opened = openFolder(options);
      const { formatText, propose } = await import('../../engine/tools/import-file');
      const { previewOf } = await import('../../engine/tools/import-file/preview');
      const made = freeFileFor(opened.project, { name: said.name, kind: 'format' });
      const file = relative(opened.folder, resolve(given));
      let [answers, proposal] = [said as Answers, await propose(file, opened.folder, said)];
      for (let question; (question = proposal.questions[0]); proposal = await propose(file, opened.folder, answers))
        answers = { ...answers, ...(await ask(question, proposal.questions)) };

      await supervise(opened, options, async (launch, progress) => {
        const page = await previewOf(launch, file, proposal, (message) => progress.say(`warning: ${message}`));
        progress.stop();
        writeFileSync(join(opened.folder, made), formatText(proposal), { flag: 'wx' });
        console.error([...proposal.notes.map(({ text }) => text), `Made ${made}.`].join('\n'));
        if (proposal.isDefinition) return;
        const columns = page.columns.map(({ name }) => ({ name, type: VARCHAR }));
        await printRows({ columns, batches: [page.rows.slice(0, PREVIEW_ROWS).map((row) => [...row])] }, options);
      });
    });
}

/** Without a terminal it stops, and names the options that answer all the questions. */
async function ask({ text, choices }: Question, all: readonly Question[]): Promise<Answers> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    const lines = all.flatMap((each) => [
      each.text,
      ...each.choices.map(({ label, answers }) => `  For ${label}, add ${flagsOf(answers)}`),
    ]);
    throw new Failure('file_format', `The file is ambiguous, so no format was made.\n${lines.join('\n')}`);
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const prompt = [text, ...choices.map(({ label }, at) => `  ${at + 1}: ${label}`), 'Its number: '].join('\n');
  try {
    for (;;) {
      const chosen = choices[Number(await terminal.question(prompt)) - 1];
      if (chosen) return chosen.answers;
    }
  } catch {
    throw new Failure('cancelled', 'Cancelled.');
  } finally {
    terminal.close();
  }
}

function flagsOf({ header, skipRows, ...texts }: Answers): string {
  if (header !== undefined) return header ? '--header' : '--no-header';
  if (skipRows !== undefined) return `--skip-rows ${skipRows}`;
  return Object.entries(texts)
    .flatMap(([key, value]) => (typeof value === 'string' ? [`--${key} "${value.replace('\t', 'tab')}"`] : []))
    .join(' ');
}
