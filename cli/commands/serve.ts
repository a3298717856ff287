import { InvalidArgumentError, type Command } from 'commander';
import type { Launch } from '../../engine/runtime/launch';
import { openProject, requireValid, supervise } from '../open-project';
import { memoryOption, pushdownOption, type SharedOptions } from '../options';
import type { Progress } from '../output/progress';

export function serve(program: Command): void {
  program
    .command('serve')
    .description("run the project's schedules, and serve its services, jobs and dashboard over HTTP")
    .option('--port <number>', 'the port to listen on, or 0 for a free one', portNumber, 8484)
    .option(
      '--host <address>',
      'the address to listen on; one that other machines reach needs ROWLINE_SERVE_TOKEN',
      '127.0.0.1',
    )
    .option('--timeout <seconds>', 'how long a service may work on one request, by default 300', seconds)
    .option('--no-schedules', 'start no job by itself')
    .addOption(pushdownOption())
    .addOption(memoryOption())
    .action(async (_: unknown, command: Command) => {
      const options = command.optsWithGlobals<SharedOptions & { port: number; host: string; schedules: boolean }>();
      const opened = openProject(options);
      const { project } = opened;
      requireValid(project, project.filesServed(options.schedules));
      const stopping = new AbortController();
      const work = async (launch: Launch, progress: Progress): Promise<void> => {
        stopping.signal.addEventListener('abort', () =>
          progress.say('Finishing the requests and jobs in hand. Stop it again to cancel them.'),
        );
        await (
          await import('../../server/serve/main')
        ).serve(
          { ...launch, onProgress: undefined },
          {
            ...options,
            stop: stopping.signal,
            say: (line) => progress.say(line),
            onListening: (address) => console.log(address),
          },
        );
      };
      await supervise(opened, options, work, stopping);
    });
}

function seconds(text: string): number {
  if (/^[1-9]\d{0,4}$/.test(text) && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError('Write a number from 1 to 86400.');
}

function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError('Write a number from 0 to 65535.');
}
