import type { Launch } from '../../engine/runtime/launch';
import { namesOf } from '../../engine/syntax/names';
import { withFormat } from '../../engine/tools/import-file/unformatted';
import { profileOf } from '../../engine/tools/profile';
import { keep, profilesOf } from '../../engine/tools/profile/kept';
import { outcomeOf } from '../../engine/tools/profile/studies';
import { titleOf } from '../../engine/tools/profile/subjects';
import type { Profile } from '../../engine/tools/profile/types';
import { adviceOn } from '../../engine/tools/quality/advisor';
import { cleansingDraft } from '../../engine/tools/quality/cleansing-draft';
import { viewData, type Viewer } from '../../engine/tools/view-data';
import type { Choice, Subject } from '../../engine/tools/view-data/types';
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
      const answerTo = answerer(launch, subject, view, trace);
      for await (const question of questions)
        send(await answerTo(question).catch((error: unknown) => refusalOf(error, launch.project)));
    },
  });
}

function answerer(
  launch: Launch,
  subject: Subject,
  ...[view, trace]: Parameters<Viewer['use']>
): (question: Question) => Promise<Answer> {
  let whole: Profile | undefined;
  // Only a profile of all rows is kept, and only once, or it would be compared with itself.
  const profiled = async ({ filters }: Choice): Promise<Profile> => {
    if (filters.some((filter) => filter.trim() !== '')) return profileOf(view, filters);
    if (whole) return whole;
    const { rows, columns } = await profileOf(view);
    return (whole = { rows, ...keep(profilesOf(launch, subject), columns) });
  };
  return async (question) => {
    const { choice } = question;
    switch (question.kind) {
      case 'page':
        return { kind: 'page', page: await view.page(choice, question.offset, question.isCounted) };
      case 'profile':
        return { kind: 'profile', profile: await profiled(choice) };
      case 'advice': {
        const { columns } = await profiled(choice);
        return {
          kind: 'advice',
          advice: adviceOn(launch.project, { subject, title: titleOf(launch.project, subject), columns }),
        };
      }
      case 'study':
        return { kind: 'outcome', outcome: await outcomeOf(question.study, view, choice.filters) };
      case 'columns':
        return { kind: 'columns', names: namesOf((await view.open(question.of)).columns) };
      case 'draft':
        return { kind: 'draft', text: await cleansingDraft(view, question.column, choice.filters) };
      case 'trace':
        return { kind: 'traces', ...(await trace(question.values)) };
      case 'export':
        return { kind: 'exported', rows: await view.export(choice, question.path, question.style) };
    }
  };
}
