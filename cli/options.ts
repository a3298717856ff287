import { InvalidArgumentError, Option, type Command } from 'commander';
import { isMemorySize } from '../engine/workspace/memory-size';

export interface SharedOptions {
  readonly project?: string;
  readonly config?: string;
  readonly set?: [name: string, text: string][];
  readonly json?: boolean;
  readonly memory?: string;
  readonly pushdown?: boolean;
}

export function addSharedOptions(program: Command): void {
  program
    .option(
      '--project <folder>',
      'the project, or the file of a bundle (default: the nearest rowline.yaml at or above the current folder)',
    )
    .option('--config <name>', 'a configuration of rowline.yaml')
    .option(
      '--set <name=text>',
      'a value for a variable, parameter or substitution parameter; repeat it for more',
      setting,
    )
    .option('--json', 'print the result as JSON');
}

export function memoryOption(): Option {
  return new Option('--memory <size>', 'the most memory for rows, such as 256MB; more spills to disk').argParser(
    (text) => {
      if (isMemorySize(text)) return text;
      throw new InvalidArgumentError('Write a size such as 256MB or 4GB.');
    },
  );
}

export function pushdownOption(): Option {
  return new Option('--no-pushdown', 'compute everything in DuckDB, and only read from and load database servers');
}

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Write a whole number.');
}

function setting(text: string, earlier: SharedOptions['set'] = []): SharedOptions['set'] {
  const at = text.indexOf('=');
  if (at < 1)
    throw new InvalidArgumentError("Write NAME=TEXT. Leave out the name's $, which a shell would take for its own.");
  return [...earlier, [text.slice(0, at), text.slice(at + 1)]];
}

export function linkName(text: string): [dataflow: string, link: string] {
  const [, dataflow, link] = /^([^.]+)\.(.+)$/s.exec(text) ?? [];
  if (dataflow && link) return [dataflow, link];
  throw new InvalidArgumentError('Write DATAFLOW.STEP, or DATAFLOW.STEP.OUTPUT.');
}
