import type { Hover, MarkupContent } from 'vscode-languageserver/node';
import { mentionsAt } from '../../../engine/editor/mentions';
import { spotAt, type Spot } from '../../../engine/editor/spots';
import { findNamed } from '../../../engine/syntax/names';
import type { Field } from '../../../engine/syntax/schema';
import { code, markdown } from '../markdown';
import type { Member } from '../member';
import { aboutEntity } from './entity-help';
import { atCursor, type Feature } from './feature';

export const hover: Feature = (server) => {
  server.connection.onHover(atCursor(server, hoverAt));
  return { hoverProvider: true };
};

function hoverAt(member: Member, offset: number): Hover | undefined {
  const { drafts, file } = member;
  const [mention] = mentionsAt(drafts, file, offset);
  const spot = mention ? undefined : spotAt(drafts, file, offset);
  const span = mention?.span ?? spot?.scalar.span;
  const contents = mention ? aboutEntity(member, mention) : spot && aboutKey(spot);
  return span && contents && { contents, range: member.rangeOf(span) };
}

/** Help for a key, a choice, or the type of a step. */
function aboutKey({ around, isKey, scalar, shape }: Spot): MarkupContent | undefined {
  const { field, entry, types } = around.at(-1) ?? {};
  const type = types && !isKey && entry?.key.value === 'type' ? findNamed(types, scalar.value) : undefined;
  if (type) return markdown(code(type.name), type.help);
  if (!field || !entry || !(isKey || (shape?.kind === 'value' && shape.choices))) return undefined;
  return markdown(code(entry.key.value) + (field.required ? ' (required)' : ''), field.help, valuesOf(field));
}

function valuesOf({ schema: { shape }, fallback }: Field<unknown>): string {
  const choices = shape.kind === 'value' ? shape.choices : undefined;
  const hasDefault = typeof fallback === 'string' || typeof fallback === 'number' || typeof fallback === 'boolean';
  return [
    choices && `One of ${choices.map(code).join(', ')}.`,
    hasDefault && `By default ${code(String(fallback) || '""')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
