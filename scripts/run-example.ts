import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { EXAMPLE_JOB } from '../engine/workspace/new-project';
import { CLI, ROOT } from './paths';

const COMMANDS = [['validate'], ['run', EXAMPLE_JOB], ['log', '--monitor'], ['query', 'DWH', 'select * from revenue']];

for (const command of COMMANDS) {
  console.log(`\n> rowline ${command.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}`);
  execFileSync(process.execPath, [CLI, ...command], { cwd: join(ROOT, 'examples', 'shop'), stdio: 'inherit' });
}
console.log();
