import { basename } from 'node:path/posix';
import * as vscode from 'vscode';
import { failureOf } from '../../engine/algebra/failure';
import { sameName } from '../../engine/syntax/names';
import { textsAt } from '../../engine/workspace/revision';
import { asText } from '../files';
import type { Services } from '../services';
import { isTrusted } from '../worker';

/** A file as a git revision has it. It has no steps where that lacks it. */
export interface Earlier {
  readonly revision: string;
  readonly text: string;
}

export async function askForRevision({ projects }: Services, file: vscode.Uri): Promise<Earlier | undefined> {
  const project = isTrusted() ? await projects.holding(file) : undefined;
  const revision =
    project &&
    (await vscode.window.showInputBox({
      title: 'Compare with Revision',
      prompt: 'A branch, a tag or a commit',
      value: 'HEAD',
    }));
  if (!project || !revision) return undefined;
  try {
    const [, text = 'steps:'] =
      textsAt(project.folder, revision).find(([each]) => sameName(basename(each), basename(file.path))) ?? [];
    return { revision, text };
  } catch (error) {
    return void vscode.window.showErrorMessage(asText(failureOf(error)?.message ?? String(error)));
  }
}
