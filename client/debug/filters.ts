import * as vscode from 'vscode';
import { sameName } from '../../engine/syntax/names';
import { fileIn, uriIn } from '../files';
import type { Services } from '../services';
import { stampsOf } from '../stamps';

interface Filter {
  readonly folder: string;
  /** The dataflow's. */
  readonly file: string;
  readonly link: string;
  readonly condition: string;
}

const KEY = 'debug filters 1';

/** The filters that are set on diagrams. Like breakpoints they belong to the workspace, and are in no file. */
export class Filters {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  constructor(private readonly services: Services) {}

  on(folder: string, dataflow: vscode.Uri, link: string): string | undefined {
    return this.all.find((each) => isOn(each, folder, dataflow, link))?.condition;
  }

  /** An empty condition removes it. */
  set(folder: string, dataflow: vscode.Uri, link: string, condition: string): Promise<void> {
    const others = this.all.filter((each) => !isOn(each, folder, dataflow, link));
    return this.keep(condition ? [...others, { folder, file: fileIn(folder, dataflow), link, condition }] : others);
  }

  clear(): Promise<void> {
    return this.keep([]);
  }

  /** Those of the dataflows that a program runs, as a launch takes them. Nothing, if the user calls the launch off. */
  async forLaunch(folder: string, program: vscode.Uri): Promise<Record<string, string> | undefined> {
    const { server } = this.services;
    const used = await stampsOf(server, program);
    const filters: Record<string, string> = {};
    for (const filter of this.all.filter((each) => each.folder === folder && each.file in used)) {
      const { file, link, condition } = filter;
      const { diagram } = (await server.request('rowline/diagram', { uri: uriIn(folder, file).toString() })) ?? {};
      const [container] = link.includes('/') ? link.split('/') : [];
      const isDrawn =
        diagram?.kind === 'flow' &&
        (container
          ? diagram.nodes.some(({ name }) => sameName(name, container))
          : diagram.links.some(({ output }) => sameName(output.link, link)));
      if (isDrawn) filters[`${diagram.name}.${link}`] = condition;
      else if (!(await this.isGivenUp(filter))) return undefined;
    }
    return filters;
  }

  /** Without its filter a run loads all rows and keeps them, which may come as a surprise. */
  private async isGivenUp({ folder, file, link, condition }: Filter): Promise<boolean> {
    const message = `The filter ${condition} is on ${link}, which ${file} no longer has.`;
    const detail = 'A run without filters keeps what it loads.';
    const answer = await vscode.window.showWarningMessage(message, { modal: true, detail }, 'Remove It and Debug');
    if (answer) await this.set(folder, uriIn(folder, file), link, '');
    return answer !== undefined;
  }

  private get all(): readonly Filter[] {
    return this.services.context.workspaceState.get(KEY, []);
  }

  private async keep(filters: readonly Filter[]): Promise<void> {
    await this.services.context.workspaceState.update(KEY, filters);
    this.changes.fire();
  }
}

function isOn(filter: Filter, folder: string, dataflow: vscode.Uri, link: string): boolean {
  return filter.folder === folder && filter.file === fileIn(folder, dataflow) && sameName(filter.link, link);
}
