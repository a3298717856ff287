import type * as vscode from 'vscode';
import type { Answer, FromWorker, Question, Refusal, ViewRequest } from '../../server/worker/protocol';
import { Worker } from '../worker';

export type News = Extract<FromWorker, { kind: 'progress' | 'warning' | 'settings' }>;

/** The worker that holds a pane's rows. It answers questions in their order. */
export class RowSource {
  /** Whether it can answer no more. */
  isGone = false;
  private readonly worker: Promise<Worker>;
  private readonly waiting: ((answer: Answer) => void)[] = [];
  private exporting: Promise<unknown> = Promise.resolve();

  constructor(context: vscode.ExtensionContext, request: Promise<ViewRequest>, onNews: (news: News) => void) {
    let refusal: Refusal | undefined;
    const receive = (message: FromWorker): void => {
      if (message.kind === 'refusal') refusal = message;
      if (message.kind === 'progress' || message.kind === 'warning' || message.kind === 'settings') onNews(message);
      else this.waiting.shift()?.(message as Answer);
    };
    this.worker = request.then((ready) => new Worker(context, ready, receive));
    void this.worker.then(async ({ ended }) => {
      const message = `The process that held the rows has ended. ${await ended}`;
      this.isGone = true;
      for (const answer of this.waiting.splice(0)) answer(refusal ?? { kind: 'refusal', message });
    });
  }

  get isBusy(): boolean {
    return this.waiting.length > 0;
  }

  ask(question: Question): Promise<Answer> {
    const answer = new Promise<Answer>((resolve) => this.waiting.push(resolve));
    if (question.kind === 'export') this.exporting = answer;
    void this.worker.then((worker) => worker.send(question));
    return answer;
  }

  /** It is no longer looked at, but an export goes on to its end. */
  release(): void {
    void this.exporting.then(() => this.cancel());
  }

  cancel(): void {
    void this.worker.then((worker) => worker.cancel());
  }
}
