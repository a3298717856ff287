import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { loadProject } from '../../engine/workspace/project-folder';
import { CLI } from '../../scripts/paths';
import { Debugger } from './client';

const args = process.argv.slice(2);
const options = { set: { type: 'string', multiple: true }, config: { type: 'string' } } as const;
const { values, positionals } = parseArgs({ args, options, strict: false });
const project = loadProject('.');
const object = positionals[0] === 'run' ? project.sources.find('runnable', positionals[1]) : undefined;

/** Every line of every dataflow and container stops at its first row, which is then looked at and followed. */
async function debug(program: string) {
  const session = new Debugger(process.cwd());
  await session.ask('initialize');
  const set = Object.fromEntries(((values.set ?? []) as string[]).map((pair) => pair.split(/=(.*)/s, 2)));
  await session.ask('launch', { program, set, configuration: values.config });
  for (const file of [...project.sources.files].filter((each) => /\.(dataflow|container)\./.test(each))) {
    const lines = readFileSync(file, 'utf8').split('\n');
    await session.breakAt(file, ...lines.map((_, at) => ({ line: at + 1, hitCondition: '1' })));
  }
  await session.ask('setExceptionBreakpoints', { filters: ['errors'] });
  await session.ask('configurationDone');
  for (; await session.halt(); await session.ask('continue')) {
    const scopes = await session.scopes();
    for (const { variablesReference } of scopes) await session.ask('variables', { variablesReference });
    if (scopes[0]?.name === 'Row') await session.ask('rowlineTrace');
  }
  await session.end();
  for (const line of session.output('stdout')) console.log(line);
  console.error([...session.output('console'), ...session.output('stderr')].join('\n'));
  process.exitCode = session.exitCode;
}

const isPlain =
  Object.keys(values).every((key) => key in options) &&
  !project.diagnostics().some(({ severity }) => severity === 'error');
if (object && isPlain) void debug(object.file);
else process.exitCode = spawnSync(process.execPath, [CLI, ...args], { stdio: 'inherit' }).status ?? 1;
