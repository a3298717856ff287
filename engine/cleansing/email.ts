import type { Parser } from './fields';
import { joined } from './words';

const ATOM = "[\\p{L}\\p{M}\\p{N}!#$%&'*+/=?^_`{|}~-]+";
const LABEL = String.raw`(?!-)[\p{L}\p{M}\p{N}-]{1,63}(?<!-)`;
const ADDRESS = new RegExp(String.raw`^(${ATOM}(?:\.${ATOM})*)@((?:${LABEL}\.)+(?=\p{L}[^.])${LABEL})$`, 'u');
/** RFC 5321 allows no more. */
const [LONGEST_USER, LONGEST_DOMAIN] = [64, 255];

/** The user's letter case stays, since only the receiving server knows whether it counts. */
export const parseEmail: Parser = (text) => {
  const [, before, inside = text, after] = /^([^<>]*)<([^<>]+)>([^<>]*)$/.exec(text) ?? [];
  const [first = '', ...others] = inside.trim().split(/ ?[;,] ?/);
  const [, user, written] = ADDRESS.exec(first.replace(/^mailto:/i, '').replace(/ ?@ ?/, '@')) ?? [];
  if (!user || !written || user.length > LONGEST_USER || written.length > LONGEST_DOMAIN) return 'invalid';
  const domain = written.toLowerCase();
  const rest = joined([before?.trim(), joined(others, '; '), after?.trim()]);
  return { parts: { user, domain }, standard: `${user}@${domain}`, rest };
};
