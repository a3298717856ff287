import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { Failure } from '../../algebra/failure';
import { isMapping, lineEndOf, mappingLines, yamlOf, type Yaml } from '../../editor/yaml-text';
import { namespaceOf, type ObjectFile } from '../../project/object-files';
import { Project } from '../../project/project';
import type { Vault } from '../../project/vault/model';
import { isError } from '../../syntax/diagnostics';
import { sameName } from '../../syntax/names';
import { valueOfKey } from '../../syntax/yaml-tree';
import { problemsIn, problemText, requireMended } from '../../workspace/problems';
import type { FileChanges } from '../tables/types';
import { objectsOf } from './job';
import type { Generated } from './writing';

/** What becomes of a file that someone has edited, where the vault now says something else. */
export type OnEdited = 'refuse' | 'keep' | 'replace';

export interface Generation extends FileChanges {
  /** With `refuse`, nothing is to be written while there are any. */
  readonly edited: readonly string[];
}

/** A file's first line. Its 1 is the version of this form, and the digest that of the lines below it. */
const MARK = /^# Generated from the vault (\S+) \(1:([\da-f]{12})\).*\r?\n/;

const GO_ON = 'Go on with a later load date, rather than repeat the last.';

/** The changes that make the project have just what the vault stands for. */
export function generate(project: Project, object: ObjectFile, onEdited: OnEdited): Generation {
  const { sources } = project;
  requireMended(project, object);
  const wanted = new Map<string, string | undefined>();
  const isOwn = (file: string): boolean => {
    const [, owner] = MARK.exec(sources.text(file)) ?? [];
    return owner !== undefined && (sameName(owner, object.name) || !sources.find('vault', owner));
  };
  for (const each of objectsOf(project.compile(object).vault as Vault, sources.tree(object.file).root)) {
    const earlier = sources.find(namespaceOf(each.kind), each.name)?.file;
    if (earlier !== undefined && !isOwn(earlier))
      throw new Failure(
        'execution',
        `${object.name} needs the name ${each.name}, which ${earlier} has. Rename one of the two.`,
      );
    wanted.set(earlier ?? pathOf(each, object), `${mappingLines(each.content as Map<string, Yaml>, 1).join('\n')}\n`);
  }
  for (const file of sources.files) if (!wanted.has(file) && isOwn(file)) wanted.set(file, undefined);

  const changes = {
    texts: [] as [string, string][],
    removed: [] as string[],
    edited: [] as string[],
    notes: [] as string[],
  };
  for (const [file, body] of wanted) {
    const old = sources.text(file);
    const [mark = '', , digest] = MARK.exec(old) ?? [];
    const oldBody = old.slice(mark.length).replaceAll('\r\n', '\n');
    if (sources.has(file) && digest !== digestOf(oldBody) && oldBody !== body && onEdited !== 'replace') {
      const isOutdated = body === undefined || digest !== digestOf(body);
      if (isOutdated && onEdited === 'refuse') changes.edited.push(file);
      else
        changes.notes.push(
          `${file} has been edited, and stays as it is${isOutdated ? ', although the vault has changed' : ''}.`,
        );
      continue;
    }
    const text =
      body &&
      `# Generated from the vault ${object.name} (1:${digestOf(body)}). Change that, and generate again.\n${body}`;
    const own = text?.replaceAll('\n', lineEndOf(old || sources.text(object.file)));
    if (own === old) continue;
    if (own === undefined) changes.removed.push(file);
    else changes.texts.push([file, own]);
    if (sources.has(file) && digest !== digestOf(oldBody) && oldBody !== body)
      changes.notes.push(`The edits of ${file} are replaced.`);
  }
  if (changes.edited.length === 0) changes.notes.push(...consequencesOf(changes, project));
  return changes;
}

function pathOf({ name, kind, folder }: Generated, vault: ObjectFile): string {
  return posix.join(posix.dirname(vault.file), vault.name, folder, `${name}.${kind}.yaml`);
}

function digestOf(body: string): string {
  return createHash('sha256').update(body).digest('hex').slice(0, 12);
}

/** It refuses files that would be faulty, and tells of tables that differ from the stored ones. */
function consequencesOf({ texts, removed = [] }: FileChanges, { sources }: Project): string[] {
  const after = new Project([...sources.files.map((file) => [file, sources.text(file)] as const), ...texts]);
  for (const file of removed) after.sources.set(file, undefined);
  const [error] = problemsIn(
    after,
    texts.map(([file]) => file),
  ).filter(isError);
  if (error)
    throw new Failure(
      'execution',
      `Nothing was generated, because one of the files would have an error. ${problemText(error)}`,
    );
  const shapeIn = (own: typeof sources, table: ObjectFile): string =>
    JSON.stringify(own.definition('table', table).value?.columns.map(({ name, type }) => [name, type]));
  const tables = sources.all('table').flatMap((table) => {
    if (/\.stg_[^.]+$/.test(table.name)) return [];
    if (removed.includes(table.file))
      return `${table.name} is not loaded any more. It stays in the database, with its rows.`;
    if (shapeIn(sources, table) === shapeIn(after.sources, table)) return [];
    return /\.pit_[^.]+$/.test(table.name)
      ? `${table.name} has other columns now. If it is in a database, drop it there, and the next load fills it.`
      : `${table.name} has other columns now. If it is in a database, alter it there. Stored hashes stay as they are. ${GO_ON}`;
  });
  const rekeyed = texts.flatMap(([file]) => {
    const [before, now] = [businessKeysIn(sources, file), businessKeysIn(after.sources, file)];
    const other = [...before].filter(([name, value]) => (now.get(name) ?? value) !== value);
    return other.map(
      ([name]) => `${file} computes ${name} in another way now, which may give other hash keys. ${GO_ON}`,
    );
  });
  return [...tables, ...rekeyed];
}

function businessKeysIn(sources: Project['sources'], file: string): ReadonlyMap<string, Yaml> {
  const root = sources.has(file) ? sources.tree(file).root : undefined;
  const node = ['steps', 'Keyed', 'select'].reduce((own, key) => own && valueOfKey(own, key), root);
  const select = node && yamlOf(node);
  return new Map(select && isMapping(select) ? [...select].filter(([name]) => /_bk\d*$/.test(name)) : []);
}

/** A vault needs the tables of the one that it uses. */
export function usedFirst({ sources }: Project, vaults: readonly ObjectFile[]): ObjectFile[] {
  const depthOf = (vault: ObjectFile | undefined, left = vaults.length): number => {
    const used = vault && left > 0 ? sources.definition('vault', vault).value?.uses : undefined;
    return used ? 1 + depthOf(sources.find('vault', used.value), left - 1) : 0;
  };
  return vaults.toSorted((a, b) => depthOf(a) - depthOf(b));
}
