import type { Command } from 'commander';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Failure } from '../../engine/algebra/failure';
import type { ObjectFile } from '../../engine/project/object-files';
import type { Project } from '../../engine/project/project';
import { counted } from '../../engine/syntax/counted';
import { namesOf, sameName, suggestion } from '../../engine/syntax/names';
import type { TestResult } from '../../engine/tools/unit-tests/types';
import { placeText } from '../../engine/workspace/run-events';
import { FAILED } from '../exit-status';
import { openProject, supervise } from '../open-project';
import type { SharedOptions } from '../options';

export function test(program: Command): void {
  program
    .command('test')
    .description("run the project's tests, which touch no datastore")
    .argument('[names...]', 'tests, or objects whose tests to run (default: all)')
    .option('--junit <file>', 'write the results as JUnit XML too')
    .action(async (names: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { junit?: string }>();
      if (options.config !== undefined || options.set?.length)
        throw new Failure('execution', "A test has the base settings and its own 'set'. Leave out --config and --set.");
      const opened = openProject(options);
      const tests = chosen(opened.project, names);
      await supervise(opened, options, async (launch) => {
        const results: TestResult[] = [];
        for await (const result of (await import('../../engine/tools/unit-tests')).runTests(launch, tests)) {
          results.push(result);
          if (!options.json) console.log(linesOf(result).join('\n'));
        }
        const bad = results.filter(({ outcome }) => outcome !== 'passed').length;
        if (options.json) console.log(JSON.stringify(results, undefined, 2));
        console.error(`${counted(results.length - bad, 'test')} passed, and ${bad || 'none'} failed.`);
        if (bad > 0) process.exitCode = FAILED;
        if (options.junit === undefined) return;
        mkdirSync(dirname(options.junit), { recursive: true });
        writeFileSync(options.junit, (await import('../../engine/tools/unit-tests/junit')).junitXml(results));
      });
    });
}

function chosen({ sources }: Project, names: readonly string[]): ObjectFile[] {
  const all = [...sources.index.byFile.values()].filter(({ kind }) => kind === 'test');
  const isCalled = (object: ObjectFile, name: string): boolean => {
    const { run, function: called } = sources.definition('test', object).value ?? {};
    return [object.name, run?.value, called?.value].some((each) => each !== undefined && sameName(each, name));
  };
  const unknown = names.find((name) => !all.some((object) => isCalled(object, name)));
  if (unknown !== undefined)
    throw new Failure('execution', `There is no test of '${unknown}'.${suggestion(unknown, namesOf(all))}`);
  return all.filter((object) => names.length === 0 || names.some((name) => isCalled(object, name)));
}

function linesOf({ name, outcome, problems }: TestResult): string[] {
  const details = problems.map(({ position, message }) => `${placeText(position)}: ${message}`.replace(/^/gm, '  '));
  return [`${outcome === 'passed' ? 'pass' : 'FAIL'} ${name}`, ...details];
}
