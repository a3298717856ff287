import * as vscode from 'vscode';
import type { Gesture } from '../../engine/designer/gestures/gesture';
import type { Addition, PaletteItem } from '../../engine/designer/palette';
import type { Span } from '../../engine/syntax/place';
import type { DebugMarks, DesignerCalls, DesignerState, Done } from '../../webview/messages';
import type { Debugging } from '../debug';
import { fileIn, isSame, openText, uriIn } from '../files';
import { formatToRead } from '../import-file';
import { Page } from '../page';
import { chooseDataFile, dataFilesOf, formatOf } from '../projects';
import type { LiveRuns } from '../runs/live-runs';
import type { Services } from '../services';
import { throttled } from '../throttled';
import type { DataPanel } from '../view-data';
import { DiagramBreakpoints } from './breakpoints';
import type { Earlier } from './comparison';
import { OUTSIDE, type Edits } from './edits';
import { HeldTyping } from './held-typing';
import { LinkFilters } from './link-filters';
import { overlayOf } from './run-overlay';
import { holdersIn, outerLink, type Crumb } from './trail';

export interface Arrival {
  readonly trail?: readonly Crumb[];
  /** The place to select. */
  readonly offset?: number;
  /** What to show the differences from. */
  readonly earlier?: Earlier;
}

/** What all diagrams share. */
export interface Studio {
  readonly services: Services;
  readonly runs: LiveRuns;
  readonly data: DataPanel;
  readonly debugging: Debugging;
  readonly edits: Edits;
  show(file: vscode.Uri, arrival: Arrival, column?: vscode.ViewColumn): Promise<void>;
}

const NO_MARKS: DebugMarks = { breakpoints: {}, filters: {} };

const { Command } = vscode.TextEditorSelectionChangeKind;

/** One open diagram. It is drawn anew from the text after every change. */
export class Designer implements vscode.Disposable {
  readonly typing = new HeldTyping((gesture, version) => this.perform(gesture, version));
  private readonly page: Page<DesignerState, DesignerCalls>;
  private readonly listeners: vscode.Disposable[];
  private readonly uri: string;
  private trail: readonly Crumb[] = [];
  private overlays = 0;
  private earlier?: Earlier;
  private revealed?: vscode.Selection;

  constructor(
    private readonly studio: Studio,
    readonly document: vscode.TextDocument,
    readonly panel: vscode.WebviewPanel,
  ) {
    const { context, server, configurations } = studio.services;
    this.uri = document.uri.toString();
    this.page = new Page(context, panel.webview, 'designer', this.calls());
    const drawSoon = throttled(() => this.isShown && this.draw(), 60);
    const listSoon = throttled(() => this.isShown && this.listFiles(), 300);
    this.listeners = [
      this.page,
      vscode.workspace.onDidChangeTextDocument((event) => event.document === document && drawSoon()),
      server.onDidChange(() => [drawSoon(), listSoon()]),
      configurations.onDidChange(drawSoon),
      panel.onDidChangeViewState(() => [drawSoon(), listSoon()]),
      ...[
        studio.runs.onDidChange,
        studio.debugging.sessions.onDidChange,
        studio.debugging.filters.onDidChange,
        vscode.debug.onDidChangeBreakpoints,
      ].map((event) => event(() => this.showRun())),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, selections: [selection], kind }) => {
        const isOwn = selection && kind === Command && this.revealed?.isEqual(selection);
        // One without a kind comes of an edit, as of a gesture.
        if (textEditor.document !== document || !selection || isOwn || kind === undefined) return;
        void this.draw().then(() => this.page.update({ cursor: { offset: document.offsetAt(selection.active) } }));
      }),
    ];
    this.page.update({ trail: [], files: [], cursor: null, run: null, marks: NO_MARKS, comparison: null });
    void this.draw().then(() => this.listFiles());
  }

  dispose(): void {
    for (const listener of this.listeners.splice(0)) listener.dispose();
  }

  private get isShown(): boolean {
    return this.listeners.length > 0 && this.panel.visible;
  }

  private get breakpoints(): DiagramBreakpoints | undefined {
    const { diagram } = this.page.state;
    return diagram ? new DiagramBreakpoints(this.document, diagram) : undefined;
  }

  private get filters(): LinkFilters | undefined {
    const { diagram } = this.page.state;
    return diagram ? new LinkFilters(this.studio, this.document, diagram, holdersIn(this.trail)) : undefined;
  }

  arrive({ trail = [], offset, earlier }: Arrival): void {
    this.earlier = earlier ?? this.earlier;
    if (earlier) void this.draw();
    this.trail = trail;
    const names = trail.map(({ name, step }) => (step === undefined ? name : `${name}.${step}`));
    this.page.update({ trail: names, ...(offset !== undefined && { cursor: { offset } }) });
    void this.showRun();
  }

  private calls(): DesignerCalls {
    const { uri, document, studio } = this;
    const { server, projects, secrets } = studio.services;
    return {
      perform: (gesture, version) => this.typing.perform(gesture, version),
      hold: (gesture, version) => this.typing.hold(gesture, version),
      copy: async (steps) => {
        const copied = (await server.request('rowline/copy', { uri, steps })) ?? { refusal: OUTSIDE };
        if ('refusal' in copied) return copied;
        await vscode.env.clipboard.writeText(copied.text);
        return {};
      },
      paste: async (at, version) =>
        this.perform({ kind: 'paste', text: await vscode.env.clipboard.readText(), at: at ?? undefined }, version),
      additionOf: (dropped) =>
        this.additionOf(vscode.Uri.parse(dropped).with({ scheme: 'file', authority: document.uri.authority })),
      properties: (path, problems) => server.request('rowline/properties', { uri, path, problems }),
      trial: (typing) => server.request('rowline/trial', { uri, typing }),
      columnPath: (link, column) => server.request('rowline/columnPath', { uri, link, column }),
      reveal: (span, opens) => this.reveal(span, opens),
      drillIn: async (file, step) => {
        const project = await projects.holding(document.uri);
        const name = this.page.state.diagram?.name ?? '';
        const crumb = { name, uri: document.uri, step: /\.container\.yaml$/i.test(file) ? step : undefined };
        if (project)
          await studio.show(uriIn(project.folder, file), { trail: [...this.trail, crumb] }, this.panel.viewColumn);
      },
      goBack: async (depth) => {
        const crumb = this.trail[depth];
        if (crumb) await studio.show(crumb.uri, { trail: this.trail.slice(0, depth) }, this.panel.viewColumn);
      },
      viewData: (subject, isBeside) => this.viewData(subject, isBeside),
      execute: () => void vscode.commands.executeCommand('rowline.execute', document.uri),
      generate: () => void vscode.commands.executeCommand('rowline.generateVault', document.uri),
      debug: () => void vscode.commands.executeCommand('rowline.debug', document.uri),
      toggleBreakpoint: (id) => this.breakpoints?.toggle(id),
      editCondition: async (id) => this.breakpoints?.editCondition(id),
      editFilter: async (id) => (await this.filters?.edit(id)) ?? {},
      endComparison: () => {
        this.earlier = undefined;
        void this.draw();
      },
      storeSecret: (name) => secrets.store(document.uri, name),
      saveSvg: async (text) => {
        const defaultUri = vscode.Uri.joinPath(document.uri, '..', `${this.page.state.diagram?.name}.svg`);
        const file = await vscode.window.showSaveDialog({ defaultUri, filters: { SVG: ['svg'] } });
        if (file) await vscode.workspace.fs.writeFile(file, Buffer.from(text));
      },
    };
  }

  private async draw(): Promise<void> {
    const { version } = this.document;
    const { server, projects, configurations } = this.studio.services;
    const project = await projects.holding(this.document.uri);
    const drawing = await server.request('rowline/diagram', {
      uri: this.uri,
      configuration: project && configurations.of(project),
    });
    const { earlier } = this;
    const alterations =
      earlier && (await server.request('rowline/alterations', { uri: this.uri, earlier: earlier.text }));
    const comparison = earlier && alterations ? { revision: earlier.revision, alterations } : null;
    const state = { version, diagram: drawing?.diagram ?? null, palette: drawing?.palette ?? [], comparison };
    if (version >= (this.page.state.version ?? 0)) this.page.update(state);
    await this.showRun();
  }

  private async listFiles(): Promise<void> {
    const project = await this.studio.services.projects.holding(this.document.uri);
    const files = project && this.page.state.diagram?.kind === 'flow' ? await dataFilesOf(project) : [];
    const itemOf = (file: string): PaletteItem => {
      const addition = { kind: 'file', file, format: project && formatOf(project, file) } as const;
      return { group: 'Files', label: file.replace(/.*\//, ''), icon: 'file', help: file, addition };
    };
    this.page.update({ files: files.map(itemOf) });
  }

  /** A file that is to be read needs a format, and a format a file. */
  private async perform(gesture: Gesture, version: number): Promise<Done> {
    const { services, edits } = this.studio;
    const project = await services.projects.holding(this.document.uri);
    if (project && gesture.kind === 'add' && gesture.addition.kind === 'file' && gesture.addition.role === 'source') {
      const { addition } = gesture;
      const file = addition.file ?? (await chooseDataFile(project, `The file to read with ${addition.format}`));
      const format = addition.format ?? (file && (await formatToRead(services, project, file)));
      if (!file || !format) return {};
      this.panel.reveal();
      gesture = { ...gesture, addition: { ...addition, file, format } };
    }
    const done = await edits.perform(this.document, gesture, version);
    await this.draw();
    return done;
  }

  private async additionOf(uri: vscode.Uri): Promise<Addition | null> {
    const project = await this.studio.services.projects.holding(this.document.uri);
    if (!project) return null;
    const file = fileIn(project.folder, uri);
    const { kind, name = '' } = project.objects.find((object) => object.file === file) ?? {};
    if (kind === undefined)
      return /\.ya?ml$/i.test(file) ? null : { kind: 'file', file, format: formatOf(project, file) };
    if (kind === 'datastore') return { kind: 'template table', datastore: name };
    return kind === 'format' ? { kind: 'file', format: name } : { kind: kind === 'table' ? 'table' : 'object', name };
  }

  private async reveal({ start, end }: Span, opens: boolean): Promise<void> {
    const { document } = this;
    if (opens) await openText(document.uri);
    const selection = (this.revealed = new vscode.Selection(document.positionAt(start), document.positionAt(end)));
    for (const editor of vscode.window.visibleTextEditors.filter((each) => isSame(each.document.uri, document.uri))) {
      editor.selection = selection;
      editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  private async viewData(...[subject, isBeside]: Parameters<DesignerCalls['viewData']>): Promise<Done> {
    const { services, data } = this.studio;
    const project = await services.projects.holding(this.document.uri);
    const holders = holdersIn(this.trail);
    if (!project) return { refusal: OUTSIDE };
    if (!subject) await data.command(this.document.uri);
    else if (!('link' in subject)) await data.show(project, subject, isBeside);
    else if (this.page.state.diagram?.of === 'container' && holders.length === 0)
      return {
        refusal: 'A container has rows only within a dataflow. Open it from there, with a double click on its step.',
      };
    else {
      const dataflow = fileIn(project.folder, holders[0]?.uri ?? this.document.uri);
      await data.show(project, { dataflow, link: await outerLink(services.server, holders, subject.link) }, isBeside);
    }
    return {};
  }

  private async showRun(): Promise<void> {
    const [{ diagram }, own] = [this.page.state, ++this.overlays];
    const run = diagram ? await overlayOf(this.studio, this.document, diagram, holdersIn(this.trail)) : null;
    const marks = { filters: (await this.filters?.marks()) ?? {}, breakpoints: this.breakpoints?.marks ?? {} };
    if (own === this.overlays) this.page.update({ run, marks });
  }
}
