import type { Command } from 'commander';
import { environmentOf } from '../../engine/project/environment';
import { counted } from '../../engine/syntax/counted';
import { isError } from '../../engine/syntax/diagnostics';
import { problemsIn, problemTally, problemText } from '../../engine/workspace/problems';
import { FAILED } from '../exit-status';
import { openProject } from '../open-project';
import type { SharedOptions } from '../options';

export function validate(program: Command): void {
  program
    .command('validate')
    .description('check every file of the project, without opening a database')
    .action((_: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions>();
      const { project } = openProject(options);
      const problems = problemsIn(project);
      if (options.json) console.log(JSON.stringify(problems, undefined, 2));
      else for (const problem of problems) console.log(problemText(problem));
      if (problems.some(isError)) process.exitCode = FAILED;
      else environmentOf(project.sources, options.config);
      const { length } = project.sources.files;
      console.error(`${problemTally(problems)} in ${counted(length, 'file')}.`);
    });
}
