import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../../scripts/paths';
import { matchingAccuracy, streetAccuracy } from '../support/accuracy';
import { removeTemporaryFolders } from '../support/folders';
import { SHARED_DATA } from '../support/needs';
import { Sandbox } from '../support/sandbox';
import { measureIn, race } from './measure';
import { report } from './report';

const COLUMNS = {
  id: 'int',
  given: 'varchar',
  family: 'varchar',
  zip: 'int',
  city: 'varchar',
  born: 'date',
  amount: 'decimal(9,2)',
  email: 'varchar',
};
const word = (seed: string, kinds: number) =>
  `translate(left(md5(CAST(hash(${seed}) % ${kinds} AS VARCHAR)), 7), '0123456789', 'ghijklmnop')`;
/** Ten rows have one zip, and two of them are one person. */
const people = (rows: number) => `
  SELECT CAST(i AS INTEGER) AS id, ${word('p', 5000)} AS given, ${word('p, 1', 50_000)} || CASE WHEN i % 10 = 1 THEN 's' ELSE '' END AS family,
    CAST(i // 10 AS INTEGER) AS zip, ${word('p, 2', 300)} AS city, DATE '1950-01-01' + CAST(hash(p) % 20000 AS INTEGER) AS born,
    CAST(hash(i) % 100000 / 100 AS DECIMAL(9,2)) AS amount, CASE WHEN i % 50 > 0 THEN 'u' || i || '@example.com' END AS email
  FROM (SELECT range AS i, range - CAST(range % 10 = 1 AS INTEGER) AS p FROM range(${rows}))`;

const RULES = Array.from(
  { length: 50 },
  (_, at) =>
    [
      ['amount', 'decimal(9,2)', `$v > ${at}`],
      ['zip', 'int', `$v < ${99_000 + at}`],
      ['city', 'varchar', `$v != 'c${at}'`],
      ['email', 'varchar', `length($v) > ${at % 20}`],
      ['born', 'date', `$v > '${1950 + at}-01-01'`],
    ][at % 5],
);

const matching = (table: string) => `steps:
  In: { type: source, table: DWH.${table} }
  Twins:
    type: match
    from: In
    blocks: { Zip: [zip] }
    compare: { Family: { value: family, by: similarity, weight: 2 }, Given: { value: given, by: phonetic }, Born: { value: born } }
    threshold: 85
  Load: { type: target, from: Twins.best, file: best.parquet }`;

export async function benchQuality() {
  const declared = JSON.stringify({ columns: COLUMNS });
  const project = new Sandbox({
    ...{ 'DWH.people.table.yaml': declared, 'DWH.tenth.table.yaml': declared, 'Person.format.yaml': declared },
    ...{ 'All.dataflow.yaml': matching('people'), 'Tenth.dataflow.yaml': matching('tenth') },
    'Cleanse.dataflow.yaml': `steps:
  In: { type: source, table: DWH.people }
  Clean: { type: data_cleanse, from: In, fields: { name: { value: "family || ', ' || given", as: person } } }
  Load: { type: target, from: Clean, file: clean.parquet }`,
    ...Object.fromEntries(
      RULES.map(([column, type, expression], at) => {
        const bindings = {
          Table: { table: 'DWH.people', with: { $v: column } },
          File: { file: 'people.csv', format: 'Person', with: { $v: column } },
        };
        return [
          `R${at}.rule.yaml`,
          JSON.stringify({ dimension: 'accuracy', parameters: { $v: type }, expression, bindings }),
        ];
      }),
    ),
    ...Object.fromEntries(
      ['Table', 'File'].map((binding) => {
        const rules = Object.fromEntries(RULES.map((_, at) => [`R${at}`, { [binding]: 1 }]));
        return [`${binding}.scorecard.yaml`, JSON.stringify({ domains: { All: { rules } } })];
      }),
    ),
  });
  const ours =
    (...args: string[]) =>
    () =>
      measureIn(project.folder, CLI, ...args).seconds;
  const byHand = (sql: string) => () =>
    measureIn(project.folder, join(__dirname, 'by-hand.cjs'), `ATTACH 'dwh.duckdb'; USE dwh; ${sql}`).seconds;
  byHand(`CREATE TABLE people AS ${people(1e6)}; CREATE TABLE tenth AS ${people(1e5)}; COPY people TO 'people.csv'`)();

  const summarize = byHand('SUMMARIZE people');
  race('Profile, basic', [ours('profile', 'DWH.people', '--basic'), summarize], 5, 3, 'SUMMARIZE');
  race('Profile, whole', [ours('profile', 'DWH.people'), summarize], 3, undefined, 'SUMMARIZE');
  const counts = RULES.map(([column, , expression]) => `count(*) FILTER (${expression.replace('$v', column)})`).join(
    ', ',
  );
  race('50 rules, table', [ours('score', 'Table'), byHand(`SELECT ${counts} FROM people`)], 5, 3, 'one scan');
  race('50 rules, file', [ours('score', 'File'), byHand(`SELECT ${counts} FROM 'people.csv'`)], 5, 3, 'one scan');
  race('Match, 10× rows', [ours('run', 'All'), ours('run', 'Tenth')], 3, 12, 'a tenth');
  report('Cleanse', '1,000,000 names', ours('run', 'Cleanse')(), undefined, ' s');

  if (existsSync(SHARED_DATA)) console.log({ matching: await matchingAccuracy(), streets: await streetAccuracy() });
  removeTemporaryFolders();
}
