import { keptSecret } from '../../expressions/password';
import { defaulted, listOf, mapped, optional, record, type Values } from '../../syntax/schema';
import { description, duration, path, text, wholeNumber } from '../../syntax/values';

export const SAMPLE_ROWS = 5;

export const historyKeys = {
  keep_for: optional(duration, 'How long a run is kept, such as `90d`. By default for ever.'),
  keep_runs: optional(wholeNumber, 'How many of the latest runs are kept. By default all.'),
  sample_rows: defaulted(
    wholeNumber,
    SAMPLE_ROWS,
    'How many of the rows that fail a validation rule are kept. With 0, only their number is.',
  ),
  hide: defaulted(listOf(text), [], 'Variables whose values are not kept, besides those that look like secrets.'),
  description,
};

export type HistoryOptions = Values<typeof historyKeys>;

const openLineageKeys = {
  url: optional(path, 'The address to post each event to, such as `https://marquez.example.com/api/v1/lineage`.'),
  token: optional(keptSecret, 'With `url`: where its bearer token is kept.'),
  file: optional(path, 'A file to add each event to, as a line of JSON.'),
  namespace: defaulted(text, 'rowline', 'The namespace of the jobs.'),
  description,
};

export type OpenLineageOptions = Values<typeof openLineageKeys>;

export const openLineage = mapped(record(openLineageKeys), (options, span, report) => {
  if (!options.url && !options.file) report('missing-key', span, "Say where the events go, with 'url' or 'file'.");
  return options;
});
