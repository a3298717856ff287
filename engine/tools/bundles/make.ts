import { isMap, isScalar, parseDocument, visit, type Document } from 'yaml';
import { Failure } from '../../algebra/failure';
import { nodesOf } from '../../algebra/traversal';
import { tableName } from '../../algebra/storage';
import { PROJECT_FILE, type ObjectFile } from '../../project/object-files';
import { Project } from '../../project/project';
import { makersByTable, tableKey } from '../../project/tables';
import { isError } from '../../syntax/diagnostics';
import type { Bundle } from '../../workspace/bundle-file';
import { problemsIn, problemText } from '../../workspace/problems';
import { withoutSecrets } from './secrets';

/** A call whose datastore is only known when it runs. */
const OPEN_CALL = /\b(sql|call_procedure)\s*\((?!\s*[\\'"]+\w+[\\'"]+\s*,)/i;

/** The notes say what has been taken out. */
export function bundleOf(project: Project, job: ObjectFile): Bundle & { readonly notes: readonly string[] } {
  const needed = filesFor(project, job);
  const notes: string[] = [];
  const files = new Map(needed.map((file) => [file, withoutSecrets(project, file, (note) => notes.push(note))]));
  const settings = parseDocument(files.get(PROJECT_FILE) ?? '', { schema: 'failsafe' });
  if (dropOtherDatastores(settings, project, needed)) files.set(PROJECT_FILE, settings.toString({ lineWidth: 0 }));
  const error = problemsIn(new Project(files)).find(isError);
  if (error) throw new Failure('execution', `${job.name} would not be valid by itself. ${problemText(error)}`);
  return { job: job.name, files, notes };
}

/** A template table has no file, so it takes a dataflow that makes it to say what it is. */
function filesFor(project: Project, job: ObjectFile): string[] {
  const { sources } = project;
  const files = new Set(project.filesNeededBy(job));
  for (const file of files) {
    if (OPEN_CALL.test(sources.text(file))) for (const each of sources.all('datastore')) files.add(each.file);
    const object = sources.objectIn(file);
    const { runnable } = object?.kind === 'dataflow' ? project.compile(object) : {};
    const nodes = runnable?.kind === 'dataflow' ? nodesOf(runnable.flow.links.map(({ relation }) => relation)) : [];
    const tables = [...nodes, ...(runnable?.kind === 'dataflow' ? runnable.flow.loads : [])].flatMap((each) =>
      each.kind === 'table' && each.table.template ? each.table : [],
    );
    for (const table of tables) {
      const makers = (makersByTable(sources).get(tableKey(tableName(table))) ?? []).map(
        ({ dataflow }) => dataflow.file,
      );
      if (!makers.some((maker) => files.has(maker)))
        for (const each of project.filesUsedBy(makers.slice(0, 1))) files.add(each);
    }
  }
  return [...files].sort();
}

/** Says whether a configuration has named any. */
function dropOtherDatastores(settings: Document, { sources }: Project, files: readonly string[]): boolean {
  let hasDropped = false;
  visit(settings, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || key.value !== 'datastores' || !isMap(value)) return;
      const kept = value.items.filter((item) =>
        files.includes(sources.find('datastore', String(item.key))?.file ?? ''),
      );
      hasDropped ||= kept.length < value.items.length;
      value.items = kept;
    },
  });
  return hasDropped;
}
