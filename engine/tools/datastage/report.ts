import { isError } from '../../syntax/diagnostics';
import type { Problem } from '../../workspace/problems';
import type { Outcome } from './findings';
import { LOCAL } from './project-files';

export const REPORT_FILE = 'import-report.md';

export interface JobReport extends Outcome {
  /** Those of its files. */
  readonly problems: readonly Problem[];
}

export function isReady({ problems }: JobReport): boolean {
  return !problems.some(isError);
}

/** An export's text is no Markdown. */
function plain(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*<>[\]|&]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, '\\$&');
}

function list(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? [title, '', ...items.map((item) => `- ${plain(item)}`), ''] : [];
}

export function reportOf(jobs: readonly JobReport[], others: readonly string[]): string {
  const rows = jobs.map((job) => {
    const { name, stages, problems, checks } = job;
    const cells = [
      plain(name),
      `${stages.filter(({ isDone }) => isDone).length} of ${stages.length}`,
      problems.filter(isError).length,
      checks.size + problems.filter((each) => !isError(each)).length,
    ];
    return `| ${cells.join(' | ')} |`;
  });
  const located = ({ file, line, message }: Problem): string => `${file}:${line}: ${message}`;
  const sections = jobs.flatMap(({ name, files, stages, problems, checks }) => [
    `## ${plain(name)}`,
    '',
    `It is now ${files.map(plain).join(', ')}.`,
    '',
    ...list('Needs a person:', problems.filter(isError).map(located)),
    ...list('To check:', [...checks, ...problems.filter((each) => !isError(each)).map(located)]),
    ...list(
      'Converted:',
      stages.filter(({ isDone }) => isDone).map((stage) => `${stage.name} (${stage.type})`),
    ),
  ]);
  return [
    '# Import from DataStage',
    '',
    `Jobs without an error: ${jobs.filter(isReady).length} of ${jobs.length}. To try one, use \`rowline run NAME --config ${LOCAL}\`.`,
    "That configuration has a DuckDB file for each database, and the folder `data` for each folder in a file's path.",
    'It leaves out the SQL that runs before and after a stage.',
    "Passwords were not copied: each datastore's file names the environment variable for its own.",
    '',
    '| Job | Stages converted | Needs a person | To check |',
    '| --- | --- | --- | --- |',
    ...rows,
    '',
    ...sections,
    ...list('## The rest of the export', others),
  ].join('\n');
}
