import * as vscode from 'vscode';
import type { Gesture } from '../../engine/designer/gestures/gesture';
import type { Position } from '../../engine/syntax/place';
import type { Done } from '../../webview/messages';
import type { Debugging } from '../debug';
import { activeFile, asText, DIAGRAM, isSame, rangeOf, uriIn } from '../files';
import type { LiveRuns } from '../runs/live-runs';
import type { Services } from '../services';
import type { DataPanel } from '../view-data';
import { askForRevision } from './comparison';
import { Designer, type Arrival } from './designer';
import { Edits } from './edits';

const DRAWN = /\.(job|workflow|dataflow|container)\.yaml$/i;

/** Opens diagrams, and keeps what has to outlive one. */
export class Designers implements vscode.CustomTextEditorProvider {
  readonly edits: Edits;
  private readonly open = new Set<Designer>();
  private readonly arrivals = new Map<string, Arrival>();

  constructor(
    readonly services: Services,
    readonly runs: LiveRuns,
    readonly data: DataPanel,
    readonly debugging: Debugging,
  ) {
    this.edits = new Edits(services);
    const saver = vscode.workspace.onWillSaveTextDocument((event) => {
      if (event.reason === vscode.TextDocumentSaveReason.Manual)
        event.waitUntil(this.settle([...this.open].filter(({ document }) => document === event.document)));
    });
    services.context.subscriptions.push(saver);
  }

  /** Puts what is being typed in a box into the text. It gives whether all of that was taken, and warns if not. */
  async settle(designers: readonly Designer[] = [...this.open]): Promise<boolean> {
    const outcomes = await Promise.all(designers.map(({ typing }) => typing.settle()));
    const [refusal] = outcomes.flatMap((done) => done.refusal ?? []);
    if (refusal) void vscode.window.showWarningMessage(asText(`What you have typed is not in the file. ${refusal}`));
    return refusal === undefined;
  }

  resolveCustomTextEditor(document: vscode.TextDocument, panel: vscode.WebviewPanel): void {
    const designer = new Designer(this, document, panel);
    const key = document.uri.toString();
    designer.arrive(this.arrivals.get(key) ?? {});
    this.arrivals.delete(key);
    this.open.add(designer);
    panel.onDidDispose(() => {
      this.open.delete(designer);
      designer.dispose();
      void this.settle([designer]);
    });
  }

  /** The command Open Diagram. */
  async beside(file = activeFile()): Promise<void> {
    if (!file || !/(\.[a-z]+|rowline)\.yaml$/i.test(file.path))
      return void vscode.window.showWarningMessage(
        'Open a file of a Rowline project first, such as Name.dataflow.yaml.',
      );
    const isTextShown = vscode.window.visibleTextEditors.some(({ document }) => isSame(document.uri, file));
    await this.show(file, {}, isTextShown ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active);
  }

  /** The command Compare with Revision. */
  async compare(file = activeFile()): Promise<void> {
    if (!file || !DRAWN.test(file.path))
      return void vscode.window.showWarningMessage('Open a job, workflow, dataflow or container first.');
    const earlier = await askForRevision(this.services, file);
    if (earlier) await this.show(file, { earlier });
  }

  /** A diagram that is open already stays in its place. */
  async show(file: vscode.Uri, arrival: Arrival, column = vscode.ViewColumn.Active): Promise<void> {
    const designer = [...this.open].find(({ document }) => isSame(document.uri, file));
    if (designer) designer.arrive(arrival);
    else this.arrivals.set(file.toString(), arrival);
    const options = { viewColumn: designer?.panel.viewColumn ?? column, preview: false };
    await vscode.commands.executeCommand('vscode.openWith', file, DIAGRAM, options);
  }

  /** Selects the step that has this place, in its diagram if there is one for its file. */
  async goTo(folder: string, position: Position): Promise<void> {
    const file = uriIn(folder, position.file);
    if (!DRAWN.test(position.file))
      return void (await vscode.window.showTextDocument(file, { selection: rangeOf(position) }));
    const document = await vscode.workspace.openTextDocument(file);
    await this.show(file, { offset: document.offsetAt(rangeOf(position).start) });
  }

  /** Makes a gesture for a command, and shows the object's own properties. */
  async performIn(file: vscode.Uri, gesture: Gesture): Promise<Done> {
    const document = await vscode.workspace.openTextDocument(file);
    await this.show(file, { offset: -1 });
    return this.edits.perform(document, gesture, document.version);
  }
}
