import {
  again,
  defaulted,
  listOf,
  mapOf,
  mapped,
  optional,
  record,
  shortOrLong,
  type Named,
  type Schema,
  type Values,
} from '../../syntax/schema';
import { description, flag, name, text, value } from '../../syntax/values';
import type { YamlText } from '../../syntax/yaml-tree';

/** CSV with a header, or one row. */
export type WrittenRows = YamlText | readonly Named<YamlText>[];

export interface RowsOptions {
  readonly rows: readonly WrittenRows[];
  readonly file?: Values<typeof rowsKeys>['file'];
  readonly ordered?: boolean;
}

const asWritten = value('text', (node) => node);
const written = listOf(
  shortOrLong<WrittenRows>(
    value('CSV', (node) => node),
    mapOf(asWritten),
  ),
);

const rowsKeys = {
  rows: defaulted(written, [], 'CSV text with a header, or a list of rows such as `{ id: 1, name: Ann }`.'),
  file: optional(name, 'A CSV file with a header, from the project folder.'),
  ordered: defaulted(flag, false, "For a link's expected rows: whether their order counts."),
};

const rows: Schema<RowsOptions> = shortOrLong<RowsOptions>(
  mapped(written, (own) => ({ rows: own })),
  record(rowsKeys),
);
const byName = mapOf(again('rows, as under `sources`', () => rows));

const moment = mapped(text, (given, span, report) => {
  const [, day, time = '00:00:00'] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d:\d\d))?$/.exec(given) ?? [];
  if (new Date(`${day}T${time}Z`).toJSON() === `${day}T${time}.000Z`) return `${day} ${time}`;
  report('bad-value', span, 'Write a moment such as 2025-03-01 or 2025-03-01 02:00:00.');
  return undefined;
});

const ERROR_HELP = 'A part of the message with which it has to fail.';

export const testKeys = {
  run: optional(name, 'The job, workflow or dataflow to test.'),
  function: optional(name, 'The function to test, in place of `run`.'),
  set: defaulted(mapOf(text, '$'), [], 'Texts for variables, parameters and substitution parameters, as for `--set`.'),
  now: optional(moment, 'The time at which the clock stands, such as `2025-03-01 02:00:00`.'),
  sources: defaulted(mapOf(rows), [], "The rows of source steps. In a job's test a step is `Dataflow.Step`."),
  tables: defaulted(byName, [], 'The rows that tables hold at the start. All others are empty.'),
  expect: optional(
    record({
      links: defaulted(byName, [], 'The rows that leave a step or enter a target: `Step` or `Step.output`.'),
      tables: defaulted(byName, [], 'The rows that tables hold at the end.'),
      printed: optional(listOf(text), 'The lines that it prints.'),
      error: optional(text, ERROR_HELP),
    }),
    'What has to come of it. Columns that are left out are not compared.',
  ),
  cases: defaulted(
    listOf(
      record({
        with: defaulted(listOf(asWritten), [], 'The values of the arguments, in order.'),
        returns: optional(asWritten, 'The value that it has to give.'),
        error: optional(text, ERROR_HELP),
        description,
      }),
    ),
    [],
    'With `function`: the calls to make.',
  ),
  description,
};

export type TestOptions = Values<typeof testKeys>;

/** A bare `null`, or nothing at all, is NULL. */
export function cellValue({ value: given, style }: YamlText): string | null {
  return style === 'plain' && /^(null|)$/i.test(given) ? null : given;
}
