import type * as vscode from 'vscode';
import type { Configurations } from './configurations';
import type { LanguageServer } from './language-server';
import type { Projects } from './projects';
import type { Secrets } from './secrets';

/** What most commands and views need. */
export interface Services {
  readonly context: vscode.ExtensionContext;
  readonly server: LanguageServer;
  readonly projects: Projects;
  readonly configurations: Configurations;
  readonly secrets: Secrets;
}
