import * as vscode from 'vscode';
import type { Diagram, FlowLink } from '../../engine/designer/diagram';
import { namesLink } from '../../engine/syntax/links';
import type { DebugMarks, Done } from '../../webview/messages';
import type { Debugging } from '../debug';
import type { Services } from '../services';
import { outerLink, type Crumb } from './trail';

/** The filters of one diagram. Those of a container belong to the dataflow that it is seen within. */
export class LinkFilters {
  constructor(
    private readonly studio: { readonly services: Services; readonly debugging: Debugging },
    private readonly document: vscode.TextDocument,
    private readonly diagram: Diagram,
    private readonly holders: readonly Crumb[],
  ) {}

  /** While a session runs, what it was launched with shows too. */
  async marks(): Promise<DebugMarks['filters']> {
    const { filters, sessions } = this.studio.debugging;
    const [folder, { dataflow }] = [await this.folder(), this];
    if (folder === undefined || !dataflow) return {};
    const marks: Record<string, string> = {};
    for (const link of this.links) {
      const name = await this.nameOf(link);
      const launched = sessions
        .filtersIn(folder)
        .flatMap(([key, condition]) => (namesLink(key, dataflow.name, name) ? condition : []));
      const condition = launched.join(' and ') || filters.on(folder, dataflow.uri, name);
      if (condition) marks[link.id] = condition;
    }
    return marks;
  }

  async edit(id: string): Promise<Done> {
    const { filters } = this.studio.debugging;
    const [folder, { dataflow }, link] = [await this.folder(), this, this.links.find((each) => each.id === id)];
    if (folder === undefined || !dataflow || !link)
      return {
        refusal: 'A container has rows only within a dataflow. Open it from there, with a double click on its step.',
      };
    const name = await this.nameOf(link);
    const condition = await vscode.window.showInputBox({
      title: `Filter on ${name}`,
      prompt:
        'From the next debug session on, only rows that meet this go on, and the run keeps nothing. Leave it empty for no filter.',
      value: filters.on(folder, dataflow.uri, name),
      ignoreFocusOut: true,
    });
    if (condition !== undefined) await filters.set(folder, dataflow.uri, name, condition.trim());
    return {};
  }

  private get links(): readonly FlowLink[] {
    return this.diagram.kind === 'flow' ? this.diagram.links : [];
  }

  private get dataflow(): Crumb | undefined {
    return this.diagram.of === 'container' ? this.holders[0] : { name: this.diagram.name, uri: this.document.uri };
  }

  private async folder(): Promise<string | undefined> {
    return (await this.studio.services.projects.holding(this.document.uri))?.folder;
  }

  private nameOf({ output }: FlowLink): Promise<string> {
    return outerLink(this.studio.services.server, this.holders, output.link);
  }
}
