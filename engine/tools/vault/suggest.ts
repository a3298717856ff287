import { Failure } from '../../algebra/failure';
import { nameFrom, stemOf } from '../../designer/names';
import { freeFileFor } from '../../editor/actions/new-files';
import { freeName } from '../../editor/changes';
import { mappingLines, type Yaml } from '../../editor/yaml-text';
import { fileOf, tableKey } from '../../project/tables';
import type { Launch } from '../../runtime/launch';
import { findNamed, namesOf, sameName } from '../../syntax/names';
import { formatText, propose } from '../import-file';
import { basicsOf } from '../profile';
import { mayBeKey } from '../profile/findings';
import { referencesAmong, type Profiled } from '../profile/references';
import { outcomeOf } from '../profile/studies';
import { titleOf } from '../profile/subjects';
import type { FileChanges } from '../tables/types';
import type { DataView, Open } from '../view-data/data-view';
import type { Subject } from '../view-data/types';
import { draftOf, type Found } from './draft';

/** Of so many first columns, each pair is tried as a key. */
const PAIRED = 4;

const NOTES = [
  'This is a draft. See that each hub has the key that the business knows it by.',
  'Give each source that always has all rows `snapshot: true`, and it can have tracking satellites.',
];

/** The vault's file, and those that its sources lack. `known` are the project's files before tables were looked up. */
export async function suggestVault(
  launch: Launch,
  subjects: readonly Subject[],
  open: Open,
  { name, datastore }: { readonly name: string; readonly datastore?: string },
  known: ReadonlySet<string>,
): Promise<FileChanges> {
  const { project } = launch;
  const { sources } = project;
  const [only, other] = sources.all('datastore');
  if (datastore === undefined && (!only || other))
    throw new Failure('execution', "Name the vault's datastore with --datastore.");
  const home = datastore === undefined ? only?.name : project.object('datastore', datastore).name;
  const file = freeFileFor(project, { name, kind: 'vault' });
  const texts: [string, string][] = sources
    .all('table')
    .flatMap((table) => (known.has(table.file) ? [] : [[table.file, sources.text(table.file)]]));

  const all: (Profiled & Omit<Found, 'references'>)[] = [];
  for (const subject of subjects) {
    const title = titleOf(project, subject);
    if ('link' in subject) throw new Failure('execution', `${title} is a step. A vault reads tables and files.`);
    const stem = nameFrom('file' in subject ? stemOf(title) : title.replace(/.*\./, ''));
    const own = freeName(
      stem,
      (each) => findNamed(all, each) ?? ('file' in subject && !subject.format && sources.find('format', each)),
    );
    if ('file' in subject && subject.format === undefined) {
      texts.push([
        freeFileFor(project, { name: own, kind: 'format' }),
        formatText(await propose(subject.file, launch.folder, subject.answers)),
      ]);
    }
    const view = await open(subject);
    const columns = (await basicsOf(view)).filter(({ type }) => !/^(row|list)\(/.test(type));
    const read: Found['read'] =
      'table' in subject ? { table: subject.table } : { file: subject.file, format: subject.format ?? own };
    all.push({ subject, title, name: own, columns, read, key: declaredOf(launch, subject)?.keys ?? [] });
    const last = all.at(-1) as (typeof all)[number];
    if (last.key.length === 0) Object.assign(last, { key: await keyOf(last, view) });
  }

  const seen = await referencesAmong(all, open);
  const found = all.map((each): Found => {
    const declared = (declaredOf(launch, each.subject)?.foreignKeys ?? []).flatMap(({ columns, table, keys }) => {
      const to = all.find(({ subject }) => 'table' in subject && tableKey(subject.table) === tableKey(table));
      const ordered = to?.key.flatMap((key) => columns[keys.findIndex((own) => sameName(own, key))] ?? []);
      return to && ordered?.length === to.key.length ? [{ columns: ordered, to: to.name }] : [];
    });
    const guessed = seen.flatMap(({ from, column, to, key }) => {
      const other = all.find((one) => one === to);
      const isNew = from === each && !declared.some(({ columns }) => columns.includes(column.name));
      return isNew && other?.key.join() === key.name ? [{ columns: [column.name], to: other.name }] : [];
    });
    // A column that fits the keys of several tables is left for a person to place.
    const sure = guessed.filter((one) =>
      guessed.every((other) => other === one || other.columns[0] !== one.columns[0]),
    );
    return { ...each, references: [...declared, ...sure] };
  });
  const lines = mappingLines(new Map<string, Yaml>([['datastore', home ?? ''], ...draftOf(found)]), 1);
  return { texts: [...texts, [file, [...NOTES.map((note) => `# ${note}`), ...lines, ''].join('\n')]], notes: [] };
}

function declaredOf(
  { project: { sources } }: Launch,
  subject: Subject,
): ReturnType<typeof sources.definition<'table'>>['value'] {
  const object = 'table' in subject ? fileOf(subject.table, sources) : undefined;
  return object && sources.definition('table', object).value;
}

/** A name or an amount may be unique by chance, so a key is the first column, or is named like one. */
async function keyOf({ columns }: Profiled, view: DataView): Promise<readonly string[]> {
  const given = columns.filter(({ rows, nulls }) => rows > 0 && nulls === 0);
  const single = given.find((column) => column.distinct === column.rows && (column === columns[0] || mayBeKey(column)));
  if (single) return [single.name];
  const names = namesOf(given.slice(0, PAIRED));
  for (const pair of names.flatMap((first, at) => names.slice(at + 1).map((second) => [first, second]))) {
    const { lines } = await outcomeOf({ kind: 'unique', columns: pair }, view);
    if (findNamed(lines, 'repeated')?.rows === 0) return pair;
  }
  return [];
}
