import { converted } from '../algebra/scalar';
import { INT, isInteger, VARCHAR } from '../algebra/types';
import { constantText, inGroup, outside, refuse, takes, type BuiltIn } from './built-in';

/** The flags of Data Services' `exec`. */
const EXEC_FLAGS = ['0', '1', '2', '3', '4', '5', '8', '256'];

function transfer(name: string, verb: string): BuiltIn {
  return {
    name,
    takes: takes('source: text', 'target: text', 'overwrite?: integer'),
    returns: INT,
    effect: 'changes',
    help:
      `${verb} a file, or those of a mask into a folder, and gives 1. It makes a missing folder. If there is no such file, or ` +
      'a target is there and `overwrite` is not 1, it does nothing, logs a warning and gives 0.',
    examples: [[`${name}('cities.csv', 'done/cities.csv')`, '1']],
  };
}

export const SYSTEM_FUNCTIONS = inGroup('System', [
  {
    name: 'file_exists',
    takes: takes('path: text'),
    returns: INT,
    effect: 'reads',
    help: '1 if there is such a file or folder, or a file that matches the mask. Otherwise 0.',
    examples: [
      ["file_exists('*.csv')", '1'],
      ["file_exists('inbox')", '0'],
    ],
  },
  transfer('file_copy', 'Copies'),
  transfer('file_move', 'Moves'),
  {
    name: 'file_delete',
    takes: takes('path: text'),
    returns: INT,
    effect: 'changes',
    help: 'Deletes a file, or those of a mask. Gives 1, or 0 if there was none.',
    examples: [["file_delete('cities.csv')", '1']],
  },
  {
    name: 'wait_for_file',
    takes: takes('path: text', 'timeout: integer', 'interval?: integer'),
    returns: INT,
    effect: 'changes',
    help:
      'Waits for a file, or one that matches the mask. Gives 1 once it is there, and 0 after the timeout. Times are in ' +
      'milliseconds, and a timeout of -1 never ends. It looks every 1,000 by default.',
    examples: [["wait_for_file('inbox/*.csv', 20, 10)", '0']],
  },
  {
    name: 'exec',
    takes: takes('program: text', 'argument...?: any'),
    help:
      'Runs a program in the project folder, with no shell, and gives its standard output. A status other than 0 is an error. ' +
      "With a whole number as the third and last argument, it is [Data Services' form](../scripts.md#running-programs).",
    examples: [["exec('node', '-p', '6 * 7')", '42']],
    expand(args) {
      const texts = args.map((arg) => converted(arg, VARCHAR));
      const flag = args.length === 3 && isInteger(args[2].type) ? constantText(args[2]) : undefined;
      if (flag === undefined) return outside('exec', texts, VARCHAR, false);
      if (!EXEC_FLAGS.includes(flag))
        refuse(`A number here is a flag: one of ${EXEC_FLAGS.join(', ')}. For an argument, write '${flag}'.`);
      return outside('exec with a flag', texts, VARCHAR, false);
    },
  },
  {
    name: 'smtp_to',
    takes: takes(
      'recipients: text',
      'subject: text',
      'message: text',
      'trace_lines?: integer',
      'error_lines?: integer',
    ),
    returns: INT,
    effect: 'changes',
    help:
      'Sends a mail through the `smtp` server of `rowline.yaml`, and gives 0. Commas separate the recipients. The last lines ' +
      'of the trace and of the errors follow the message.',
    examples: [["smtp_to('ops@example.com', 'Loaded', 'All is well.', 10, 0)", '0']],
  },
]);
