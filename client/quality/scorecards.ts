import * as vscode from 'vscode';
import { counted } from '../../engine/syntax/counted';
import { findNamed, namesOf } from '../../engine/syntax/names';
import type { ScorecardCalls } from '../../engine/tools/quality/types';
import { trendsOf } from '../../engine/workspace/kept-scores';
import type { ProjectInfo } from '../../server/language/protocol';
import type { Inquiries, Inquiry } from '../../server/worker/protocol';
import { inquire } from '../datastores/inquire';
import { asText, uriIn, type Given } from '../files';
import { chooseObject } from '../object-commands';
import { Page } from '../page';
import type { Services } from '../services';

/** The command Show Scorecard. The page asks for all that it shows. */
export async function showScorecard(services: Services, given: Given): Promise<void> {
  const subject = await chooseObject(services, given, ['scorecard'], 'Show Scorecard');
  if (!subject) return;
  const { folder } = subject.project;
  const current = async (): Promise<ProjectInfo> =>
    (await services.projects.all()).find((each) => each.folder === folder) ?? subject.project;
  const objectsOf = async (kind: string): Promise<ProjectInfo['objects']> =>
    (await current()).objects.filter((each) => each.kind === kind);
  const fileOf = async (kind: string, name: string): Promise<string> =>
    findNamed(await objectsOf(kind), name)?.file ?? name;
  const ask = async <K extends Inquiry['about']>(
    inquiry: Inquiry & { readonly about: K },
  ): Promise<Inquiries[K]['answer']> => {
    const reply = await inquire<K>(services, await current(), inquiry);
    if ('refusal' in reply) throw new Error(reply.refusal);
    return reply.answer;
  };
  const panel = vscode.window.createWebviewPanel('rowline.scorecards', 'Scorecards', vscode.ViewColumn.Active, {
    retainContextWhenHidden: true,
  });
  const page = new Page<{ first: string }, ScorecardCalls>(services.context, panel.webview, 'scorecards', {
    trends: async () =>
      trendsOf(folder, namesOf(await objectsOf('scorecard')), services.configurations.of(await current())),
    score: async (name) => ask({ about: 'score', file: await fileOf('scorecard', name) }),
    failedRows: async (drill) => ask({ about: 'failed', file: await fileOf('rule', drill.rule), drill }),
    async exportRows(drill) {
      const path = (
        await vscode.window.showSaveDialog({ defaultUri: uriIn(folder, `${drill.rule}_${drill.binding}.csv`) })
      )?.fsPath;
      if (!path) return;
      const rows = await ask({ about: 'failed file', file: await fileOf('rule', drill.rule), drill, path });
      void vscode.window.showInformationMessage(asText(`Exported ${counted(rows, 'row')} to ${path}.`));
    },
  });
  page.update({ first: subject.object.name });
  panel.onDidDispose(() => page.dispose());
}
