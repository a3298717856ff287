import { VARCHAR, type Type } from '../algebra/types';
import { takes, type BuiltIn } from './built-in';

export type RunFact =
  | 'job_name'
  | 'workflow_name'
  | 'dataflow_name'
  | 'current_system_configuration'
  | 'sysdate'
  | 'systime'
  | 'sysutcdate';

/** A function whose value the runtime supplies, as it does a variable's. */
export function runFact(name: RunFact, type: Type, help: string, example: BuiltIn['examples'][number]): BuiltIn {
  return { name, takes: [], help, examples: [example], expand: () => ({ kind: 'variable', name, type }) };
}

export const RUN_FUNCTIONS: readonly BuiltIn[] = [
  {
    name: 'print',
    takes: takes('text: text'),
    returns: VARCHAR,
    effect: true,
    help: "Writes a line to standard output and to the run's log, and gives the text back. For scripts.",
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
];
