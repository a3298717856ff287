import { writtenName } from '../syntax/expression-parser';
import { encloses, type Span } from '../syntax/place';
import { tokenize, type Token } from '../syntax/tokens';
import { spanFinder } from '../syntax/yaml-offsets';
import type { Drafts } from './drafts';
import type { Edit } from './edits';
import { isCode, spotAt, syntaxOf, type Spot } from './spots';
import { inScalar } from './yaml-edits';

/** A name that is to stand at a span. It has several parts where dots stand between names. */
export interface Naming {
  readonly span: Span;
  readonly parts: readonly string[];
}

/** The edits that write the names, with the quotes that an expression and YAML need for them. */
export function namingEdits(drafts: Drafts, file: string, namings: readonly Naming[]): Edit[] {
  const byScalar = new Map<number, { spot: Spot; edits: Map<number, Edit> }>();
  for (const { span, parts } of namings) {
    const spot = spotAt(drafts, file, span.start);
    if (!spot) continue;
    const own = byScalar.get(spot.scalar.span.start) ?? { spot, edits: new Map<number, Edit>() };
    byScalar.set(spot.scalar.span.start, own);
    own.edits.set(span.start, { span, text: spelt(parts, spot, span) });
  }
  return [...byScalar.values()].flatMap(({ spot, edits }) => inScalar(spot, [...edits.values()]));
}

/** A name as the value of the scalar has to have it at this span. */
export function spelt(parts: readonly string[], spot: Spot, span: Span): string {
  const name = parts.join('.');
  const isListed = syntaxOf(spot) === 'selected column';
  if (!isCode(spot) && !isListed) return name;
  const tokens = tokensOf(spot);
  const token = tokens.find((each) => encloses(each.span, span));
  const isInside = token !== undefined && token.span.start < span.start;
  if (isInside && token.kind === 'quoted-name') return name.replaceAll('"', '""');
  if (isInside && token.kind !== 'word') return name.replace(/['\\]/g, '$&$&');
  if (name.startsWith('$') && token?.kind === 'variable') return name;
  const isAlone = isListed && !name.includes('.') && !tokens.some(({ text }) => text === '.');
  return isAlone ? name : parts.map(writtenName).join('.');
}

export function tokensOf({ scalar }: Pick<Spot, 'scalar'>): Token[] {
  return tokenize(scalar.value, spanFinder(scalar));
}
