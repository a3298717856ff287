import * as vscode from 'vscode';
import type { ProjectInfo } from '../server/language/protocol';
import { asText } from './files';
import type { Projects } from './projects';

/** What `{ secret: NAME }` stands for. Each project has its own, so that none can read another's. */
export class Secrets {
  constructor(
    private readonly storage: vscode.SecretStorage,
    private readonly projects: Projects,
  ) {}

  async of(project: ProjectInfo): Promise<[name: string, value: string][]> {
    const values = await Promise.all(project.secrets.map(async (name) => this.storage.get(keyOf(project, name))));
    return project.secrets.flatMap((name, at) => (values[at] === undefined ? [] : [[name, values[at]]]));
  }

  async store(file?: vscode.Uri, given?: string): Promise<void> {
    const project = await this.projects.choose(file);
    const name = given ?? (project && (await askForName(project)));
    if (!project || !name) return;
    const prompt = "It is kept in VS Code's secret storage, and in no file.";
    const value = await vscode.window.showInputBox({
      title: `Secret ${name}`,
      prompt,
      password: true,
      ignoreFocusOut: true,
    });
    if (value === undefined) return;
    await this.storage.store(keyOf(project, name), value);
    void vscode.window.showInformationMessage(
      asText(`The secret is stored. A password names it as { secret: ${name} }.`),
    );
  }

  async delete(): Promise<void> {
    const project = await this.projects.choose();
    const name = project && (await askForName(project));
    if (project && name) await this.storage.delete(keyOf(project, name));
  }
}

async function askForName({ secrets }: ProjectInfo): Promise<string | undefined> {
  const another = 'Another name…';
  const chosen =
    secrets.length > 0 ? await vscode.window.showQuickPick([...secrets, another], { title: 'Secret' }) : another;
  if (chosen !== another) return chosen;
  return (await vscode.window.showInputBox({ title: 'Secret', prompt: 'Its name, such as MAIL_PASSWORD' }))?.trim();
}

function keyOf({ folder }: ProjectInfo, name: string): string {
  return JSON.stringify([folder, name]);
}
