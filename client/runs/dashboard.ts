import { basename } from 'node:path';
import * as vscode from 'vscode';
import { historyCalls } from '../../engine/workspace/run-detail';
import { Page } from '../page';
import type { Services } from '../services';

/** The command Show Dashboard. The page asks for all that it shows. */
export async function showDashboard({ context, projects }: Services): Promise<void> {
  const project = await projects.choose();
  if (!project) return;
  const panel = vscode.window.createWebviewPanel(
    'rowline.dashboard',
    `Runs of ${basename(project.folder)}`,
    vscode.ViewColumn.Active,
  );
  const page = new Page(context, panel.webview, 'dashboard', historyCalls(project.folder));
  panel.onDidDispose(() => page.dispose());
}
