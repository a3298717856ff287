import type { Command } from 'commander';
import type { Alteration, ProjectDiff } from '../../engine/analysis/diff/types';
import { Project } from '../../engine/project/project';
import { textsAt } from '../../engine/workspace/revision';
import { openProject } from '../open-project';
import type { SharedOptions } from '../options';

export function diff(program: Command): void {
  program
    .command('diff')
    .description('tell what has changed in meaning since a git revision, and which target columns that affects')
    .argument('<revision>', 'such as HEAD, main or a tag')
    .argument('[later]', 'the revision to compare it with (default: the files as they are)')
    .action(async (revision: string, later: string | undefined, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions>();
      const { folder, project } = openProject(options);
      const { diffOf } = await import('../../engine/analysis/diff');
      const found = diffOf(
        new Project(textsAt(folder, revision)),
        later === undefined ? project : new Project(textsAt(folder, later)),
      );
      for (const name of found.skipped) console.error(`warning: ${name} has errors, so what it affects is not known.`);
      if (options.json) console.log(JSON.stringify(found, undefined, 2));
      else if (found.objects.length === 0) console.error('Nothing has changed in meaning.');
      else console.log(linesOf(found).join('\n'));
    });
}

function linesOf({ objects, affected }: ProjectDiff): string[] {
  const changes = objects.flatMap(({ kind, name, alterations }) => {
    const [first] = alterations;
    return first?.what === 'object' && first.change !== 'changed'
      ? [`${kind} ${name}: ${first.change}`]
      : [`${kind} ${name}`, ...alterations.flatMap(alterationLines)];
  });
  const columns = affected.map(
    ({ holder, column, isDirect }) =>
      `  ${holder}${column === '*' ? ', its rows' : `.${column}`}${isDirect ? '' : ' (downstream)'}`,
  );
  return [...changes, '', columns.length > 0 ? 'Affected targets' : 'No target column is affected.', ...columns];
}

function alterationLines({ change, what, name, before, after }: Alteration): string[] {
  const side = (sign: string, text: string | undefined): string[] =>
    text?.split('\n').map((line) => `      ${sign} ${line}`) ?? [];
  return [`  ${what} ${name}: ${change}`, ...side('-', before), ...side('+', after)];
}
