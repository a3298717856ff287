import * as vscode from 'vscode';
import { counted } from '../../engine/syntax/counted';
import type { Choice, ExportStyle, Subject } from '../../engine/tools/view-data/types';
import type { ProjectInfo } from '../../server/language/protocol';
import type { Answer, FromWorker, Question } from '../../server/worker/protocol';
import type { PaneState } from '../../webview/messages';
import { asText, uriIn } from '../files';
import type { Services } from '../services';
import { Worker } from '../worker';

const EVERYTHING: Choice = { filters: [], sort: [] };

const EXPORTS: readonly (vscode.QuickPickItem & { readonly style: ExportStyle })[] = [
  { label: 'CSV', description: 'every value exactly as it is', style: 'csv' },
  { label: 'CSV for a spreadsheet', description: 'text such as =1+1 gets an apostrophe', style: 'spreadsheet' },
  { label: 'Parquet', description: 'with the types', style: 'parquet' },
];

/** One grid, with the worker that holds its rows. */
export class Pane {
  private static count = 0;
  state: PaneState;
  private worker?: Promise<Worker>;
  /** Those that the worker has not answered yet. */
  private questions: Question[] = [];

  constructor(
    private readonly services: Services,
    readonly project: ProjectInfo,
    private readonly subject: Subject,
    title: string,
    private readonly onChange: () => void,
  ) {
    this.state = { id: ++Pane.count, title, choice: EVERYTHING, settings: [], areMissing: false, warnings: [] };
  }

  page(choice: Choice, offset: number, isCounted = false): void {
    const isSameRows = JSON.stringify(choice.filters) === JSON.stringify(this.state.choice.filters);
    this.update({ choice, profile: isSameRows ? this.state.profile : undefined });
    this.ask({ kind: 'page', choice, offset, isCounted });
  }

  profile(): void {
    this.ask({ kind: 'profile', choice: this.state.choice });
  }

  /** Reads the files again. The columns may be others now, so a choice holds only for those that still have their names. */
  refresh(): void {
    this.stop();
    this.update({ profile: undefined, warnings: [] });
    this.page(this.state.choice, 0);
  }

  /** The sort or the filter goes too, since without a grid it could not be taken back. */
  cancel(): void {
    this.stop();
    this.update({
      choice: EVERYTHING,
      progress: undefined,
      page: undefined,
      profile: undefined,
      error: { message: 'Cancelled.' },
    });
  }

  stop(): void {
    void this.worker?.then((worker) => worker.cancel());
    [this.worker, this.questions] = [undefined, []];
  }

  async set(texts: Readonly<Record<string, string>>): Promise<void> {
    await this.services.context.workspaceState.update(this.memoryKey, { ...this.remembered, ...texts });
    this.refresh();
  }

  async export(): Promise<void> {
    const { style } =
      (await vscode.window.showQuickPick(EXPORTS, { title: 'Export the rows that the filters keep' })) ?? {};
    const name = `${this.state.title.replace(/[^\p{L}\p{N}]+/gu, '_')}.${style === 'parquet' ? 'parquet' : 'csv'}`;
    const file = style && (await vscode.window.showSaveDialog({ defaultUri: uriIn(this.project.folder, name) }));
    if (style && file) this.ask({ kind: 'export', choice: this.state.choice, path: file.fsPath, style });
  }

  private get memoryKey(): string {
    return `view data ${this.project.folder} ${'dataflow' in this.subject ? this.subject.dataflow : ''}`;
  }

  private get remembered(): Readonly<Record<string, string>> {
    return this.services.context.workspaceState.get(this.memoryKey, {});
  }

  private ask(question: Question): void {
    this.questions.push(question);
    this.update({ progress: -1, error: undefined });
    void (this.worker ??= this.start()).then((worker) => worker.send(question));
  }

  private start(): Promise<Worker> {
    const { services, project, subject } = this;
    const configuration = services.configurations.of(project);
    this.update({ configuration });
    const started: Promise<Worker> = services.projects.unsavedTexts(project).then((texts) => {
      const set = Object.entries(this.remembered);
      const request = { kind: 'view', folder: project.folder, configuration, set, texts, subject } as const;
      const worker = new Worker(
        services.context,
        request,
        (message) => this.worker === started && this.receive(message),
      );
      void worker.ended.then((complaints) => this.worker === started && this.gone(complaints));
      return worker;
    });
    return started;
  }

  private gone(complaints: string): void {
    const { error, areMissing } = this.state;
    [this.worker, this.questions] = [undefined, []];
    const unexpected = areMissing ? undefined : { message: `The process that held the rows has ended. ${complaints}` };
    this.update({ progress: undefined, page: undefined, profile: undefined, error: error ?? unexpected });
  }

  private receive(message: FromWorker): void {
    if (message.kind === 'progress')
      this.update({ progress: this.questions.length > 0 ? message.fraction : undefined });
    else if (message.kind === 'warning') this.update({ warnings: [...this.state.warnings, message.message] });
    else if (message.kind === 'settings') {
      const settings = message.settings.map((setting) => ({ ...setting, text: this.remembered[setting.name] }));
      this.update({ settings, areMissing: message.areMissing });
    } else if (['page', 'profile', 'exported', 'refusal'].includes(message.kind)) this.answered(message as Answer);
  }

  private answered(answer: Answer): void {
    const question = this.questions.shift();
    const { choice, page: shown } = this.state;
    const progress = this.questions.length > 0 ? -1 : undefined;
    if (answer.kind === 'exported' && question?.kind === 'export')
      void vscode.window.showInformationMessage(asText(`Exported ${counted(answer.rows, 'row')} to ${question.path}.`));
    if (answer.kind === 'refusal') {
      // The rows of an earlier filter would pass for those of this one.
      const page = shown && question?.kind === 'page' ? { ...shown, rows: [], total: undefined } : shown;
      return this.update({ progress, error: answer, page });
    }
    if (question?.choice !== choice || answer.kind === 'exported') return this.update({ progress });
    if (answer.kind === 'profile') return this.update({ progress, profile: answer.profile });
    const namesOf = (page: typeof shown): string => JSON.stringify(page?.columns.map(({ name }) => name));
    const hasMoved = shown && namesOf(shown) !== namesOf(answer.page) && choice !== EVERYTHING;
    this.update({ progress, page: hasMoved ? undefined : answer.page, error: undefined });
    if (hasMoved) this.page(EVERYTHING, 0);
  }

  private update(changes: Partial<PaneState>): void {
    this.state = { ...this.state, ...changes };
    this.onChange();
  }
}
