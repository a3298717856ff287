import { Failure } from '../../algebra/failure';
import { typeName } from '../../algebra/types';
import { Rewrite } from '../../designer/rewrite';
import { Refusal, textsAfter } from '../../editor/changes';
import { Drafts } from '../../editor/drafts';
import type { ObjectFile } from '../../project/object-files';
import type { Launch } from '../../runtime/launch';
import { inDatastore } from '../../runtime/query';
import { findNamed, nameKey, namesOf, sameName, suggestion } from '../../syntax/names';
import { sqlParts } from '../../syntax/text-parts';
import { textOfKey } from '../../syntax/yaml-tree';
import { environmentOf } from '../../project/environment';
import type { FileChanges, ResultColumns } from './types';

/** The dataflow's or container's text, with the `columns` of a SQL source as its query has them. The file may have errors. */
export async function withQueryColumns(launch: Launch, object: ObjectFile, stepName: string): Promise<FileChanges> {
  const { sources } = launch.project;
  const steps = sources.steps(object);
  const step = findNamed(steps, stepName);
  if (!step)
    throw new Failure('execution', `${object.name} has no step '${stepName}'.${suggestion(stepName, namesOf(steps))}`);
  const [datastore, sql] = ['datastore', 'sql'].map((key) => textOfKey(step.value, key)?.value);
  if (!datastore || !sql) throw new Failure('execution', `${step.name} is no source with a 'datastore' and 'sql'.`);
  const { text, used } = filled(sql, launch);
  const others = launch.set?.filter((each) => !used.has(each));
  const columns = await inDatastore({ ...launch, set: others }, datastore, async (database): Promise<ResultColumns> => {
    if (!(await database.isQuery(text)))
      throw new Failure('database', 'A source takes one SELECT, which changes nothing.');
    // Not every query can stand in brackets, and then it has to be run.
    const result = await database
      .runAsUser(`SELECT * FROM (\n${text.replace(/;\s*$/, '')}\n) q WHERE 1 = 0`, 'read')
      .catch((error: unknown) => {
        if (!(error instanceof Failure) || !error.isCaughtBy(['database'])) throw error;
        return database.runAsUser(text, 'read', 0);
      });
    return result?.columns ?? [];
  });
  const odd = columns.find(
    ({ name }, at) => name === '' || columns.findIndex((other) => sameName(other.name, name)) < at,
  );
  if (odd)
    throw new Failure(
      'database',
      `The query has ${odd.name ? `two columns '${odd.name}'` : 'a column without a name'}. Name it with AS.`,
    );

  const drafts = new Drafts([[object.file, sources.text(object.file)]]);
  try {
    const { change } = Rewrite.of(drafts, object.file, (rewrite) => {
      const path = ['steps', step.name, 'columns'];
      const old = rewrite.at(path);
      const known = old?.kind === 'map' ? old.entries.map(({ key }) => key.value) : [];
      if (known.length === 0)
        return rewrite.set(path, new Map(columns.map(({ name, type }) => [name, typeName(type)])), { levels: 1 });
      // What the user has declared stays as it is.
      for (const { name, type } of columns)
        if (!known.map(nameKey).includes(nameKey(name))) rewrite.set([...path, name], typeName(type));
      for (const name of known) if (!findNamed(columns, name)) rewrite.remove([...path, name]);
    });
    return { texts: [...textsAfter(drafts, change)].map(([file, written = '']) => [file, written]), notes: [] };
  } catch (error) {
    throw error instanceof Refusal ? new Failure('execution', error.message) : error;
  }
}

/** A quoted variable that is not set is NULL, since no row is needed. */
function filled(sql: string, { project, configuration, set = [] }: Launch): { text: string; used: Set<unknown> } {
  const { substitutions } = environmentOf(project.sources, configuration);
  const used = new Set<unknown>();
  const parts = sqlParts(sql, (start, end) => ({ start, end })).map((part) => {
    if (typeof part === 'string') return part;
    const given = set.findLast(([name]) => sameName(name.replace(/^\$+/, ''), part.name.replace(/^\$+/, '')));
    if (!part.name.startsWith('$$')) used.add(given);
    const value = given?.[1] ?? substitutions.get(nameKey(part.name));
    if (part.quoted) return value === undefined ? 'NULL' : `'${value.replaceAll("'", "''")}'`;
    if (value === undefined)
      throw new Failure(
        'execution',
        `${part.name} is part of the SQL. Give it with --set ${part.name.replace(/^\$+/, '')}=….`,
      );
    return value;
  });
  return { text: parts.join(''), used };
}
