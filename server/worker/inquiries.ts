import { Failure } from '../../engine/algebra/failure';
import { lineageOf } from '../../engine/analysis/lineage';
import type { ObjectFile } from '../../engine/project/object-files';
import type { Project } from '../../engine/project/project';
import { tableFilesOf } from '../../engine/project/tables';
import type { Launch } from '../../engine/runtime/launch';
import { isError } from '../../engine/syntax/diagnostics';
import { explain, explanationText } from '../../engine/tools/explain';
import { exportLineage } from '../../engine/tools/lineage-export';
import { importTables, listTables } from '../../engine/tools/tables/import';
import { withQueryColumns } from '../../engine/tools/tables/query-columns';
import { reconcile } from '../../engine/tools/tables/reconcile';
import { testText } from '../../engine/tools/unit-tests/create';
import { problemsIn, problemText } from '../../engine/workspace/problems';
import type { Inquiries, Inquiry } from './protocol';

/** Answers a question that needs DuckDB or a datastore. It changes no file of the project: the editor does that. */
export async function answerInquiry(launch: Launch, inquiry: Inquiry): Promise<Inquiries[Inquiry['about']]['answer']> {
  const { project } = launch;
  if (inquiry.about === 'lineage')
    return exportLineage(lineageOf(project, inquiry.request), inquiry.path).then(() => true);
  const object = project.sources.objectIn(inquiry.file);
  if (!object) throw new Failure('execution', `${inquiry.file} is no object of the project.`);
  if (inquiry.about === 'columns') return withQueryColumns(launch, object, inquiry.step);
  requireValid(project, object);
  switch (inquiry.about) {
    case 'sql':
      return explanationText(await explain(launch, object));
    case 'test':
      return testText({ ...launch, set: inquiry.set }, { ...inquiry, dataflow: object });
    case 'tables':
      return listTables(launch, object.name);
    case 'import':
      return importTables(launch, object.name, inquiry.tables);
    case 'drift':
      return reconcile(
        launch,
        object.name.replace(/\..*/s, ''),
        object.kind === 'table' ? [object] : tableFilesOf(object.name, project.sources),
      );
  }
}

function requireValid(project: Project, object: ObjectFile): void {
  const error = problemsIn(project, project.filesNeededBy(object)).find(isError);
  if (error) throw new Failure('execution', `Mend this first: ${problemText(error)}`);
}
