import type { MarkupContent } from 'vscode-languageserver/node';
import { Nulls } from '../../../engine/algebra/column';
import { typeName } from '../../../engine/algebra/types';
import { columnAt, columnsOf, sourcesOf } from '../../../engine/editor/columns';
import { summaryOf } from '../../../engine/editor/describe';
import type { Mention } from '../../../engine/editor/mentions';
import { spotAt, stepAround } from '../../../engine/editor/spots';
import { isFunction, type ColumnEntity, type Entity } from '../../../engine/expressions/notes';
import { substitutionValues, variablesOf } from '../../../engine/project/entities';
import { sameName } from '../../../engine/syntax/names';
import type { Place } from '../../../engine/syntax/place';
import { textOfKey, type YamlNode } from '../../../engine/syntax/yaml-tree';
import { code, codeBlock, markdown, plain, table } from '../markdown';
import type { Member } from '../member';
import { aboutFunction } from './function-help';
import { aboutTermsOfColumns, aboutTermsOfRule } from './term-help';

const MOST_COLUMNS = 200;
const MOST_SOURCES = 8;

export function aboutEntity(member: Member, mention: Mention): MarkupContent | undefined {
  const { drafts } = member;
  const { entity } = mention;
  if (isFunction(entity)) return aboutFunction(drafts.sources, entity.name);
  const written = entity.kind === 'object' ? drafts.root(entity.place.file) : entryAt(member, entity.place);
  const description = plain(textOfKey(written, 'description')?.value ?? '');
  if (entity.kind === 'column') return aboutColumn(member, columnAt(drafts, mention) ?? entity, description);
  if (entity.kind === 'variable')
    return markdown(
      codeBlock(`${entity.name}: ${typeName(entity.type)}`),
      description,
      aboutVariable(member, entity, written),
    );

  const type = entity.kind === 'step' ? textOfKey(written, 'type')?.value : undefined;
  const object = entity.kind === 'object' ? drafts.sources.objectIn(entity.place.file) : undefined;
  const parameters = (object ? variablesOf(drafts.sources, object) : []).filter(
    (each) => each.kind === 'variable' && each.role !== 'variable',
  );
  return markdown(
    `**${plain(entity.name)}** · ${type ? `${plain(type)} step` : summaryOf(entity)}`,
    description,
    object?.kind === 'rule' && codeBlock(textOfKey(written, 'expression')?.value ?? ''),
    parameters.map((each) => `- ${code(each.name)} ${summaryOf(each)}`).join('\n'),
    ...columnsOf(drafts, mention).flatMap(({ title, columns }) => [title && `*${plain(title)}*`, columnTable(columns)]),
    ...(object?.kind === 'rule' ? aboutTermsOfRule(drafts.sources, object.file) : []),
  );
}

function aboutColumn(member: Member, column: ColumnEntity, description: string): MarkupContent {
  const { name, type, nulls, place } = column;
  const sources = sourcesOf(column).filter(({ origin }) => origin.span !== place.span);
  const listed = sources.slice(0, MOST_SOURCES).map((each) => `${code(each.name)} in ${linkTo(member, each.origin)}`);
  const value = entryAt(member, place);
  const isComputed =
    value?.kind === 'text' && value.value !== '' && column.derivedFrom.length > 0 && !isStored(member, place);
  return markdown(
    codeBlock(`${name}: ${typeName(type)}`),
    nulls === Nulls.Never ? 'Never NULL.' : 'May be NULL.',
    description,
    `From ${linkTo(member, place)}${isComputed ? `: ${code(value.value.slice(0, 200))}` : '.'}`,
    listed.length > 0 && `Made of ${listed.join(', ')}${sources.length > MOST_SOURCES ? ' and more' : ''}.`,
    // What is made of one column is still about that column's term.
    ...aboutTermsOfColumns(member.drafts.sources, [{ name, origin: place }, ...(sources.length === 1 ? sources : [])]),
  );
}

function aboutVariable(
  member: Member,
  { name, role, place }: Entity & { kind: 'variable' },
  written: YamlNode | undefined,
): string {
  const given = textOfKey(written, 'default')?.value;
  const values = substitutionValues(member.drafts.sources)
    .filter((each) => sameName(each.name, name))
    .map(
      ({ value, configuration }) =>
        `- ${code(value || "''")}${configuration === undefined ? '' : ` in ${plain(configuration)}`}`,
    );
  const owner = linkTo(member, place);
  return [
    `${role.replace(/^./, (first) => first.toUpperCase())} of ${owner}.${given === undefined ? '' : ` By default ${code(given)}.`}`,
    ...values,
  ].join('\n');
}

function columnTable(columns: readonly ColumnEntity[]): string {
  const rows = columns
    .slice(0, MOST_COLUMNS)
    .map(({ name, type, nulls }) => [plain(name), typeName(type), nulls === Nulls.Never ? 'not null' : '']);
  if (columns.length > MOST_COLUMNS) rows.push([`and ${columns.length - MOST_COLUMNS} more`, '', '']);
  return rows.length > 0 ? table(['Column', 'Type', ''], rows) : 'Its columns cannot be told.';
}

/** The value of the key that stands at this place. */
function entryAt({ drafts }: Member, { file, span }: Place): YamlNode | undefined {
  const spot = spotAt(drafts, file, span.start);
  return spot?.isKey ? spot.around.at(-1)?.entry?.value : undefined;
}

function isStored({ drafts }: Member, { file }: Place): boolean {
  return ['table', 'format'].includes(drafts.sources.objectIn(file)?.kind ?? '');
}

/** Names the object of a place, and its step if it is in one. */
function linkTo(member: Member, place: Place): string {
  const { drafts } = member;
  const object = drafts.sources.objectIn(place.file);
  const spot =
    object?.kind === 'dataflow' || object?.kind === 'container'
      ? spotAt(drafts, place.file, place.span.start)
      : undefined;
  const step = spot && stepAround(spot)?.key.value;
  const owner = object ? `the ${object.kind} ${object.name}` : place.file;
  const title =
    step === undefined ? owner : `the step ${step}${place.file === member.file ? '' : ` of ${object?.name}`}`;
  const { uri, range } = member.locationOf(place);
  return `[${plain(title)}](${uri}#L${range.start.line + 1})`;
}
