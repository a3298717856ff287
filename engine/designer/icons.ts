import type { Kind } from '../project/object-files';

/** The names of codicons. */
export const KIND_ICONS: Readonly<Record<Kind, string>> = {
  job: 'play-circle',
  workflow: 'list-tree',
  dataflow: 'type-hierarchy',
  container: 'package',
  function: 'symbol-method',
  datastore: 'database',
  table: 'table',
  format: 'file-code',
  service: 'radio-tower',
  test: 'beaker',
  rule: 'law',
  scorecard: 'pie-chart',
  cleansing: 'wand',
  glossary: 'book',
  vault: 'circuit-board',
};

/** The kinds that open as a diagram or a form. The others open as text. */
export const DRAWN_KINDS: readonly string[] = [
  'job',
  'workflow',
  'dataflow',
  'container',
  'datastore',
  'table',
  'format',
  'vault',
];

/** Those of a container's inputs and outputs. */
export const END_ICONS = { input: 'arrow-circle-right', output: 'arrow-circle-up' };
