import { Option, type Command } from 'commander';

export function lsp(program: Command): void {
  program
    .command('lsp')
    .description('start the language server on standard input and output, for any editor')
    // Editors pass these to every language server.
    .addOption(new Option('--stdio').hideHelp())
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async () => void (await import('../../server/language/main')));
}
