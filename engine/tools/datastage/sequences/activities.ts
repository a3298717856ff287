import { BIGINT, INT, VARCHAR, type Type } from '../../../algebra/types';
import { keys, type Yaml } from '../../../editor/yaml-text';
import { findNamed } from '../../../syntax/names';
import type { Stage } from '../design';
import { said, type Block } from '../dsx';
import { expressionOf, type Scope } from '../expressions';
import { call, constant, joined, type Term } from '../expressions/terms';
import { refuse } from '../findings';
import type { Context } from '../flow';
import { setsOf } from '../parameters';
import { property } from '../properties';

/** What the translation of an activity has at hand. */
export interface Sequence extends Context {
  readonly scope: Scope;
  /** The variable for something that an activity has, such as `$JobStatus`. It is declared at its first use. */
  variable(activity: Stage, what: string, type: Type): Term;
  /** Whether some expression names that. */
  isAsked(activity: Stage, what: string): boolean;
}

export function script(...statements: string[]): Yaml {
  return keys({ script: statements.length > 1 ? `${statements.join('\n')}\n` : statements[0] });
}

/** The subrecords that give a name an expression. */
function assignments({ blocks }: Block): { name: string; written: string }[] {
  return blocks
    .filter(({ collection }) => collection !== 'MetaBag')
    .map((each) => ({ name: said(each, 'Name'), written: (said(each, 'DisplayValue') || said(each, 'Value')).trim() }));
}

function runJob({ block }: Stage, sequence: Sequence): Yaml[] {
  const name = property(block, 'Jobname');
  if (Number(property(block, 'ExecutionType')) > 1) refuse('It only validates or resets its job.');
  const callable = sequence.callable(name, false) ?? refuse(`The export lacks the job ${name}. Import both together.`);
  const values = assignments(block).flatMap(({ name: own, written }) => {
    const parameter = findNamed(callable.signature, own);
    const isOfSet = own.includes('.') || setsOf(callable.design.root).includes(own);
    if (isOfSet && written !== own && !/^$|As pre-defined/i.test(written))
      sequence.scope.check(`${own} is given a value of its own, and is now one for the whole project.`);
    return parameter && written !== ''
      ? [[parameter.variable, expressionOf(written, sequence.scope, parameter.type).text] as const]
      : [];
  });
  return [keys({ run: callable.name, with: values.length > 0 ? new Map(values) : undefined })];
}

/** The shell is asked for the status where a trigger needs more of it than that it is not 0. */
function runCommand(activity: Stage, sequence: Sequence): Yaml[] {
  const { block } = activity;
  const written = [
    property(block, 'Path') || refuse('It has no command.'),
    ...assignments(block).map((each) => each.written),
  ]
    .join(' ')
    .trim();
  const command = sequence.parameters.expanded(written);
  const shell = (text: Term): string => call('exec', VARCHAR, constant('sh'), constant('-c'), text).text;
  if (!sequence.isAsked(activity, '$ReturnValue') && !sequence.isAsked(activity, '$CommandOutput'))
    return [script(`${shell(command)};`)];
  const [output, status] = [
    sequence.variable(activity, '$CommandOutput', VARCHAR).text,
    sequence.variable(activity, '$ReturnValue', BIGINT).text,
  ];
  return [
    script(
      `${output} = ${shell(joined(constant('('), command, constant('); echo " $?"')))};`,
      `${status} = cast(word(${output}, -1), 'bigint');`,
      `${output} = regex_replace(${output}, '\\s*\\d+\\s*$', '');`,
      `if (${status} != 0) raise_exception('${activity.name.replace(/\W/g, '_')} has ended with the status [${status}].');`,
    ),
  ];
}

function waitForFile({ block }: Stage, { parameters }: Sequence): Yaml[] {
  const file = parameters.expanded(
    property(block, 'Filename', 'Path').replaceAll('\\', '/') || refuse('It names no file.'),
  );
  if (/^1$|disappear/i.test(property(block, 'WaitMode', 'AppearOrDisappear', 'WaitType')))
    refuse('It waits for a file to go. Write that as a loop over file_exists and sleep.');
  const written = property(block, 'Timeout');
  if (!/^(\d+(:\d+){0,2})?$/.test(written)) refuse(`Its timeout '${written}' is not understood.`);
  const seconds = written.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
  const isEndless = property(block, 'DoNotTimeout', 'NoTimeout') === '1' || written === '';
  return [
    script(
      `if (wait_for_file(${file.text}, ${isEndless ? -1 : seconds * 1000}) = 0) raise_exception('No file has come: ' || ${file.text});`,
    ),
  ];
}

function sendMail({ block }: Stage, { parameters, files }: Sequence): Yaml[] {
  if (property(block, 'Attachments')) refuse('Its mail has attachments.');
  const setting = (name: string, usual: string): string => parameters.forProject(property(block, name)) || usual;
  files.smtp ??= keys({
    host: setting('Servername', 'localhost'),
    from: setting('SendersAddress', 'rowline@localhost'),
  });
  const texts = [
    property(block, 'RecipientAddress')
      .split(/[\s;,]+/)
      .join(', '),
    property(block, 'Subject'),
    property(block, 'Body'),
  ];
  return [script(`${call('smtp_to', INT, ...texts.map((each) => parameters.expanded(each))).text};`)];
}

function setVariables(activity: Stage, sequence: Sequence): Yaml[] {
  const statements = assignments(activity.block).map(({ name, written }) => {
    const value = expressionOf(written, sequence.scope);
    const type =
      value.type.kind === 'null' || value.type.kind === 'unknown' || value.type.kind === 'varchar'
        ? VARCHAR
        : value.type;
    return `${sequence.variable(activity, name, type).text} = ${value.text};`;
  });
  return statements.length > 0 ? [script(...statements)] : [];
}

function terminate({ block, name }: Stage, { parameters }: Sequence): Yaml[] {
  return [
    script(
      `raise_exception(${parameters.expanded(property(block, 'FinalMessage', 'LogText') || `Stopped at ${name}.`).text});`,
    ),
  ];
}

const nothing = (): Yaml[] => [];

export const ACTIVITIES = new Map<string, (activity: Stage, sequence: Sequence) => Yaml[]>(
  Object.entries({
    ...{
      CJSJobActivity: runJob,
      CJSExecCmdActivity: runCommand,
      CJSWaitFileActivity: waitForFile,
      CJSMailActivity: sendMail,
    },
    ...{ CJSUserVarsActivity: setVariables, CJSTerminatorActivity: terminate },
    ...{ CJSSequencer: nothing, CJSCondition: nothing, CJSExceptionHandler: nothing, CJSEndLoopActivity: nothing },
  }),
);
