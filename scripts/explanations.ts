import type { Code } from '../engine/syntax/diagnostics';

/** The manual's words on each code: what it means, and then what to do or to know. The editor links to them. */
export const EXPLANATIONS: Readonly<Record<Code, readonly [meaning: string, ...more: string[]]>> = {
  'yaml-syntax': [
    'The file is not well-formed YAML. Its other problems show once this is mended.',
    'Look for a tab, a line that is not indented like its neighbours, or a bracket or quote that is still open.',
  ],
  'yaml-quoting': [
    'YAML took part of an expression or type for its own syntax.',
    'Put the value in double quotes, as in `{ price: "decimal(9,2)" }`. [Expressions](../expressions.md) says when that is needed.',
  ],
  'too-large': ['A file, an alias or an expression is past one of the [limits](../performance.md#limits). Split it.'],
  'unknown-key': [
    'The key means nothing in this place. It may be misspelt, or indented under the wrong key.',
    'The keys of [files](objects.md) and of [steps](steps.md) are in lower case.',
  ],
  'missing-key': ['A key that is needed here is not given. The message says which, and what it is for.'],
  'conflicting-keys': ['Two keys are given that exclude each other, such as `select` and `add`. Remove one.'],
  'bad-value': ['The value is not one that this key takes. Completion lists those that it does.'],
  'duplicate-name': [
    'A name is used twice. Names ignore letter case, and jobs, workflows and dataflows share theirs.',
    'To join a step to itself, give one side another name with `as`.',
  ],
  syntax: [
    'An [expression](../expressions.md) or a [script](../scripts.md) cannot be parsed. A statement ends with `;`.',
  ],
  'unknown-object': [
    "No object of the kind that is needed here has this name. An object's name is that of its file.",
    'A [table](../tables.md) needs a file, or a target that makes it with `mode: recreate`.',
  ],
  'unknown-step': [
    'The dataflow has no such step, or the step no such output.',
    'A link is `Step` or `Step.output`. In an expression, the qualifier of the latter is `output`.',
  ],
  'unknown-column': [
    'No input of the step has this column, or the target lacks it.',
    'A step sees only what the step before it gives, so look for a `select` that leaves the column out.',
    'A target takes no column that it does not have: drop or rename it in a query.',
  ],
  'unknown-variable': [
    'The variable, parameter or substitution parameter is not declared.',
    'One that an object does not declare has to be a global of [every job that runs it](../jobs.md).',
  ],
  'unknown-function': ['No [built-in](functions.md) or [custom function](../custom-functions.md) has this name.'],
  'ambiguous-column': ['Several inputs have this column. Write `Step.column`.'],
  cycle: ['Steps, containers or stage variables need each other in a circle. The message names it.'],
  arguments: [
    'A function or an object is given too few, too many or unsuitable arguments. The message shows what it takes.',
  ],
  'type-mismatch': [
    'The value cannot become the type that is needed here. Convert it with `cast`, `to_char` or `to_date`.',
  ],
  grouping: [
    'A column is neither grouped nor aggregated, or an aggregate stands where it cannot.',
    'Add the column to `group_by`, or put it in an aggregate. A condition on an aggregate belongs in `having`.',
  ],
  misplaced: ['The function, statement or step cannot stand in this place. The message says where it can.'],
  'implicit-conversion': [
    'Text is converted when the job runs, and a value that does not convert fails it.',
    'Declare the column with its real type, so that a bad value is a bad row of its file. Or say with `cast` that this is meant.',
  ],
  'loses-digits': ['Storing the value here drops decimals or the time of day. Say so with `round` or `cast`.'],
  'file-name': ['The file looks like an object, but is not read because its name is not `Name.kind.yaml`.'],
  'lost-quotes': ["A value such as `2024-01-31` or `'007'` is read as a number. Text is written `\"'007'\"`."],
  'unused-configuration': [
    "No [configuration](../projects.md#configurations) of the project chooses this one of a datastore's.",
  ],
  'no-condition': ['A join without `on` pairs every row with every other. If that is meant, write `cross`.'],
  'null-comparison': ['A comparison with NULL is never true. `is null` tests for it.'],
  'row-leak': [
    'No step reads an output for rows that are turned away, so they end there.',
    'Load them somewhere. To drop them on purpose, read them with a `peek` that has `rows: 0`.',
  ],
  'ignored-operations': [
    'Deletes count as rows that exist: a join reads them, or a target that empties its table first writes them.',
    'Discard them with a `map_operation`, or map them to `normal` if that is meant.',
  ],
  'gaps-in-history': ['The [versions](../history.md) would miss a change, or leave times that none of them covers.'],
  'shared-keys': [
    'Two steps or calls number rows on from the same largest key, so they give the same keys.',
    'Merge the rows, and number them once.',
  ],
  'row-by-row': [
    'The call is made outside the database for every row, although it reads nothing from the row.',
    'Make it once in a script, and put its result in a variable.',
  ],
  'may-not-fit': [
    'Text can be longer than the column that it is loaded into, and would then fail the load.',
    'That holds for text that is declared or written longer, or declared without a limit, and not for a result of unknown length.',
    'Widen the column, cut the text with `substr`, or say with `cast` that it fits.',
  ],
  'may-be-null': [
    'A value can be NULL, and would then fail the load because its column is required.',
    'For a key, that counts only where an outer join, a lookup or an expression makes the NULL. Variables do not count, and\n' +
      'neither do functions such as `substr` that give NULL only now and then.',
    'Declare the column `nullable: false` where it is read, or use `nvl`. A `where`, a `case` or a validation rule that takes such',
    'rows out ends the warning too.',
  ],
  'unused-step': [
    'Nothing reads a step of a dataflow that has a target, so its work is lost. A `from` may name the wrong step.',
    'A `peek` needs no reader, and neither does a step that an audit label measures.',
  ],
  'unused-variable': [
    'Nothing names a variable, a parameter or a stage variable. For a global, nothing that its job runs does.',
    'It may have been forgotten in a condition.',
  ],
  'ignores-case': [
    'Rows are joined or found by a column whose database ignores letter case. Rowline compares by code point, so rows that the ' +
      'database would pair may stay apart.',
    'Compare in one case, or give the datastore `collation: database`. If the column has one spelling for each value, remove its `ignores_case`.',
  ],
  'literal-password': [
    'A password stands in a file, and so in version control.',
    'Write `{ env: NAME }` and set that environment variable. If the file has been pushed, change the password.',
  ],
  naming: [
    'A name does not fit its pattern under `standards` in `rowline.yaml`.',
    'Rename it. The quick fix does that everywhere, if the pattern only asks for a start or an end.',
  ],
  'hard-coded-host': [
    'Another machine is named where no configuration can change it, so a trial would reach the same one as production.',
    'Write `[$$Host]` and give that parameter a value in each configuration, or name the host under `configurations`.',
  ],
  'absolute-path': [
    'A path starts at the root or at a drive, and so holds for one machine.',
    'Write it from the project folder, or start it with a substitution parameter such as `[$$Inbox]`.',
  ],
  untranslated: [
    'An import has left this step for a person. Its `reason` says why, and `original` what it was.',
    'Replace it with steps that give the columns of its `outputs`. See [Importing from DataStage](../datastage.md).',
  ],
  unordered: [
    'The result depends on an order that the input does not have, and may differ from run to run.',
    "A table's rows have none, and a join, a grouping or a merge loses it. Sort the rows first.",
  ],
};
