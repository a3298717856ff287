import { columnEntities, type Choice, type Note } from '../../expressions/notes';
import { findFunction } from '../../functions';
import { writtenName } from '../../syntax/expression-parser';
import { linkParts } from '../../syntax/links';
import { sameName } from '../../syntax/names';
import { touches, type Span } from '../../syntax/place';
import { entriesIn } from '../../syntax/yaml-tree';
import { summaryOf } from '../describe';
import { notesOfKind } from '../drafts';
import { isTable } from '../references';
import { spelt } from '../spelling';
import { isCode, stepAround } from '../spots';
import { scalarText } from '../yaml-text';
import { insideOf } from './keys';
import type { Probed } from './probe';
import { stop, type Suggestion } from './suggestion';

/** What the binder would find at the probe. */
export function namesAt(probed: Probed): Suggestion[] {
  const { drafts, file, offset, spot } = probed;
  const shape = spot.isKey ? spot.around.at(-1)?.shape : spot.shape;
  if (shape?.kind !== (spot.isKey ? 'map' : 'value')) return [];
  const notes = drafts.notes(file);
  const offered = notesOfKind(notes, 'offers').filter(({ span }) => touches(span, offset + 1));
  const isSelected = notesOfKind(notes, 'maps').some(({ span }) => touches(span, offset + 1));
  const choices = offered.flatMap(({ span, choices: all }) => all().map((choice) => ({ ...choice, span })));
  const wanted = choices.filter(({ entity }) => !isSelected || entity.kind === 'column');
  if (!spot.isKey) return wanted.map((choice) => suggestionOf(choice, probed));

  const present = entriesIn(spot.around.at(-1)?.node).map(({ key }) => key.value);
  return [...wanted, ...(isSelected ? takenDownstream(notes, probed) : [])]
    .filter(({ entity }) => !present.some((key) => sameName(key, entity.name)))
    .map((choice) => keyOf(choice, probed));
}

/** The columns of the tables and formats that the step feeds. */
function takenDownstream(notes: readonly Note[], { spot }: Probed): Choice[] {
  const own = stepAround(spot)?.key.value ?? '';
  const readers = notesOfKind(notes, 'reads').filter(({ link }) => sameName(linkParts(link.value).step, own));
  return notesOfKind(notes, 'binds')
    .filter(({ step }) => readers.some(({ reader }) => reader === step.value))
    .flatMap(({ step, takes = [] }) =>
      columnEntities(takes).map((entity) => ({ entity, input: `wanted by ${step.value}` })),
    );
}

function keyOf({ entity, qualifier, input }: Choice, probed: Probed): Suggestion {
  const { spot, text, offset } = probed;
  const { span } = spot.scalar;
  const hasColon = /^[ \t]*:/.test(text.slice(probed.unprobed(span).end, offset + 200));
  const value =
    qualifier === undefined ? '' : scalarText(`${writtenName(qualifier)}.${writtenName(entity.name)}`, spot.isInFlow);
  return {
    label: qualifier === undefined ? entity.name : `${qualifier}.${entity.name}`,
    kind: entity,
    detail: detailOf({ entity, input }),
    span,
    text: scalarText(entity.name, spot.isInFlow) + (hasColon ? '' : `: ${value}`),
    isYaml: true,
  };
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
  const isFunction = entity.kind === 'built-in' || (entity.kind === 'object' && entity.of === 'function');
  const isCalled = text[probed.unprobed(span).end] === '(';
  const takesNothing = entity.kind === 'built-in' && findFunction(entity.name)?.takes.length === 0;
  const name = entity.kind === 'variable' ? entity.name : spelt(parts, spot, span);
  return {
    label: parts.join('.'),
    kind: entity,
    detail: detailOf(choice),
    span,
    text: isFunction && !isCalled ? `${name}(${takesNothing ? '' : stop()})` : name,
  };
}

function detailOf({ entity, input }: Choice): string {
  return [summaryOf(entity), ...(input === undefined ? [] : [input])].join(' · ');
}
