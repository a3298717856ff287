import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI, ROOT } from './paths';

const COMMANDS = [
  ['validate'],
  ['run', 'Initial_Load', '--set', 'g_Until=2025-03-01'],
  ['run', 'Delta_Load'],
  ['query', 'DWH', 'select * from dim_customer order by customer_id, valid_from'],
  ['query', 'DWH', 'select * from etl.reject'],
];

for (const command of COMMANDS) {
  console.log(`\n> rowline ${command.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}`);
  execFileSync(process.execPath, [CLI, ...command], { cwd: join(ROOT, 'examples', 'warehouse'), stdio: 'inherit' });
}
console.log();
