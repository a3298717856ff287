import { Option, type Command } from 'commander';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure } from '../../engine/algebra/failure';
import { VARCHAR } from '../../engine/algebra/types';
import { indexObjects, PROJECT_FILE } from '../../engine/project/object-files';
import { counted } from '../../engine/syntax/counted';
import { isError } from '../../engine/syntax/diagnostics';
import { bundleText, readBundle } from '../../engine/workspace/bundle-file';
import { problemsIn, problemText } from '../../engine/workspace/problems';
import { FAILED } from '../exit-status';
import { openFolder, openProject, requireValid, supervise } from '../open-project';
import type { SharedOptions } from '../options';
import { printRows } from '../output/rows';

export function bundle(program: Command): void {
  program
    .command('bundle')
    .description('write one file with a job and all the objects that it needs, and no secrets; --project runs it')
    .argument('<job>', 'the job, workflow or dataflow')
    .requiredOption('--out <file>', 'the file to write')
    .action(async (name: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { out: string }>();
      const out = basename(options.out);
      if (out.toLowerCase() === PROJECT_FILE || indexObjects([out]).byFile.size > 0)
        throw new Failure('execution', `${out} is the name of a project's file. Choose one such as ${name}.bundle.`);
      const opened = openProject(options);
      const { project } = opened;
      const job = project.runnable(name);
      requireValid(project, project.filesNeededBy(job));
      await supervise(opened, options, async (__, progress) => {
        const made = (await import('../../engine/tools/bundles/make')).bundleOf(project, job);
        mkdirSync(dirname(options.out), { recursive: true });
        writeFileSync(options.out, bundleText(made));
        for (const note of made.notes) progress.say(`warning: ${note}`);
        progress.say(`${options.out} has ${job.name}, in ${counted(made.files.size, 'file')}.`);
      });
    });
}

export function importBundle(group: Command): void {
  group
    .command('bundle')
    .description("add a bundle's objects to the project, and list what is new, the same, or in conflict")
    .argument('<file>', 'what `rowline bundle` has written')
    .addOption(
      new Option('--on-conflict <choice>', "keep the project's own, or replace it (default: change nothing)").choices([
        'keep',
        'replace',
      ]),
    )
    .action(async (file: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { onConflict?: string }>();
      const { folder, project } = openFolder(options);
      const { importOf } = await import('../../engine/tools/bundles/import');
      const { arrivals, texts } = importOf(readBundle(file), project, options.onConflict === 'replace');
      const columns = ['kind', 'name', 'state', 'detail'].map((name) => ({ name, type: VARCHAR }));
      await printRows(
        { columns, batches: [arrivals.map(({ kind, name, state, detail = null }) => [kind, name, state, detail])] },
        options,
      );
      const conflicts = arrivals.filter(({ state }) => state === 'conflict').length;
      if (conflicts > 0 && !options.onConflict)
        throw new Failure(
          'execution',
          `Nothing was imported, because of ${counted(conflicts, 'conflict')}. Choose with --on-conflict keep or replace.`,
        );
      for (const [own, text] of texts) {
        mkdirSync(dirname(join(folder, own)), { recursive: true });
        if (text === undefined) rmSync(join(folder, own));
        else writeFileSync(join(folder, own), text);
        project.sources.set(own, text);
      }
      const errors = problemsIn(project).filter(isError);
      console.error([`Wrote ${counted(texts.size, 'file')}.`, ...errors.map(problemText)].join('\n'));
      if (errors.length > 0) process.exitCode = FAILED;
    });
}
