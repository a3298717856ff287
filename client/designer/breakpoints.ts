import * as vscode from 'vscode';
import type { Diagram, JobNode } from '../../engine/designer/diagram';
import { spotsAt, type Stoppable } from '../../engine/syntax/spot-lines';
import type { DebugMarks } from '../../webview/messages';
import { isSame } from '../files';

/** A part of the text, with the nodes or links that it stands for. */
interface Drawn extends Stoppable {
  readonly ids: readonly string[];
  /** The one among them that is written here. */
  readonly own?: string;
}

/** The breakpoints of a text as its diagram has them. They are VS Code's own, so the margin shows the same. */
export class DiagramBreakpoints {
  private readonly spots: readonly Drawn[];

  constructor(
    private readonly document: vscode.TextDocument,
    diagram: Diagram,
  ) {
    this.spots = spotsOf(diagram);
  }

  get marks(): DebugMarks['breakpoints'] {
    return Object.fromEntries(
      this.all.flatMap((breakpoint) => {
        const { enabled, condition, hitCondition, logMessage, location } = breakpoint;
        const terms = [condition, hitCondition && `hit ${hitCondition}`, logMessage && `log ${logMessage}`]
          .filter(Boolean)
          .join(', ');
        return this.idsAt(location.range.start).map((id) => [id, { isEnabled: enabled, terms }]);
      }),
    );
  }

  on(id: string): vscode.SourceBreakpoint[] {
    return this.all.filter(({ location }) => this.idsAt(location.range.start).includes(id));
  }

  toggle(id: string): void {
    const existing = this.on(id);
    if (existing.length > 0) vscode.debug.removeBreakpoints(existing);
    else this.add(id);
  }

  async editCondition(id: string): Promise<void> {
    const [first] = this.on(id);
    const prompt = 'It stops where this holds, such as amount > 100. Leave it empty to stop each time.';
    const condition = await vscode.window.showInputBox({
      title: 'Stop on a Condition',
      prompt,
      value: first?.condition,
      ignoreFocusOut: true,
    });
    if (condition === undefined) return;
    vscode.debug.removeBreakpoints(first ? [first] : []);
    this.add(id, condition.trim() || undefined, first);
  }

  private add(id: string, condition?: string, like?: vscode.SourceBreakpoint): void {
    const spot = this.spots.find(({ own }) => own === id);
    if (!spot) return;
    const exact = this.document.positionAt(spot.span.start);
    const line = exact.with({ character: 0 });
    const isAlone = this.idsAt(line).join() === spot.ids.join();
    const location = like?.location ?? new vscode.Location(this.document.uri, isAlone ? line : exact);
    vscode.debug.addBreakpoints([
      new vscode.SourceBreakpoint(location, true, condition, like?.hitCondition, like?.logMessage),
    ]);
  }

  private get all(): vscode.SourceBreakpoint[] {
    return vscode.debug.breakpoints
      .filter((each) => each instanceof vscode.SourceBreakpoint)
      .filter(({ location }) => isSame(location.uri, this.document.uri));
  }

  private idsAt({ line, character }: vscode.Position): string[] {
    return spotsAt(this.spots, this.document.getText(), line + 1, character > 0 ? character + 1 : undefined).flatMap(
      ({ ids }) => ids,
    );
  }
}

function spotsOf(diagram: Diagram): Drawn[] {
  const step = ({ id, span }: Pick<JobNode, 'id' | 'span'>): Drawn => ({ kind: 'step', span, ids: [id], own: id });
  const within = (node: JobNode): Drawn[] => [
    step({ ...node, span: { ...node.span, start: node.head.start } }),
    ...node.lanes.flatMap(({ steps }) => steps.flatMap(within)),
  ];
  if (diagram.kind !== 'flow') return diagram.kind === 'job' ? diagram.lane.steps.flatMap(within) : [];
  const linesOf = (output: string): string[] =>
    diagram.links.filter((link) => link.output.id === output).map(({ id }) => id);
  const steps = diagram.nodes.filter(({ path }) => path[0] === 'steps');
  const named = steps.flatMap(({ id, outputs }) =>
    outputs.flatMap(({ id: output, head }): Drawn[] =>
      head ? [{ kind: 'link', span: head, ids: linesOf(output).length > 0 ? linesOf(output) : [id] }] : [],
    ),
  );
  return [
    ...steps.map(step),
    ...named,
    ...diagram.links.map(({ id, span, output }): Drawn => ({ kind: 'link', span, ids: linesOf(output.id), own: id })),
  ];
}
