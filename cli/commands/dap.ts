import type { Command } from 'commander';

export function dap(program: Command): void {
  program
    .command('dap')
    .description('start the debug adapter on standard input and output, for any editor')
    .action(async () => void (await import('../../server/debug/main')));
}
