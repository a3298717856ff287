import * as vscode from 'vscode';
import { counted } from '../../engine/syntax/counted';
import type { Traces } from '../../engine/tools/debug/types';
import type { Study } from '../../engine/tools/profile/types';
import type { Choice, ExportStyle, Page, Subject } from '../../engine/tools/view-data/types';
import type { ProjectInfo, Stamps } from '../../server/language/protocol';
import type { Answer, Matter, Question } from '../../server/worker/protocol';
import type { PaneState } from '../../webview/messages';
import { asText, uriIn } from '../files';
import type { Services } from '../services';
import { isEdited, stampsOf } from '../stamps';
import { RowSource, type News } from './row-source';
import { fileOf } from './subjects';

const EVERYTHING: Choice = { filters: [], sort: [] };

const EXPORTS: readonly (vscode.QuickPickItem & { readonly style: ExportStyle })[] = [
  { label: 'CSV', description: 'every value exactly as it is', style: 'csv' },
  { label: 'CSV for a spreadsheet', description: 'text such as =1+1 gets an apostrophe', style: 'spreadsheet' },
  { label: 'Parquet', description: 'with the types', style: 'parquet' },
];

/** What one grid shows. */
export class Pane {
  private static count = 0;
  state: PaneState;
  private source?: RowSource;
  private stamps?: Promise<Stamps>;

  constructor(
    private readonly services: Services,
    readonly project: ProjectInfo,
    readonly subject: Subject,
    title: string,
    private readonly onChange: () => void,
    choice = EVERYTHING,
  ) {
    this.state = {
      id: ++Pane.count,
      title,
      isLink: 'link' in subject,
      choice,
      settings: [],
      areMissing: false,
      warnings: [],
    };
  }

  async page(choice: Choice, offset: number, isCounted = false): Promise<void> {
    const { page: shown, profile, outcome } = this.state;
    const isSameRows = JSON.stringify(choice.filters) === JSON.stringify(this.state.choice.filters);
    const isOtherFigure = JSON.stringify(choice.figure) !== JSON.stringify(this.state.choice.figure);
    this.update({ choice, profile: isSameRows ? profile : undefined, outcome: isSameRows ? outcome : undefined });
    // The rows of another figure would pass for those of this one.
    if (isOtherFigure) this.update({ page: shown && { ...shown, rows: [] } });
    const answer = await this.show({ kind: 'page', choice, offset, isCounted });
    // The rows of an earlier filter would pass for those of this one.
    if (answer?.kind === 'refusal') this.update({ page: shown && { ...shown, rows: [], total: undefined } });
    if (answer?.kind !== 'page') return;
    // A choice goes by the columns' positions, which an edit may have changed.
    const namesOf = ({ columns }: Page): string => JSON.stringify(columns.map(({ name }) => name));
    const hasMoved = shown && choice !== EVERYTHING && namesOf(shown) !== namesOf(answer.page);
    this.update({ page: hasMoved ? undefined : answer.page });
    if (hasMoved) await this.page(EVERYTHING, 0);
  }

  async profile(): Promise<void> {
    const answer = await this.show({ kind: 'profile', choice: this.state.choice });
    if (answer?.kind === 'profile') this.update({ profile: answer.profile });
  }

  async study(study: Study): Promise<void> {
    const answer = await this.consult({ kind: 'study', study });
    if (answer?.kind === 'outcome') this.update({ outcome: answer.outcome });
  }

  /** Asks about the rows that the filters keep. A refusal is shown in the pane. */
  consult(matter: Matter): Promise<Answer | undefined> {
    return this.show({ ...matter, choice: this.state.choice });
  }

  /** Reads the project's files and the rows again. */
  refresh(): void {
    this.close();
    this.update({ profile: undefined, outcome: undefined, warnings: [], areMissing: false });
    void this.page(this.state.choice, 0);
  }

  async noticeEdits(): Promise<void> {
    const { stamps } = this;
    const isStale = stamps && isEdited(await this.stampsNow(), await stamps);
    if (stamps === this.stamps && isStale !== this.state.isStale) this.update({ isStale });
  }

  /** The sort or the filter goes too, since without a grid it could not be taken back. */
  cancel(): void {
    this.source?.cancel();
    this.source = undefined;
    this.update({
      choice: EVERYTHING,
      progress: undefined,
      page: undefined,
      profile: undefined,
      outcome: undefined,
      error: { message: 'Cancelled.' },
    });
  }

  close(): void {
    this.source?.release();
    this.source = undefined;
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
    if (!style || !file) return;
    const answer = await this.ask({ kind: 'export', choice: this.state.choice, path: file.fsPath, style });
    if (answer.kind === 'exported')
      void vscode.window.showInformationMessage(asText(`Exported ${counted(answer.rows, 'row')} to ${file.fsPath}.`));
    if (answer.kind === 'refusal')
      void vscode.window.showErrorMessage(asText(`Nothing was exported. ${answer.message}`));
  }

  /** `row` counts within the page. */
  async trace(row: number): Promise<Traces> {
    const { choice, page } = this.state;
    const answer = await this.ask({ kind: 'trace', choice, values: page?.rows[row] ?? [] });
    if (answer.kind === 'traces') return answer;
    throw new Error(answer.kind === 'refusal' ? answer.message : answer.kind);
  }

  private stampsNow(): Promise<Stamps> {
    return stampsOf(this.services.server, uriIn(this.project.folder, fileOf(this.project, this.subject)));
  }

  private get memoryKey(): string {
    return `view data ${this.project.folder} ${'dataflow' in this.subject ? this.subject.dataflow : ''}`;
  }

  private get remembered(): Readonly<Record<string, string>> {
    return this.services.context.workspaceState.get(this.memoryKey, {});
  }

  /** Gives no answer once another choice has been made, or the rows are being read again. */
  private async show(question: Question): Promise<Answer | undefined> {
    this.update({ error: undefined });
    const asked = this.ask(question);
    const { source } = this;
    const answer = await asked;
    if (source !== this.source || question.choice !== this.state.choice) return undefined;
    if (answer.kind === 'refusal' && !this.state.areMissing) {
      const { subject } = this;
      const hasBadRows = answer.failureClass === 'file_format' && 'file' in subject && !subject.only;
      this.update({ error: { ...answer, hasBadRows } });
    }
    return answer;
  }

  private async ask(question: Question): Promise<Answer> {
    const source = (this.source = this.source && !this.source.isGone ? this.source : this.start());
    this.update({ progress: -1 });
    const answer = await source.ask(question);
    if (source === this.source && !source.isBusy) this.update({ progress: undefined });
    return answer;
  }

  private start(): RowSource {
    const { services, project, subject } = this;
    const configuration = services.configurations.of(project);
    const request = {
      kind: 'view',
      folder: project.folder,
      configuration,
      set: Object.entries(this.remembered),
      subject,
    } as const;
    const withTexts = services.projects.unsavedTexts(project).then((texts) => ({ ...request, texts }));
    const source: RowSource = new RowSource(
      services.context,
      withTexts,
      (news) => source === this.source && this.hear(news),
    );
    this.stamps = this.stampsNow();
    this.update({ configuration, isStale: false });
    return source;
  }

  private hear(news: News): void {
    if (news.kind === 'progress') this.update({ progress: this.source?.isBusy ? news.fraction : undefined });
    else if (news.kind === 'warning') this.update({ warnings: [...this.state.warnings, news.message] });
    else {
      const settings = news.settings.map((setting) => ({ ...setting, text: this.remembered[setting.name] }));
      this.update({ settings, areMissing: news.areMissing });
    }
  }

  private update(changes: Partial<PaneState>): void {
    this.state = { ...this.state, ...changes };
    this.onChange();
  }
}
