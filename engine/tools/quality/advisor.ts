import { fileFor } from '../../editor/actions/new-files';
import { freeName } from '../../editor/changes';
import { keys, mappingLines, type Yaml } from '../../editor/yaml-text';
import { nameFrom, stemOf } from '../../designer/names';
import type { Dimension } from '../../project/definitions/rule';
import { PROJECT_FILE } from '../../project/object-files';
import type { Project } from '../../project/project';
import { writtenName } from '../../syntax/expression-parser';
import { findNamed } from '../../syntax/names';
import { profileOf } from '../profile';
import { mayBeKey, NEARLY_ALL } from '../profile/findings';
import { referencesAmong, type Profiled, type Reference } from '../profile/references';
import { titleOf } from '../profile/subjects';
import { SPREADSHEET_DATE } from '../profile/symptoms';
import type { ColumnProfile, Common } from '../profile/types';
import type { Open } from '../view-data/data-view';
import type { Subject } from '../view-data/types';
import type { Advice } from './types';

const MOST_PATTERNS = 3;
const MOST_LISTED = 10;
/** With fewer rows for each value a list of them is chance, and so is it that few values all differ. */
const ROWS_A_VALUE = 5;
const FEWEST_UNIQUE = 100;
const GIVEN = '$Value is not null';

interface Idea {
  readonly name: string;
  readonly dimension: Dimension;
  readonly expression: string;
  readonly description: string;
  /** Set where it applies to NULL too. */
  readonly isAboutNull?: boolean;
  readonly failing?: number;
}

/** Of several subjects, it also proposes that their references be known. */
export async function adviceOnAll(project: Project, subjects: readonly Subject[], open: Open): Promise<Advice[]> {
  const all: Profiled<ColumnProfile>[] = [];
  for (const subject of subjects)
    all.push({ subject, title: titleOf(project, subject), columns: (await profileOf(await open(subject))).columns });
  const references = await referencesAmong(all, open);
  const advice: Advice[] = [];
  for (const each of all) advice.push(...adviceOn(project, each, references, advice));
  return advice;
}

/** Rules that nearly all of the rows meet, each with the text of its file. One that the project has already is left out. */
export function adviceOn(
  project: Project,
  profiled: Profiled<ColumnProfile>,
  references: readonly Reference[] = [],
  earlier: readonly Advice[] = [],
): Advice[] {
  const { subject, title, columns } = profiled;
  const owner = nameFrom('file' in subject ? stemOf(title) : title.replace(/.*\./, ''));
  const source = bindingKeys(project, subject);
  const advice: Advice[] = [];
  for (const column of columns.filter(({ type }) => !/^(row|list)\(|^blob/.test(type))) {
    const own = references.filter((each) => each.from.title === title && each.column.name === column.name);
    for (const { dimension, expression, description, isAboutNull, failing, ...idea } of [
      ...ideasOf(column),
      ...own.flatMap(lookupOf),
    ]) {
      const name = freeName(`${owner}_${nameFrom(column.name)}_${idea.name}`, (each) =>
        findNamed([...earlier, ...advice], each),
      );
      if (project.sources.find('rule', name)) continue;
      const binding = source && keys({ ...source, with: keys({ $Value: writtenName(column.name) }) });
      const content = keys({
        ...{ description, dimension, parameters: keys({ $Value: column.type.replace(/^varchar.*/, 'varchar') }) },
        ...{ filter: isAboutNull ? undefined : GIVEN, expression, bindings: binding && new Map([[owner, binding]]) },
      });
      const [file, text] = [
        fileFor(project, PROJECT_FILE, { name, kind: 'rule' }),
        `${mappingLines(content, 2).join('\n')}\n`,
      ];
      advice.push({
        name,
        column: column.name,
        dimension,
        expression,
        description,
        failing,
        file,
        text,
        isBound: binding !== undefined,
      });
    }
  }
  return advice;
}

function bindingKeys({ sources }: Project, subject: Subject): Record<string, Yaml | undefined> | undefined {
  if ('link' in subject) return { dataflow: sources.objectIn(subject.dataflow)?.name, link: subject.link };
  if ('table' in subject) return { table: subject.table };
  return subject.format === undefined ? undefined : { file: subject.file, format: subject.format };
}

function ideasOf(column: ColumnProfile): Idea[] {
  const { name, rows, nulls, distinct, blanks, commonest, smallest } = column;
  const given = rows - nulls;
  if (given === 0) return [];
  const ideas: Idea[] = [];
  if (given - (blanks ?? 0) >= NEARLY_ALL * rows) {
    const expression = blanks === undefined ? GIVEN : String.raw`match_regex($Value, '(?s).*[^\s\pZ].*') = 1`;
    ideas.push({
      name: 'Given',
      dimension: 'completeness',
      expression,
      description: `${name} has a value.`,
      isAboutNull: true,
      failing: nulls + (blanks ?? 0),
    });
  }
  if (
    distinct > (mayBeKey(column) ? 1 : FEWEST_UNIQUE) &&
    distinct >= NEARLY_ALL * given &&
    /^(int|bigint|varchar)/.test(column.type)
  ) {
    const failing = distinct === given ? 0 : undefined;
    ideas.push({
      name: 'Unique',
      dimension: 'uniqueness',
      expression: 'occurrences($Value) = 1',
      description: `No two rows have the same ${name}.`,
      failing,
    });
  }
  const values =
    blanks !== undefined && distinct <= MOST_LISTED && given >= ROWS_A_VALUE * distinct
      ? usual(
          commonest.filter(({ value }) => value.trim() !== ''),
          given,
          MOST_LISTED,
        )
      : undefined;
  const listed =
    values &&
    !column.findings.some(isSpoilt) &&
    conformity('Listed', `${name} is one of its usual values.`, values, given);
  if (listed)
    ideas.push({ ...listed, expression: `$Value in (${values.map(({ value }) => constant(value)).join(', ')})` });
  else ideas.push(...patternsOf(column, given));
  if (column.isNumber && smallest !== null && !smallest.startsWith('-') && distinct < given)
    ideas.push({
      name: 'Not_Negative',
      dimension: 'accuracy',
      expression: '$Value >= 0',
      description: `${name} is 0 or more.`,
      failing: 0,
    });
  return ideas;
}

function isSpoilt({ figure }: ColumnProfile['findings'][number]): boolean {
  return figure.kind === 'symptom' && figure.text === SPREADSHEET_DATE.name;
}

/** Where a spreadsheet has made dates of most values, the few others show what was meant. */
function patternsOf({ name, patterns, findings }: ColumnProfile, given: number): Idea[] {
  const sound = findings.some(isSpoilt) ? patterns.filter(({ value }) => !/xx/i.test(value)) : patterns;
  const chosen = usual(sound, sound === patterns ? given : sumOf(sound), MOST_PATTERNS);
  if (!chosen || chosen.some(({ value }) => value.endsWith('…')) || given < ROWS_A_VALUE * chosen.length) return [];
  const tests = chosen.map(({ value }) => `match_pattern($Value, ${constant(value.replace(/[*?[\\]/g, '\\$&'))}) = 1`);
  return [
    { ...conformity('Pattern', `${name} has its usual pattern.`, chosen, given), expression: tests.join(' or ') },
  ];
}

function conformity(
  name: string,
  description: string,
  chosen: readonly Common[],
  given: number,
): Omit<Idea, 'expression'> {
  return { name, dimension: 'conformity', description, failing: given - sumOf(chosen) };
}

/** The few that nearly all rows have, without the rare ones. None may hold what an expression would fill in. */
function usual(all: readonly Common[], rows: number, most: number): Common[] | undefined {
  const chosen = all.filter(({ count }) => count > 1 && count >= rows / 100).slice(0, most);
  const isPlain = chosen.every(({ value }) => !/[[{]\$|\p{Cc}/u.test(value));
  return chosen.length > 0 && isPlain && sumOf(chosen) >= NEARLY_ALL * rows ? chosen : undefined;
}

function sumOf(all: readonly Common[]): number {
  return all.reduce((sum, { count }) => sum + count, 0);
}

function constant(text: string): string {
  return `'${text.replace(/['\\]/g, '$&$&')}'`;
}

/** Only a table can be looked up in. */
function lookupOf({ column, to, key, unmatched }: Reference): Idea[] {
  if (!('table' in to.subject) || column.isNumber !== key.isNumber) return [];
  const [table, own] = [to.title.split('.').map(writtenName).join('.'), writtenName(key.name)];
  const expression = `lookup(${table}, ${own}, null, 'NO_CACHE', ${own}, $Value) is not null`;
  return [
    {
      name: 'Known',
      dimension: 'integrity',
      expression,
      description: `${column.name} is in ${to.title}.`,
      failing: unmatched.rows,
    },
  ];
}
