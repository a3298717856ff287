import { ERROR_CLASSES } from '../../algebra/failure';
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

/** Where the tokens around it leave no room for a name, as for a type or a unit in quotes. Otherwise undefined. */
export function wordsAt(probed: Probed): Suggestion[] | undefined {
  const { drafts, spot, offset } = probed;
  const tokens = tokensOf(spot);
  const at = tokens.findIndex(({ span }) => touches(span, offset + 1));
  const [token, previous] = [tokens[at], tokens[at - 1]];
  if (!token) return [];
  // A value can only be followed by an operator, and then after a blank.
  const isAfterValue =
    previous &&
    (['number', 'string', 'quoted-name', 'variable'].includes(previous.kind) ||
      (previous.text === ')' && syntaxOf(spot) !== 'script'));
  if (isAfterValue && token.kind === 'word') return previous.span.end === token.span.start ? [] : keywordsAt(probed);
  if (
    /^catch$/i.test(tokens.slice(0, at).findLast((_, each) => tokens[each + 1]?.text === '(')?.text ?? '') &&
    /^[(,]$/.test(previous?.text ?? '')
  ) {
    return ['all', ...ERROR_CLASSES].map((label) => ({ label, kind: 'value', span: token.span }));
  }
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
  const isOrdering = syntaxOf(spot) === 'ordering';
  const words = [...IN_EXPRESSIONS, ...(isOrdering ? ['asc', 'desc'] : [])].map((word) => [word, word] as const);
  const all = [...(syntaxOf(spot) === 'script' ? Object.entries(IN_SCRIPTS) : []), ...words];
  return span ? all.map(([label, text]) => ({ label, kind: 'keyword', span, text })) : [];
}
