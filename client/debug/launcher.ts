import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { sameName } from '../../engine/syntax/names';
import { threadsForBranches } from '../../engine/workspace/threads';
import { SECRETS_VARIABLE, type LaunchArguments } from '../../server/debug/protocol';
import { activeFile, unsavedFiles } from '../files';
import { NO_PROJECT } from '../projects';
import { askForValue, chooseRunnable } from '../runs/questions';
import type { Services } from '../services';
import { isTrusted } from '../worker';
import type { Filters } from './filters';

export const DEBUG_TYPE = 'rowline';

type Configuration = vscode.DebugConfiguration & Partial<LaunchArguments>;

/** Completes what F5 or a launch.json gives, and starts the adapter. */
export class Launcher implements vscode.DebugConfigurationProvider, vscode.DebugAdapterDescriptorFactory {
  constructor(
    private readonly services: Services,
    private readonly filters: Filters,
    /** Puts what is being typed in a diagram into the text. */
    private readonly settle: () => Promise<boolean>,
  ) {}

  /** The command Debug. */
  async start(file = activeFile()): Promise<boolean> {
    const configuration = await this.resolveDebugConfiguration(
      undefined,
      { type: DEBUG_TYPE, request: 'launch', name: '' },
      undefined,
      file,
    );
    return (
      configuration !== undefined &&
      vscode.debug.startDebugging(file && vscode.workspace.getWorkspaceFolder(file), configuration)
    );
  }

  async resolveDebugConfiguration(
    _: unknown,
    given: Configuration,
    __?: unknown,
    file = activeFile(),
  ): Promise<Configuration | undefined> {
    if (!isTrusted()) return undefined;
    if (given.program) return given;
    const runnables = await this.services.server.request('rowline/runnables', {});
    if (runnables.length === 0)
      return void vscode.window.showWarningMessage(`There is nothing to debug. ${NO_PROJECT}`);
    const chosen = await chooseRunnable(runnables, file, 'Debug');
    return (
      chosen && { ...given, type: DEBUG_TYPE, request: 'launch', name: given.name || chosen.name, program: chosen.path }
    );
  }

  async resolveDebugConfigurationWithSubstitutedVariables(
    folder: vscode.WorkspaceFolder | undefined,
    given: Configuration,
  ): Promise<Configuration | undefined> {
    const { server, projects, configurations, context } = this.services;
    if (
      !(await this.settle()) ||
      !(await Promise.all(unsavedFiles().map(async (document) => document.save()))).every(Boolean)
    )
      return undefined;
    const program = vscode.Uri.file(resolve(folder?.uri.fsPath ?? '', given.program ?? ''));
    const project = await projects.holding(program);
    const runnable = (await server.request('rowline/runnables', {})).find(
      ({ path }) => vscode.Uri.file(path).fsPath === program.fsPath,
    );
    // The adapter says what is wrong with it.
    if (!project || !runnable) return given;

    const set = { ...given.set };
    for (const variable of runnable.variables.filter(({ isRequired }) => isRequired)) {
      if (Object.keys(set).some((name) => sameName(name.replace(/^\$?/, '$$'), variable.name))) continue;
      const text = await askForValue(`Debug ${runnable.name}`, runnable, variable, context.workspaceState);
      if (text === undefined) return undefined;
      set[variable.name] = text;
    }
    const drawn = given.noDebug ? {} : await this.filters.forLaunch(project.folder, program);
    if (!drawn) return undefined;
    const filters = { ...drawn, ...given.filters };
    return { configuration: configurations.of(project), ...given, program: program.fsPath, set, filters };
  }

  async createDebugAdapterDescriptor({ configuration }: vscode.DebugSession): Promise<vscode.DebugAdapterDescriptor> {
    const { context, projects, secrets } = this.services;
    const project = await projects.holding(vscode.Uri.file((configuration as Configuration).program ?? ''));
    const env = {
      ...threadsForBranches(),
      ELECTRON_RUN_AS_NODE: '1',
      [SECRETS_VARIABLE]: JSON.stringify(project ? await secrets.of(project) : []),
    };
    return new vscode.DebugAdapterExecutable(process.execPath, [context.asAbsolutePath('dist/debug-adapter.js')], {
      env,
      cwd: project?.folder,
    });
  }
}
