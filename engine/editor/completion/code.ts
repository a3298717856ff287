import { findFunction } from '../../functions';
import { objectEntity } from '../../project/entities';
import { touches } from '../../syntax/place';
import { callAt, parameterAt } from '../calls';
import { summaryOf } from '../describe';
import { tokensOf } from '../spelling';
import { syntaxOf } from '../spots';
import { typeNames } from './keys';
import type { Probed } from './probe';
import { stop, type Suggestion } from './suggestion';

/** For an argument that is a word in quotes: a type, a unit, a datastore or a dataflow. Otherwise undefined. */
export function argumentsAt({ drafts, spot, offset }: Probed): Suggestion[] | undefined {
  const tokens = tokensOf(spot);
  const at = tokens.findIndex(({ span }) => touches(span, offset + 1));
  const [token, previous] = [tokens[at], tokens[at - 1]];
  if (!token || (previous?.kind === 'number' && previous.span.end === token.span.start)) return [];
  const call = callAt(tokens, offset + 1);
  const entry = call && !drafts.sources.find('function', call.name) ? findFunction(call.name) : undefined;
  const parameter = call && entry?.takes[parameterAt(entry.takes, call)];
  if (!parameter || token.kind === 'variable' || token.text.includes('$')) return undefined;

  const isQuoted = token.kind === 'string' || token.kind === 'unclosed';
  const { span } = token;
  const objects = (namespace: 'datastore' | 'runnable'): Suggestion[] =>
    drafts.sources
      .all(namespace)
      .filter(({ kind }) => kind === parameter.name)
      .map(objectEntity)
      .map((entity) => ({ label: entity.name, kind: entity, detail: summaryOf(entity), span }));
  const words =
    parameter.choices?.map((label): Suggestion => ({ label, kind: 'value', span })) ??
    { type: typeNames(span), datastore: objects('datastore'), dataflow: objects('runnable') }[parameter.name];
  return words?.map((word) => {
    const text = word.text ?? word.label;
    if (!isQuoted) return { ...word, text: `'${text}'` };
    const closing = token.kind === 'string' ? 1 : 0;
    return { ...word, span: { start: span.start + 1, end: span.end - closing }, text: closing ? text : `${text}'` };
  });
}

const IN_EXPRESSIONS = ['and', 'or', 'not', 'is null', 'is not null', 'in', 'like', 'between', 'null', 'true', 'false'];
const IN_SCRIPTS = {
  if: `if (${stop()})`,
  else: 'else',
  while: `while (${stop()})`,
  begin: 'begin',
  end: 'end',
  try: 'try',
  catch: `catch (${stop('all')})`,
  return: 'return',
};

export function keywordsAt({ spot, offset }: Probed): Suggestion[] {
  const span = tokensOf(spot).find((token) => touches(token.span, offset + 1))?.span;
  const isOrdering = spot.shape?.kind === 'value' && spot.shape.label.includes('desc');
  const words = [...IN_EXPRESSIONS, ...(isOrdering ? ['asc', 'desc'] : [])].map((word) => [word, word] as const);
  const all = [...(syntaxOf(spot) === 'script' ? Object.entries(IN_SCRIPTS) : []), ...words];
  return span ? all.map(([label, text]) => ({ label, kind: 'keyword', span, text })) : [];
}
