/** What SQL, Data Services and DataStage call things, by Rowline's word. They are only ever suggested. */
const OTHER_WORDS: Readonly<Record<string, string>> = {
  // Types of steps.
  case: 'switch router',
  history_preserving: 'scd scd2 type2 slowlychangingdimension',
  key_generation: 'surrogatekey surrogatekeygenerator',
  lookup: 'lookupext',
  merge: 'funnel union',
  pivot: 'unpivot',
  query: 'filter join aggregate aggregator modify copy',
  remove_duplicates: 'distinct dedupe deduplicate',
  source: 'reader sequentialfile',
  target: 'writer sink',
  // Keys and their choices.
  from: 'input',
  replace: 'truncate',
  run: 'dataflow workflow job',
  select: 'mapping mappings',
  upsert: 'autocorrect autocorrectload',
  where: 'constraint',
  // Functions.
  ifthenelse: 'if iif',
  length: 'len',
  lower: 'downcase lcase',
  nvl: 'nulltovalue nulltozero nulltoempty ifnull',
  substr: 'substring mid',
  to_char: 'datetostring timestamptostring',
  to_date: 'stringtodate',
  upper: 'upcase ucase',
  word_ext: 'field',
};

/** Rowline's word for one that is in lower case, and has only letters and digits. */
export function ownWordFor(other: string): string | undefined {
  return Object.keys(OTHER_WORDS).find((own) => OTHER_WORDS[own]?.split(' ').includes(other));
}
