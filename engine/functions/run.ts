import { ERROR_NUMBERS } from '../algebra/failure';
import { BIGINT, DATETIME, INT, NULL, VARCHAR, type Type } from '../algebra/types';
import { constantText, inGroup, refuse, takes, type BuiltIn } from './built-in';

export type RunFact =
  | 'job_name'
  | 'workflow_name'
  | 'dataflow_name'
  | 'current_system_configuration'
  | 'sysdate'
  | 'systime'
  | 'sysutcdate'
  | 'job_run_id'
  | 'host_name'
  | 'error_message'
  | 'error_number'
  | 'error_context'
  | 'error_timestamp';

/** A function whose value the runtime supplies, as it does a variable's. */
export function runFact(name: RunFact, type: Type, help: string, example: BuiltIn['examples'][number]): BuiltIn {
  return { name, takes: [], help, examples: [example], expand: () => ({ kind: 'variable', name, type }) };
}

export const RUN_FUNCTIONS = inGroup('Run', [
  {
    name: 'print',
    takes: takes('text: text'),
    returns: VARCHAR,
    effect: 'changes',
    help: "Writes a line to standard output and to the run's log, and gives the text back.",
    examples: [["print('Loaded ' || 3)", 'Loaded 3']],
  },
  runFact(
    'job_name',
    VARCHAR,
    'The name of the running job. A workflow or dataflow that is run by itself is its own job.',
    ['job_name() is null', 'false'],
  ),
  runFact('workflow_name', VARCHAR, 'The name of the innermost running workflow, or else of the job.', [
    'workflow_name() = job_name()',
    'true',
  ]),
  runFact('dataflow_name', VARCHAR, 'The name of the running dataflow. NULL in a script.', ['dataflow_name()', null]),
  runFact('current_system_configuration', VARCHAR, 'The configuration chosen with `--config`, or NULL.', [
    'current_system_configuration()',
    null,
  ]),
  runFact('job_run_id', BIGINT, 'The number of the run, as `rowline log` takes it. NULL in a preview.', [
    'job_run_id()',
    '1',
  ]),
  runFact('host_name', VARCHAR, 'The name of this machine.', ["host_name() != ''", 'true']),
  {
    name: 'get_env',
    takes: takes('name: text'),
    returns: VARCHAR,
    effect: 'reads',
    help: 'The value of an environment variable, or NULL if it is not set.',
    examples: [["get_env('NO_SUCH_VARIABLE')", null]],
  },
  {
    name: 'sleep',
    takes: takes('milliseconds: integer'),
    returns: INT,
    effect: 'changes',
    help: 'Waits, and gives 1. Other branches go on meanwhile.',
    examples: [['sleep(10)', '1']],
  },
  {
    name: 'raise_exception',
    takes: takes('text: text'),
    help: 'Fails with this message, in the class `raised`.',
    examples: [["ifthenelse(1 = 1, 'fine', raise_exception('No stock'))", 'fine']],
    expand: (args) => ({ kind: 'raise', cause: 'raised', args, type: NULL }),
  },
  {
    name: 'untranslated',
    takes: takes('original: text', 'reason: text'),
    help: 'Stands for an expression that an import could not translate. It is an error until it is replaced.',
    examples: [],
    expand: ([, reason]) => refuse(`This is not translated. ${constantText(reason) ?? ''}`),
  },
  runFact(
    'error_message',
    VARCHAR,
    'In a `catch`, and in all that it runs: the message of the error. Elsewhere NULL.',
    ['error_message()', null],
  ),
  runFact(
    'error_number',
    INT,
    `The number of that error's class: ${Object.entries(ERROR_NUMBERS)
      .map(([name, number]) => `${number} \`${name}\``)
      .join(', ')}.`,
    ['error_number()', null],
  ),
  runFact('error_context', VARCHAR, 'Where that error happened, as `file:line:column`.', ['error_context()', null]),
  runFact('error_timestamp', DATETIME, 'When that error was caught, in local time.', ['error_timestamp()', null]),
]);
