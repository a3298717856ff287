import * as vscode from 'vscode';
import { titleOf } from '../engine/designer/names';
import type { ServiceTrial } from '../server/language/protocol';
import { Configurations } from './configurations';
import { DatastoreCommands } from './datastores';
import { Debugging } from './debug';
import { Designers } from './designer';
import { DIAGRAM, openText, uriOf, type Given, type LibraryItem } from './files';
import { importDataStage } from './import-datastage';
import { importFile } from './import-file';
import { LanguageServer } from './language-server';
import { Library } from './library';
import { showLineage } from './lineage';
import { chooseNew, NEW_KINDS, newConfiguration, newObject, newVariable } from './new-object';
import { newProject, welcomeIfNew } from './new-project';
import { explain } from './problems';
import { Projects } from './projects';
import { exportGlossary, importGlossary } from './quality/glossary';
import { checkRule, tryRule } from './quality/rules';
import { showScorecard } from './quality/scorecards';
import { generateVault } from './vault';
import { showDashboard } from './runs/dashboard';
import { Executor } from './runs/execute';
import { exportCommand } from './runs/export-command';
import { LiveRuns } from './runs/live-runs';
import { RecentRuns } from './runs/recent-runs';
import { RunPage } from './runs/run-page';
import { Secrets } from './secrets';
import { ServiceServer, withSample } from './service-server';
import type { Services } from './services';
import { Tests } from './tests';
import { throttled } from './throttled';
import { showUsages } from './usages';
import { validateAll, validateCurrent } from './validate';
import { DATA_VIEW, DataPanel } from './view-data';

let running: LanguageServer | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = (running = new LanguageServer(context));
  await server.start();
  const projects = new Projects(server);
  const configurations = new Configurations(context.workspaceState, projects);
  const secrets = new Secrets(context.secrets, projects);
  const services: Services = { context, server, projects, configurations, secrets };
  const [runs, library] = [new LiveRuns(), new Library(services)];
  const debugging = new Debugging(services, runs, () => designers.settle());
  const data = new DataPanel(services, debugging.rows);
  const designers: Designers = new Designers(services, runs, data, debugging);
  const runPage = new RunPage(context, designers);
  const executor = new Executor(services, runs);
  const datastores = new DatastoreCommands(services);
  const serviceServer = new ServiceServer(services);
  const settled =
    <Args extends unknown[]>(command: (...args: Args) => unknown) =>
    async (...args: Args): Promise<unknown> =>
      (await designers.settle()) ? command(...args) : undefined;

  const commands: Readonly<Record<string, (...args: never[]) => unknown>> = {
    importDataStage: (file?: vscode.Uri) => importDataStage(context, file),
    newProject: (folder?: vscode.Uri) => newProject(context, folder),
    validateCurrent: settled((file?: Given) => validateCurrent(server, uriOf(file))),
    validateAll: () => validateAll(server),
    execute: settled((file?: Given) => executor.execute(uriOf(file))),
    recover: settled((file?: Given) => executor.recover(uriOf(file))),
    debug: (file?: Given) => debugging.launcher.start(uriOf(file)),
    traceRow: () => debugging.rows.traceRow(),
    removeFilters: () => debugging.filters.clear(),
    showMonitor: () => runPage.show(runs.latest, 'monitor', vscode.ViewColumn.Beside),
    showDashboard: () => showDashboard(services),
    showLineage: (file?: Given) => showLineage(services, designers, uriOf(file)),
    compareWithRevision: (file?: Given) => designers.compare(uriOf(file)),
    exportExecutionCommand: (file?: Given) => exportCommand(services, uriOf(file)),
    showRun: runPage.show.bind(runPage),
    goToStep: designers.goTo.bind(designers),
    showUsages: (file?: Given) => showUsages(uriOf(file)),
    explain: (code: string) => explain(context, code),
    openDiagram: (file?: Given) => designers.beside(uriOf(file)),
    openText: (file?: Given) => openText(uriOf(file)),
    viewData: settled((file?: Given, link?: unknown) =>
      data.command(file, typeof link === 'string' ? link : undefined),
    ),
    importFile: (file?: Given) => importFile(services, file instanceof vscode.Uri ? file : undefined),
    displayOptimizedSql: settled((file?: Given) => datastores.displaySql(file)),
    testConnection: settled((file?: Given) => datastores.test(file)),
    importTables: settled((file?: Given) => datastores.importTables(file)),
    importTable: ({ datastore, name }: LibraryItem) => datastores.importTables(datastore, name),
    reconcile: settled((file?: Given) => datastores.reconcile(file)),
    fillColumns: settled((file: Given, step: string) => datastores.fillColumns(file, step)),
    generateVault: (file?: Given) => generateVault(services, file),
    tryRule: (file?: Given) => tryRule(services, file),
    checkRule: (file?: Given) => checkRule(services, file),
    showScorecard: (file?: Given) => showScorecard(services, file),
    exportGlossary: (file?: Given) => exportGlossary(services, file),
    importGlossary: (file?: Given) => importGlossary(services, file),
    startServer: settled((file?: Given) => serviceServer.start(uriOf(file))),
    restartLanguageServer: () => server.restart(),
    stopServer: () => serviceServer.stop(),
    tryService: (file: Given, trial: ServiceTrial) =>
      withSample(services, designers, uriOf(file), trial, 'rowline.execute'),
    debugService: (file: Given, trial: ServiceTrial) =>
      withSample(services, designers, uriOf(file), trial, 'rowline.debug'),
    refreshDatabases: () => library.refresh(),
    selectConfiguration: () => configurations.select(),
    storeSecret: () => secrets.store(),
    deleteSecret: () => secrets.delete(),
    new: chooseNew,
    newVariable: () => newVariable(services, designers),
    newConfiguration: () => newConfiguration(services, designers),
    ...Object.fromEntries(
      NEW_KINDS.map((kind) => [`new${titleOf(kind)}`, (file?: Given) => newObject(services, kind, file)]),
    ),
  };
  const kept = { webviewOptions: { retainContextWhenHidden: true } };
  const showProjects = async (): Promise<void> => {
    await vscode.commands.executeCommand('setContext', 'rowline.hasProject', (await projects.all()).length > 0);
    await configurations.show();
  };
  context.subscriptions.push(
    configurations,
    data,
    runPage,
    executor,
    datastores,
    serviceServer,
    new Tests(services),
    ...Object.entries(commands).map(([name, perform]) => vscode.commands.registerCommand(`rowline.${name}`, perform)),
    ...showRuns(services, runs, runPage),
    vscode.window.registerCustomEditorProvider(DIAGRAM, designers, kept),
    vscode.window.registerWebviewViewProvider(DATA_VIEW, data, kept),
    vscode.window.createTreeView('rowline.library', { treeDataProvider: library, dragAndDropController: library }),
    vscode.window.tabGroups.onDidChangeTabs(() => configurations.show()),
    server.onDidChange(showProjects),
  );
  await showProjects();
  void welcomeIfNew(context);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function showRuns({ projects }: Services, runs: LiveRuns, runPage: RunPage): vscode.Disposable[] {
  const recent = new RecentRuns(projects);
  const logs = vscode.workspace.createFileSystemWatcher('**/.rowline{,/runs,/runs/*.jsonl}');
  const refresh = throttled(() => [recent.refresh(), runPage.refresh()], 500);
  const view = vscode.window.createTreeView('rowline.runs', { treeDataProvider: recent });
  // The watcher can miss the logs of another process, such as a schedule's.
  const timer = setInterval(() => view.visible && void recent.isBehind().then((is) => is && recent.refresh()), 3000);
  return [
    new vscode.Disposable(() => clearInterval(timer)),
    logs,
    logs.onDidCreate(refresh),
    logs.onDidChange(refresh),
    logs.onDidDelete(() => recent.refresh(true)),
    runs.onDidChange(refresh),
    view,
  ];
}
