import { Nulls } from '../../algebra/column';
import { Failure } from '../../algebra/failure';
import { typeName } from '../../algebra/types';
import type { ColumnEntity } from '../../expressions/notes';
import { namespaceOf, PROJECT_FILE, type ObjectFile } from '../../project/object-files';
import type { Drafts } from '../drafts';
import { fileNamed } from '../rename/object';
import { keys, lineEndOf, mappingLines, type Yaml } from '../yaml-text';
import type { Action } from './action';

type NewObject = Pick<ObjectFile, 'name' | 'kind'>;

/** A new object goes where the others of its kind are, or else beside the file that needs it. */
export function fileFor({ sources }: Pick<Drafts, 'sources'>, beside: string, { name, kind }: NewObject): string {
  const like = [sources.objectIn(beside), ...sources.all(namespaceOf(kind))].find((object) => object?.kind === kind);
  return fileNamed({ file: like?.file ?? beside, kind }, name);
}

/** Where an object goes that a user has named. It replaces none. */
export function freeFileFor(project: Pick<Drafts, 'sources'>, { name, kind }: NewObject): string {
  if (name.trim() === '' || !canNameFile(name))
    throw new Failure('execution', `'${name}' cannot be the name of a ${kind}, which is also that of its file.`);
  const taken = project.sources.find(namespaceOf(kind), name);
  if (taken) throw new Failure('execution', `${taken.file} is already there. Choose another name.`);
  return fileFor(project, PROJECT_FILE, { name, kind });
}

export function creating(
  drafts: Drafts,
  beside: string,
  object: NewObject,
  content: ReadonlyMap<string, Yaml>,
  title: string,
): Action[] {
  const file = fileFor(drafts, beside, object);
  if (!canNameFile(object.name) || drafts.sources.has(file)) return [];
  const end = lineEndOf(drafts.text(beside));
  return [{ title, change: { created: new Map([[file, mappingLines(content, 1).join(end) + end]]) } }];
}

export function canNameFile(name: string): boolean {
  return !/[\\/:*?"<>|\p{Cc}]|^\./u.test(name);
}

/** A column is required only if it is sure to have a value. */
export function columnsYaml(columns: readonly ColumnEntity[]): Yaml {
  return new Map(
    columns.map(({ name, type, nulls }): [string, Yaml] => {
      const written = type.kind === 'null' || type.kind === 'unknown' ? 'varchar' : typeName(type);
      return [name, nulls === Nulls.Never ? keys({ type: written, nullable: 'false' }) : written];
    }),
  );
}
