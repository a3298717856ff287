import type { Launch } from '../../engine/runtime/launch';
import { withFormat } from '../../engine/tools/import-file/preview';
import { viewData, type Viewer } from '../../engine/tools/view-data';
import type { Subject } from '../../engine/tools/view-data/types';
import { refusalOf, send } from './messages';
import type { Answer, Question } from './protocol';

/** The questions that are still to be answered. They end when the worker is cancelled. */
export class Questions {
  private readonly waiting: Question[] = [];
  private wake?: () => void;

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener('abort', () => this.wake?.());
  }

  add(question: Question): void {
    this.waiting.push(question);
    this.wake?.();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Question> {
    while (!this.signal.aborted) {
      const question = this.waiting.shift();
      if (question) yield question;
      else await new Promise<void>((resolve) => (this.wake = resolve));
    }
  }
}

export async function serveView(launch: Launch, subject: Subject, questions: Questions): Promise<void> {
  const onWarning = (message: string): void =>
    send({ kind: 'warning', message: message.replace(/ Give it with --set .*/, '') });
  return viewData(launch, await withFormat(launch, subject, onWarning), {
    onSettings: (settings, areMissing) => send({ kind: 'settings', settings, areMissing }),
    onWarning,
    async use(view, trace) {
      for await (const question of questions)
        send(await answerTo(question, view, trace).catch((error: unknown) => refusalOf(error, launch.project)));
    },
  });
}

async function answerTo(question: Question, ...[view, trace]: Parameters<Viewer['use']>): Promise<Answer> {
  switch (question.kind) {
    case 'page':
      return { kind: 'page', page: await view.page(question.choice, question.offset, question.isCounted) };
    case 'profile':
      return { kind: 'profile', profile: await view.profile(question.choice) };
    case 'trace':
      return { kind: 'traces', ...(await trace(question.values)) };
    case 'export':
      return { kind: 'exported', rows: await view.export(question.choice, question.path, question.style) };
  }
}
