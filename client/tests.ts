import { basename } from 'node:path';
import * as vscode from 'vscode';
import { placeText } from '../engine/workspace/run-events';
import type { TestProblem, TestResult } from '../engine/tools/unit-tests/types';
import { DEBUG_TYPE } from './debug/launcher';
import { rangeOf, uriIn } from './files';
import type { Services } from './services';
import { isTrusted, Worker } from './worker';

/** The projects' tests in the Testing view. A project's item has its folder as its id. */
export class Tests implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController('rowline', 'Rowline');
  private readonly listener: vscode.Disposable;

  constructor(private readonly services: Services) {
    const { controller } = this;
    controller.createRunProfile(
      'Run',
      vscode.TestRunProfileKind.Run,
      (request, token) => this.run(request, token),
      true,
    );
    controller.createRunProfile('Debug', vscode.TestRunProfileKind.Debug, (request) => this.debug(request), true);
    this.listener = services.server.onDidChange(() => this.list());
    void this.list();
  }

  dispose(): void {
    this.listener.dispose();
    this.controller.dispose();
  }

  private async list(): Promise<void> {
    const { controller } = this;
    const projects = (await this.services.projects.all()).map(({ folder, objects }) => {
      const project = controller.items.get(folder) ?? controller.createTestItem(folder, basename(folder));
      const tests = objects
        .filter(({ kind }) => kind === 'test')
        .map(({ name, file }) => {
          const item = project.children.get(file) ?? controller.createTestItem(file, name, uriIn(folder, file));
          item.range = new vscode.Range(0, 0, 0, 0);
          return item;
        });
      project.children.replace(tests);
      return project;
    });
    controller.items.replace(projects.filter(({ children }) => children.size > 0));
  }

  private chosen({ include, exclude = [] }: vscode.TestRunRequest): vscode.TestItem[] {
    const leaves = (item: vscode.TestItem): vscode.TestItem[] =>
      exclude.includes(item) ? [] : item.parent ? [item] : [...item.children].flatMap(([, child]) => leaves(child));
    return (include ?? [...this.controller.items].map(([, item]) => item)).flatMap(leaves);
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    if (!isTrusted()) return;
    const { context, projects } = this.services;
    const [run, items] = [this.controller.createTestRun(request), this.chosen(request)];
    for (const item of items) run.enqueued(item);
    for (const folder of new Set(items.map(({ parent }) => parent?.id ?? ''))) {
      const open = new Map(items.filter(({ parent }) => parent?.id === folder).map((item) => [item.id, item]));
      let cause = '';
      const own = {
        kind: 'tests',
        folder,
        files: [...open.keys()],
        texts: await projects.unsavedTexts({ folder }),
      } as const;
      if (token.isCancellationRequested) break;
      const worker = new Worker(context, own, (message) => {
        if (message.kind === 'refusal') cause = message.message;
        const item = message.kind === 'tested' && open.get(message.result.file);
        if (item && open.delete(item.id)) report(run, item, message.result, folder);
      });
      token.onCancellationRequested(() => worker.cancel());
      const complaints = await worker.ended;
      for (const item of token.isCancellationRequested ? [] : open.values())
        run.errored(item, new vscode.TestMessage(cause || complaints));
    }
    run.end();
  }

  /** The debugger runs the first of them on its rows, and gives no verdict. */
  private async debug(request: vscode.TestRunRequest): Promise<void> {
    const [{ uri, label } = { uri: undefined, label: '' }] = this.chosen(request);
    const configuration = { type: DEBUG_TYPE, request: 'launch', name: label, program: uri?.fsPath };
    if (uri) await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(uri), configuration);
  }
}

function report(
  run: vscode.TestRun,
  item: vscode.TestItem,
  { outcome, seconds, problems, output }: TestResult,
  folder: string,
): void {
  const messageOf = ({ message, position, expected, actual }: TestProblem): vscode.TestMessage => {
    const own =
      expected === undefined
        ? new vscode.TestMessage(message)
        : vscode.TestMessage.diff(message, expected, actual ?? '');
    return Object.assign(own, { location: new vscode.Location(uriIn(folder, position.file), rangeOf(position)) });
  };
  const lines = [...output, ...problems.map(({ position, message }) => `${placeText(position)}: ${message}`)];
  if (outcome === 'passed') lines.push(`${item.label} passed.`);
  // The output is a terminal, which would obey a value's escape codes.
  for (const line of lines)
    run.appendOutput(`${line.replace(/[^\P{Cc}\n]/gu, ' ')}\n`.replaceAll('\n', '\r\n'), undefined, item);
  if (outcome === 'passed') run.passed(item, seconds * 1000);
  else run[outcome === 'failed' ? 'failed' : 'errored'](item, problems.map(messageOf), seconds * 1000);
}
