import type { Command } from 'commander';
import { Failure } from '../../engine/algebra/failure';
import { BIGINT, decimal, VARCHAR } from '../../engine/algebra/types';
import { scoreOf, shareOf } from '../../engine/analysis/scores';
import type { ObjectFile } from '../../engine/project/object-files';
import type { Launch } from '../../engine/runtime/launch';
import { findNamed, namesOf, suggestion } from '../../engine/syntax/names';
import type { Reading } from '../../engine/tools/profile/subjects';
import type { Advice } from '../../engine/tools/quality/types';
import { FAILED } from '../exit-status';
import { openFolder, openProject, requireValid, supervise, writeChanges } from '../open-project';
import { memoryOption, pushdownOption, type SharedOptions } from '../options';
import type { Progress } from '../output/progress';
import { printRecords } from '../output/records';
import { onSubjects, printChosen, SUBJECT_HELP, withReadingOptions } from '../subjects';

export function rule(program: Command): void {
  const group = program.command('rule').description('try, check and propose data quality rules');
  for (const add of [tryOut, check, advise]) add(group);
}

function onRule(
  name: string,
  options: SharedOptions,
  work: (object: ObjectFile, launch: Launch, progress: Progress, onWarning: (message: string) => void) => Promise<void>,
): Promise<void> {
  const opened = openProject(options);
  const object = opened.project.object('rule', name);
  requireValid(opened.project, opened.project.filesNeededBy(object));
  return supervise(opened, options, (launch, progress) =>
    work(object, launch, progress, (message) => progress.say(`warning: ${message}`)),
  );
}

function tryOut(group: Command): void {
  group
    .command('try')
    .description('say whether these values pass a rule')
    .argument('<rule>')
    .argument('[values...]', 'NAME=TEXT for each parameter; one that is left out has its default, or is NULL')
    .action((name: string, values: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions>();
      const typed = values.map((each) => {
        const [, parameter, text = ''] = /^([^=]+)=(.*)$/s.exec(each) ?? [];
        return [parameter ?? command.error(`error: write '${each}' as NAME=TEXT`), text] as const;
      });
      return onRule(name, options, async (object, launch, _progress, onWarning) => {
        const result = await (
          await import('../../engine/tools/quality/rules')
        ).tryRule(launch, object, typed, onWarning);
        console.log(options.json ? JSON.stringify({ result }) : result);
        if (result === 'fails') process.exitCode = FAILED;
      });
    });
}

function check(group: Command): void {
  group
    .command('check')
    .description('count the rows that fail a rule in each of its bindings')
    .argument('<rule>')
    .option('--failed <binding>', 'show the failed rows of this binding instead')
    .addOption(pushdownOption())
    .addOption(memoryOption())
    .action((name: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { failed?: string }>();
      return onRule(name, options, async (object, launch, progress, onWarning) => {
        const { checkRule, withFailedRows } = await import('../../engine/tools/quality/rules');
        const { bindingOf } = await import('../../engine/runtime/quality/checking');
        progress.begin(object.name);
        if (options.failed !== undefined) {
          const binding = bindingOf(launch.project, object, options.failed);
          return withFailedRows(
            launch,
            binding,
            (view) => printChosen(view, { filters: [], sort: [] }, options, progress),
            onWarning,
          );
        }
        const records = [...(await checkRule(launch, object, onWarning))].map(([{ name: binding, title }, tally]) => {
          return { binding, source: title, ...tally, score: scoreOf(shareOf(tally))?.toFixed(2) };
        });
        progress.stop();
        await printRecords(
          { binding: VARCHAR, source: VARCHAR, rows: BIGINT, failed: BIGINT, score: decimal(2, 2) },
          records,
          options,
        );
      });
    });
}

function advise(group: Command): void {
  withReadingOptions(group.command('advise'))
    .description('propose rules from a profile')
    .argument('<rows...>', `${SUBJECT_HELP}; of several, the keys are compared too`)
    .option('--accept <rules...>', "write the files of these proposals, or of 'all'")
    .addOption(memoryOption())
    .action(async (names: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & Reading & { accept?: string[] }>();
      const opened = options.accept ? openFolder(options) : openProject(options);
      const { adviceOnAll } = await import('../../engine/tools/quality/advisor');
      await supervise(opened, options, async (launch, progress) => {
        const advice = await onSubjects(launch, names, options, progress, (subjects, open) =>
          adviceOnAll(launch.project, subjects, open),
        );
        progress.stop();
        if (!options.accept) {
          const records = advice.map((each) => ({ ...each, rule: each.name }));
          await printRecords(
            { rule: VARCHAR, column: VARCHAR, dimension: VARCHAR, expression: VARCHAR, failing: BIGINT },
            records,
            options,
          );
          return console.error(
            advice.length > 0
              ? 'Write the files of those that you want with --accept.'
              : 'There is no new rule to propose.',
          );
        }
        const chosen = [...new Set(options.accept.flatMap((name) => accepted(name, advice)))];
        const notes = chosen.some(({ isBound }) => !isBound)
          ? ['A file needs a format to be bound to a rule. Make one with `rowline import file`.']
          : [];
        writeChanges(opened, { texts: chosen.map(({ file, text }) => [file, text]), notes }, progress);
      });
    });
}

function accepted(name: string, advice: readonly Advice[]): readonly Advice[] {
  const found = findNamed(advice, name);
  if (found ?? name === 'all') return found ? [found] : advice;
  throw new Failure('execution', `No rule '${name}' is proposed.${suggestion(name, namesOf(advice))}`);
}
