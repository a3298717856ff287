import { Failure } from '../../engine/algebra/failure';
import type { Launch } from '../../engine/runtime/launch';
import { run } from '../../engine/runtime/run';
import { isError } from '../../engine/syntax/diagnostics';
import { formatText, propose } from '../../engine/tools/import-file';
import { previewOf } from '../../engine/tools/import-file/preview';
import { runTests } from '../../engine/tools/unit-tests';
import { problemsIn, problemTally } from '../../engine/workspace/problems';
import { loadProject } from '../../engine/workspace/project-folder';
import { answerInquiry } from './inquiries';
import { allSent, refusalOf, send } from './messages';
import type {
  DataStageRequest,
  ImportRequest,
  Request,
  RunRequest,
  ServerRequest,
  TestsRequest,
  ToWorker,
} from './protocol';
import { Questions, serveView } from './view';

const cancellation = new AbortController();
let stopping: AbortController | undefined;
const questions = new Questions(cancellation.signal);

// The editor may have closed. A run then ends as a cancelled one does, with its targets as they were.
process.on('disconnect', () => cancellation.abort());
process.on('SIGTERM', () => cancellation.abort());
process.on('message', (message: ToWorker) => {
  if (message.kind === 'cancel') (stopping?.signal.aborted === false ? stopping : cancellation).abort();
  else if ('choice' in message) questions.add(message);
  else void serve(message);
});

async function serve(request: Request): Promise<void> {
  let launch: Launch | undefined;
  try {
    if (request.kind === 'dsx') await serveDataStage(request);
    else await serveProject((launch = launchOf(request)), request);
  } catch (error) {
    send(refusalOf(error, launch?.project));
  }
  await allSent();
  if (process.connected) process.disconnect();
}

function launchOf({ folder, configuration, set, secrets, texts = [] }: Request): Launch {
  const project = loadProject(folder);
  for (const [file, text] of texts) project.sources.set(file, text);
  const onProgress = (fraction: number): void => send({ kind: 'progress', fraction });
  return { project, folder, configuration, set, secrets, signal: cancellation.signal, onProgress };
}

async function serveProject(launch: Launch, request: Exclude<Request, DataStageRequest>): Promise<void> {
  if (request.kind === 'run') await serveRun(launch, request);
  else if (request.kind === 'view') await serveView(launch, request.subject, questions);
  else if (request.kind === 'inquiry') send({ kind: 'reply', answer: await answerInquiry(launch, request.inquiry) });
  else if (request.kind === 'server') await serveServices(launch, request);
  else if (request.kind === 'tests') await serveTests(launch, request);
  else await serveImport(launch, request);
}

async function serveDataStage({ paths, folder, mayReplace }: DataStageRequest): Promise<void> {
  const { importDsx } = await import('../../engine/tools/datastage');
  send(importDsx(paths, folder, mayReplace));
}

async function serveRun(launch: Launch, { name, recover }: RunRequest): Promise<void> {
  const { project } = launch;
  const object = project.runnable(name);
  requireValid(project, project.filesNeededBy(object), object.name);
  await run({ ...launch, recover, onActivity: (activity) => send({ kind: 'activity', activity }) }, object, (event) =>
    send({ kind: 'event', event }),
  );
}

async function serveTests(launch: Launch, { files }: TestsRequest): Promise<void> {
  const tests = files.flatMap((file) => launch.project.sources.objectIn(file) ?? []);
  for await (const result of runTests(launch, tests)) send({ kind: 'tested', result });
}

async function serveServices(launch: Launch, { port }: ServerRequest): Promise<void> {
  stopping = new AbortController();
  requireValid(launch.project, launch.project.filesServed(false), 'The server');
  await (
    await import('../serve/main')
  ).serve(
    { ...launch, onProgress: undefined },
    {
      host: '127.0.0.1',
      port,
      stop: AbortSignal.any([stopping.signal, cancellation.signal]),
      say: (text) => send({ kind: 'line', text }),
      onListening: (address) => send({ kind: 'listening', address }),
    },
  );
}

function requireValid(project: Launch['project'], files: readonly string[], name: string): void {
  const problems = problemsIn(project, files);
  send({ kind: 'problems', problems });
  if (problems.some(isError))
    throw new Failure('execution', `${name} was not run, because it has ${problemTally(problems.filter(isError))}.`);
}

async function serveImport(launch: Launch, { file, answers }: ImportRequest): Promise<void> {
  const proposal = await propose(file, launch.folder, answers);
  send({ kind: 'proposal', proposal, text: formatText(proposal) });
  if (proposal.columns.length === 0) return;
  send({
    kind: 'page',
    page: await previewOf(launch, file, proposal, (message) => send({ kind: 'warning', message })),
  });
}
