import { describedAll, isFunction, type Choice, type Note } from '../../expressions/notes';
import { findFunction } from '../../functions';
import { writtenName } from '../../syntax/expression-parser';
import { linkParts } from '../../syntax/links';
import { nameKey, sameName } from '../../syntax/names';
import { touches, type Span } from '../../syntax/place';
import { variableNamesIn } from '../../syntax/words';
import { spanFinder } from '../../syntax/yaml-offsets';
import { entriesIn } from '../../syntax/yaml-tree';
import { summaryOf } from '../describe';
import { notesOfKind } from '../drafts';
import { isTable } from '../references';
import { spelt, tokensOf } from '../spelling';
import { isCode, stepAround, syntaxOf } from '../spots';
import { scalarText } from '../yaml-text';
import { insideOf } from './keys';
import { keyAt, PROBE, type Probed } from './probe';
import { stop, type Suggestion } from './suggestion';

/** What the binder would find at the probe. */
export function namesAt(probed: Probed): Suggestion[] {
  const { drafts, file, offset, spot } = probed;
  const shape = spot.isKey ? spot.around.at(-1)?.shape : spot.shape;
  if (shape && shape.kind !== (spot.isKey ? 'map' : 'value')) return [];
  const notes = drafts.notes(file);
  const isSelected = notesOfKind(notes, 'maps').some(({ span }) => touches(span, offset + 1));
  const offered = notesOfKind(notes, 'offers').filter(({ span }) => touches(span, offset + 1));
  const choices =
    offered.length > 0
      ? offered.flatMap(({ span, choices: all }) => all().map((choice) => ({ ...choice, span })))
      : guessed(notes, probed);
  const wanted = choices.filter(({ entity }) => !isSelected || entity.kind === 'column');
  if (!spot.isKey) return wanted.map((choice) => suggestionOf(choice, probed));

  const present = new Set(entriesIn(spot.around.at(-1)?.node).map(({ key }) => nameKey(key.value)));
  return [...wanted, ...(isSelected ? takenDownstream(notes, probed) : [])]
    .filter(({ entity }) => !present.has(nameKey(entity.name)))
    .flatMap((choice) => keyOf(choice, probed));
}

/** Where a step stops short of the probe because another key is missing: what its inputs and variables suggest. */
function guessed(notes: readonly Note[], { spot, offset }: Probed): (Choice & { readonly span: Span })[] {
  const all =
    notesOfKind(notes, 'guesses')
      .find(({ span }) => touches(span, offset + 1))
      ?.choices() ?? [];
  const only = (kind: string, span: Span): (Choice & { span: Span })[] =>
    all.filter(({ entity }) => entity.kind === kind).map((each) => ({ ...each, span }));
  if (syntaxOf(spot) === 'column')
    return only('column', spot.scalar.span).map((each) => ({ ...each, qualifier: undefined }));
  const variable = variableNamesIn(spot.scalar.value).find(([name]) => name.includes(PROBE));
  if (variable && syntaxOf(spot))
    return only('variable', spanFinder(spot.scalar)(variable.index, variable.index + variable[0].length));
  const tokens = isCode(spot) ? tokensOf(spot) : [];
  const at = tokens.findIndex(({ span, kind }) => kind === 'word' && touches(span, offset + 1));
  const span = tokens[at]?.span;
  if (!span) return [];
  return tokens[at - 1]?.text === '.'
    ? only('column', span).map((each) => ({ ...each, qualifier: undefined }))
    : all.map((each) => ({ ...each, span }));
}

/** The columns of the tables and formats that the step feeds. */
function takenDownstream(notes: readonly Note[], { spot }: Probed): Choice[] {
  const own = stepAround(spot)?.key.value ?? '';
  const readers = notesOfKind(notes, 'reads').filter(({ link }) => sameName(linkParts(link.value).step, own));
  return notesOfKind(notes, 'binds')
    .filter(({ step }) => readers.some(({ reader }) => reader === step.value))
    .flatMap(({ step, takes = [] }) =>
      describedAll({ columns: takes }).map((entity) => ({ entity, input: `wanted by ${step.value}` })),
    );
}

function keyOf({ entity, qualifier, input }: Choice, probed: Probed): Suggestion[] {
  const { spot } = probed;
  const { span, hasColon } = keyAt(probed) ?? {};
  if (!span) return [];
  const value =
    qualifier === undefined ? '' : scalarText(`${writtenName(qualifier)}.${writtenName(entity.name)}`, spot.isInFlow);
  return [
    {
      label: qualifier === undefined ? entity.name : `${qualifier}.${entity.name}`,
      kind: entity,
      detail: detailOf({ entity, input }),
      span,
      text: scalarText(entity.name, spot.isInFlow) + (hasColon ? '' : `: ${value}`),
      isYaml: true,
    },
  ];
}

function suggestionOf({ span: offered, ...choice }: Choice & { readonly span: Span }, probed: Probed): Suggestion {
  const { entity, qualifier } = choice;
  const { spot, text, drafts, file } = probed;
  const parts = [
    ...(qualifier === undefined ? [] : [qualifier]),
    ...(isTable(entity) ? entity.name.split('.') : [entity.name]),
  ];
  const whole = offered === spot.scalar.span ? insideOf(spot.scalar) : offered;
  const quotes = isCode(spot)
    ? (/^'*/.exec(drafts.text(file).slice(whole.start, whole.start + 2))?.[0].length ?? 0)
    : 0;
  const span = { start: whole.start + quotes, end: whole.end - quotes };
  const isCalled = text[probed.unprobed(span).end] === '(';
  const takesNothing = entity.kind === 'built-in' && findFunction(entity.name)?.takes.length === 0;
  const name = entity.kind === 'variable' ? entity.name + probed.bracket : spelt(parts, spot, span);
  return {
    label: parts.join('.'),
    kind: entity,
    detail: detailOf(choice),
    span,
    text: isFunction(entity) && !isCalled ? `${name}(${takesNothing ? '' : stop()})` : name,
  };
}

function detailOf({ entity, input }: Choice): string {
  return [summaryOf(entity), ...(input === undefined ? [] : [input])].join(' · ');
}
