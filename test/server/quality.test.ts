import assert from 'node:assert/strict';
import type { CompletionItem, Hover, MarkupContent } from 'vscode-languageserver/node';
import { fixture } from './editor';
import { renames } from './renaming';

/** `marked` replaces every occurrence of its plain text, with a cursor in the file `at`. */
function project(word = '', marked = word, at = '') {
  const texts: Record<string, string> = {
    'DWH.buyer.table.yaml': 'columns: { email: varchar }',
    'Filled.rule.yaml': `dimension: completeness
parameters: { $Text: varchar }
expression: $Text is not null
bindings:
  Stored: { table: DWH.buyer, with: { $Text: email } }
  Passing: { dataflow: Check, link: Judged.pass, with: { $Text: email } }`,
    'Check.dataflow.yaml': `steps:
  In: { type: source, table: DWH.buyer }
  Judged: { type: validation, from: In, rules: { A: { rule: Filled, with: { $Text: email }, on_fail: pass } } }
  Clean: { type: data_cleanse, from: In, fields: { f: { value: email, as: custom, cleansing: Words } } }
  Twins: { type: match, from: In, threshold: 9, blocks: { B: [email] }, compare: { C: { value: email } }, best_values: { email: [] } }`,
    'Words.cleansing.yaml': 'categories: { size: { Small: [S] } }',
    'Card.scorecard.yaml': 'domains:\n  People:\n    rules:\n      Filled: { Stored: 2 }',
    'Night.job.yaml': "steps:\n  - script: print(score('Card'));",
    'Terms.glossary.yaml':
      'terms:\n  Address:\n    definition: Where *mail* goes.\n    columns:\n      DWH.buyer: [email]\n    rules: [Filled]',
  };
  const changed = (file: string, text: string) =>
    word ? text.replaceAll(word, () => marked).replace(file === at ? /(?<=‸[^]*)‸/g : /‸/g, '') : text;
  return Object.fromEntries(Object.entries(texts).map(([file, text]) => [file, changed(file, text)]));
}

function edited(file: string, old: string, typed: string) {
  const texts = project();
  return { ...texts, [file]: texts[file].replace(old, () => typed) };
}

describe('data quality in the editor', () => {
  for (const [word, file, name] of [
    ['email', 'DWH.buyer.table.yaml', 'mail'],
    ['$Text', 'Check.dataflow.yaml', '$Value'],
    ['Stored', 'Card.scorecard.yaml', 'Kept'],
    ['Judged', 'Filled.rule.yaml', 'Tried'],
  ])
    renames(`renames ${word} everywhere`, project(word, `«‸${word}»`, file), name);

  for (const [word, at, kind] of [
    ['Filled', 'Terms.glossary.yaml', 'rule'],
    ['Words', 'Check.dataflow.yaml', 'cleansing'],
    ['Card', 'Night.job.yaml', 'scorecard'],
  ]) {
    const file = `${word}.${kind}.yaml`;
    renames(`renames a ${kind}`, project(word, `«‸${word}»`, at), 'Other', {
      [file]: null,
      [`Other.${kind}.yaml`]: project()[file],
    });
  }

  for (const [file, old, typed, label] of [
    ['Filled.rule.yaml', '$Text is not null', 'length($‸', '$Text'],
    ['Filled.rule.yaml', 'completeness', '‸', 'timeliness'],
    ['Filled.rule.yaml', 'DWH.buyer, with: { $Text: email', 'DWH.buyer, with: { $Text: e‸', 'email'],
    ['Filled.rule.yaml', 'Judged.pass', '‸', 'Judged'],
    ['Check.dataflow.yaml', 'rule: Filled', 'rule: ‸', 'Filled'],
    ['Check.dataflow.yaml', 'cleansing: Words', 'cleansing: ‸', 'Words'],
    ['Card.scorecard.yaml', 'Filled: { Stored: 2 }', '‸', 'Filled'],
    ['Card.scorecard.yaml', 'Stored: 2', '‸', 'Passing'],
    ['Terms.glossary.yaml', '[email]', '[‸]', 'email'],
    ['Terms.glossary.yaml', 'DWH.buyer: [email]', '‸', 'DWH.buyer'],
  ])
    fixture(`completes ${label} in ${file}`, edited(file, old, typed), async (editor) => {
      const labels = (await editor.ask<CompletionItem[]>('completion')).map((item) => item.label);
      assert.ok(labels.includes(label), labels.join());
    });

  for (const word of ['email', 'Filled'])
    fixture(`shows the term of ${word}`, project(word, `‸${word}`, 'Check.dataflow.yaml'), async (editor) => {
      assert.match(
        ((await editor.ask<Hover>('hover')).contents as MarkupContent).value,
        /Term \*\*Address\*\* \(draft\): Where \\\*mail/,
      );
    });

  for (const [file, old, typed, message] of [
    ['Filled.rule.yaml', '$Text is', '$Txt is', /Did you mean '\$Text'/],
    ['Filled.rule.yaml', '$Text is not null', 'to_date($Text, $Text) is null', /same for all rows/],
    ['Filled.rule.yaml', 'table: DWH.buyer', 'file: a.csv', /either 'table'/],
    ['Filled.rule.yaml', 'Judged.pass', 'Judged.pas', /Did you mean 'Judged.pass'/],
    ['Check.dataflow.yaml', 'with: { $Text: email }, ', '', /needs the parameter \$Text/],
    ['Check.dataflow.yaml', 'rule: Filled', 'check: true, rule: Filled', /cannot stand beside 'check'/],
    ['Check.dataflow.yaml', 'as: custom', 'as: person', /no category for a person/],
    ['Check.dataflow.yaml', 'as: custom, cleansing: Words', `as: phone, country: "'Peru'"`, /two letters/],
    ['Check.dataflow.yaml', 'threshold: 9', 'threshold: 900', /from 1 to 100/],
    ['Words.cleansing.yaml', '[S]', '[S], Short: [s.]', /already stands for 'Small'/],
    ['Words.cleansing.yaml', '[S]', '[S <n>]', /as often as/],
    ['Card.scorecard.yaml', 'Stored', 'Storred', /Did you mean 'Stored'/],
    ['Card.scorecard.yaml', 'domains', 'red_below: 9\ndomains', /above 'green_from'/],
    ['Terms.glossary.yaml', '[email]', '[mail]', /no column 'mail'/],
  ] as const)
    fixture(`reports ${typed || `a lack of ${old}`}`, edited(file, old, `‸${typed}`), (editor) =>
      assert.match(editor.errors().join('\n'), message),
    );
});
