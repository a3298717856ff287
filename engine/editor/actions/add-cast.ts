import { editing } from '../changes';
import { Link, wrapped } from '../links';
import { isCode, spotAt } from '../spots';
import type { Fix } from './action';

export const addCast: Fix = (drafts, { file, span, cast }) => {
  if (!cast) return [];
  const { type, column } = cast;
  const [before, after] = ['cast(', `, '${type}')`];
  if (column !== undefined) {
    const edits = Link.at(drafts, file, span)?.wrap(column, before, after) ?? [];
    return edits.length > 0 ? [{ title: `Cast '${column}' to ${type}`, change: editing(file, ...edits) }] : [];
  }
  const spot = spotAt(drafts, file, span.start);
  if (!spot || !isCode(spot)) return [];
  return [{ title: `Cast to ${type}`, change: editing(file, ...wrapped(spot, span, before, after)) }];
};
