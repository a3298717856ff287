import { Failure } from '../../engine/algebra/failure';
import { typeName } from '../../engine/algebra/types';
import { lineageOf } from '../../engine/analysis/lineage';
import { tableFilesOf } from '../../engine/project/tables';
import type { Launch } from '../../engine/runtime/launch';
import { score, scorecardNamed } from '../../engine/runtime/quality/scoring';
import { counted } from '../../engine/syntax/counted';
import { explain, explanationText } from '../../engine/tools/explain';
import { exportLineage } from '../../engine/tools/lineage-export';
import { exportGlossary, importGlossary } from '../../engine/tools/quality/glossary-sheet';
import { checkRule, drilledRows, exportDrilledRows, tryRule } from '../../engine/tools/quality/rules';
import { importTables, listTables } from '../../engine/tools/tables/import';
import { withQueryColumns } from '../../engine/tools/tables/query-columns';
import { reconcile } from '../../engine/tools/tables/reconcile';
import { testText } from '../../engine/tools/unit-tests/create';
import { generate } from '../../engine/tools/vault/generate';
import { requireMended } from '../../engine/workspace/problems';
import type { Inquiries, Inquiry } from './protocol';

/** Answers a question that needs DuckDB or a datastore. It changes no file of the project: the editor does that. */
export async function answerInquiry(launch: Launch, inquiry: Inquiry): Promise<Inquiries[Inquiry['about']]['answer']> {
  const { project } = launch;
  if (inquiry.about === 'lineage')
    return exportLineage(lineageOf(project, inquiry.request), inquiry.path).then(() => true);
  const object = project.sources.objectIn(inquiry.file);
  if (!object) throw new Failure('execution', `${inquiry.file} is no object of the project.`);
  if (inquiry.about === 'columns') return withQueryColumns(launch, object, inquiry.step);
  requireMended(project, object);
  switch (inquiry.about) {
    case 'sql':
      return explanationText(await explain(launch, object));
    case 'test':
      return testText({ ...launch, set: inquiry.set }, { ...inquiry, dataflow: object });
    case 'tables':
      return listTables(launch, object.name);
    case 'import':
      return importTables(launch, object.name, inquiry.tables);
    case 'parameters':
      return (project.compile(object).rule?.parameters ?? []).map(({ name, type, fallback }) => ({
        name,
        type: typeName(type),
        isNeeded: !fallback,
      }));
    case 'trial':
      return tryRule(launch, object, inquiry.values);
    case 'bindings':
      return [...(await checkRule(launch, object))].map(
        ([{ name }, { rows, failed }]) => `${name}: ${failed.toLocaleString('en')} of ${counted(rows, 'row')} failed.`,
      );
    case 'score':
      return score(launch, [scorecardNamed(project, object.name)], { isKept: true }).then(() => true);
    case 'failed':
      return drilledRows(launch, inquiry.drill);
    case 'failed file':
      return exportDrilledRows(launch, inquiry.drill, inquiry.path);
    case 'to workbook':
      return exportGlossary(project, object, inquiry.path).then(() => true);
    case 'from workbook':
      return importGlossary(launch, object.name, inquiry.path);
    case 'generation':
      return generate(project, object, inquiry.onEdited);
    case 'drift':
      return reconcile(
        launch,
        object.name.replace(/\..*/s, ''),
        object.kind === 'table' ? [object] : tableFilesOf(object.name, project.sources),
      );
  }
}
