import { Failure } from '../../algebra/failure';
import { Rewrite } from '../../designer/rewrite';
import type { Path } from '../../designer/rewrite/paths';
import { freeFileFor } from '../../editor/actions/new-files';
import { errorsAddedBy, Refusal, textsAfter, type Change } from '../../editor/changes';
import { Drafts } from '../../editor/drafts';
import { isMapping, keys, mappingLines, yamlOf, type Yaml } from '../../editor/yaml-text';
import { APPROVALS, type TermOptions } from '../../project/definitions/glossary';
import type { ObjectFile } from '../../project/object-files';
import type { Project } from '../../project/project';
import type { Launch } from '../../runtime/launch';
import { counted } from '../../syntax/counted';
import { findNamed, nameKey } from '../../syntax/names';
import type { Named } from '../../syntax/schema';
import { entriesIn, itemsIn } from '../../syntax/yaml-tree';
import { readSheet, writeSheet } from '../sheet';
import type { FileChanges } from '../tables/types';

const KEYS = ['definition', 'category', 'synonyms', 'owners', 'approval', 'columns', 'rules'] as const;
type Key = (typeof KEYS)[number];
type Cells = Readonly<Record<Key, string>>;

const HEADER = ['term', ...KEYS].map((key) => key.replace(/^./, (first) => first.toUpperCase()));

export function exportGlossary(project: Project, glossary: ObjectFile, path: string): Promise<void> {
  const rows = termsIn(project, glossary).map(({ name, value }) => [
    name,
    ...KEYS.map((key) => cellsOf(value)[key] || null),
  ]);
  return writeSheet(path, 'Glossary', { names: HEADER, rows });
}

/** Makes the glossary say what the workbook does. Only the values that differ are touched, so comments and layout stay. */
export async function importGlossary(launch: Launch, name: string, workbook: string): Promise<FileChanges> {
  const { project } = launch;
  const { sources } = project;
  const wanted = termsOfRows(await readSheet(launch, workbook, HEADER), workbook);
  const glossary = sources.find('glossary', name);
  const drafts = new Drafts(sources.files.map((file) => [file, sources.text(file)]));
  const known = glossary ? termsIn(project, glossary) : [];
  const gone = known.filter((term) => !findNamed(wanted, term.name));
  const file = glossary?.file ?? freeFileFor(project, { name, kind: 'glossary' });
  const fresh = keys({ terms: new Map(wanted.map((term) => [term.name, yamlOfTerm(term.cells)])) });
  const change: Change = glossary
    ? rewritten(drafts, file, known, gone, wanted)
    : { created: new Map([[file, `${mappingLines(fresh, 2).join('\n')}\n`]]) };
  const errors = errorsAddedBy(drafts, change).map(({ message }) => message);
  if (errors.length > 0)
    throw new Failure('file_format', [`Nothing was imported from ${workbook}.`, ...errors].join('\n'));
  const notes =
    gone.length > 0
      ? [
          `The workbook lacks ${counted(gone.length, 'term')}, now removed: ${gone.map((term) => term.name).join(', ')}.`,
        ]
      : [];
  return { texts: [...textsAfter(drafts, change)].map(([own, text]) => [own, text ?? '']), notes };
}

interface SheetTerm {
  readonly name: string;
  readonly cells: Cells;
}

function rewritten(
  drafts: Drafts,
  file: string,
  known: readonly Named<TermOptions>[],
  gone: readonly Named<TermOptions>[],
  wanted: readonly SheetTerm[],
): Change {
  const work = (rewrite: Rewrite): void => {
    for (const { name, cells } of wanted) {
      const old = findNamed(known, name);
      if (!old) rewrite.set(['terms', name], yamlOfTerm(cells), { levels: 1 });
      for (const key of old ? KEYS.filter((each) => tidied(cellsOf(old.value)[each]) !== cells[each]) : []) {
        const [path, value] = [['terms', old?.name ?? name, key], yamlOfTerm(cells).get(key)];
        amend(rewrite, path, value);
      }
      if (old && tidied(old.name) !== name) rewrite.rekey(['terms', old.name], name);
    }
    for (const { name } of gone) rewrite.remove(['terms', name], true);
  };
  try {
    return Rewrite.of(drafts, file, work).change;
  } catch (error) {
    throw error instanceof Refusal
      ? new Failure('file_format', `${file} cannot be changed safely, as with a YAML alias. Change it by hand.`)
      : error;
  }
}

/** Item by item, so that those that stay keep their comments. */
function amend(rewrite: Rewrite, path: Path, value: Yaml | undefined): void {
  const old = rewrite.at(path);
  if (value === undefined) return rewrite.remove(path);
  if (typeof value === 'string' || old?.kind !== (isMapping(value) ? 'map' : 'list')) return rewrite.set(path, value);
  if (isMapping(value)) {
    for (const [key, each] of value) amend(rewrite, [...path, key], each);
    for (const { key } of entriesIn(old)) if (!value.has(key.value)) rewrite.remove([...path, key.value]);
    return;
  }
  const items = itemsIn(old).map(yamlOf);
  for (const [at, item] of value.entries()) {
    const found = items.indexOf(item, at);
    if (found < 0) rewrite.insert(path, at, item);
    for (let left = found - at; left > 0; left--) rewrite.remove([...path, at]);
    items.splice(at, Math.max(0, found - at + 1), item);
  }
  for (let at = items.length - 1; at >= value.length; at--) rewrite.remove([...path, at]);
}

function termsIn({ sources }: Project, glossary: ObjectFile): Named<TermOptions>[] {
  const { value } = sources.definition('glossary', glossary);
  if (value) return value.terms;
  throw new Failure('execution', `${glossary.file} has errors. Run \`rowline validate\` to see them.`);
}

function cellsOf({ definition = '', category = '', synonyms, owners, approval, columns, rules }: TermOptions): Cells {
  return {
    ...{ definition, category, approval, synonyms: synonyms.join('\n'), owners: owners.join('\n') },
    columns: columns.flatMap(({ name, value }) => value.map((column) => `${name}: ${column.value}`)).join('\n'),
    rules: rules.map(({ value }) => value).join('\n'),
  };
}

function tidied(cell: string | null | undefined): string {
  return (cell ?? '').replace(/\r\n?/g, '\n').trim();
}

function linesOf(cell: string): string[] {
  return cell.split('\n').map(tidied).filter(Boolean);
}

function termsOfRows(rows: readonly (readonly (string | null)[])[], workbook: string): SheetTerm[] {
  const seen = new Set<string>();
  return rows.map(([term, ...values]) => {
    const name = tidied(term);
    const cells = Object.fromEntries(KEYS.map((key, at) => [key, tidied(values[at])])) as Cells;
    const approval = nameKey(cells.approval).replace(/[ -]/, '_') || 'draft';
    const odd = linesOf(cells.columns).find((line) => !/^[^:]+:./.test(line));
    const problem =
      (name === '' && `The row with '${values.find(Boolean)}' has no term`) ||
      (seen.has(nameKey(name)) && `The term '${name}' stands twice`) ||
      (!APPROVALS.some((each) => each === approval) &&
        `${name} has the approval '${cells.approval}'. Choose from ${APPROVALS.join(', ')}`) ||
      (odd !== undefined &&
        `${name} has the column '${odd}'. Write each on a line of its own, such as 'DWH.customer: id'`);
    if (problem) throw new Failure('file_format', `${workbook}: ${problem}.`);
    seen.add(nameKey(name));
    return { name, cells: { ...cells, approval } };
  });
}

function yamlOfTerm({ definition, category, synonyms, owners, approval, columns, rules }: Cells): Map<string, Yaml> {
  const list = (cell: string): string[] | undefined => (cell === '' ? undefined : linesOf(cell));
  const byHolder = new Map<string, string[]>();
  for (const line of linesOf(columns)) {
    const [holder, column] = [tidied(line.slice(0, line.indexOf(':'))), tidied(line.slice(line.indexOf(':') + 1))];
    byHolder.set(holder, [...(byHolder.get(holder) ?? []), column]);
  }
  return keys({
    ...{
      definition: definition || undefined,
      category: category || undefined,
      synonyms: list(synonyms),
      owners: list(owners),
    },
    ...{ approval, columns: byHolder.size > 0 ? byHolder : undefined, rules: list(rules) },
  });
}
