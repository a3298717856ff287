import { SemanticTokensBuilder, type SemanticTokens } from 'vscode-languageserver/node';
import { namesIn } from '../../../engine/editor/mentions';
import type { Entity } from '../../../engine/expressions/notes';
import type { Member } from '../member';
import { inFile, type Feature } from './feature';

const TYPES = ['namespace', 'class', 'struct', 'enumMember', 'function', 'parameter', 'variable', 'property'] as const;
const MODIFIERS = ['declaration', 'readonly', 'defaultLibrary'];

/** Colours each name by what it stands for. The grammar colours the rest. */
export const semanticTokens: Feature = (server) => {
  server.connection.languages.semanticTokens.on((params) => inFile(server, tokensOf)(params) ?? { data: [] });
  return { semanticTokensProvider: { legend: { tokenTypes: [...TYPES], tokenModifiers: MODIFIERS }, full: true } };
};

function tokensOf(member: Member): SemanticTokens {
  const builder = new SemanticTokensBuilder();
  let reached = 0;
  for (const { span, entity, isDeclaration } of namesIn(member.drafts, member.file).mentions) {
    const { start, end } = member.rangeOf(span);
    if (span.start < reached || start.line !== end.line) continue;
    reached = span.end;
    const modifiers = [isDeclaration, entity.name.startsWith('$$'), entity.kind === 'built-in'];
    const bits = modifiers.reduce((sum, isSet, at) => sum + (isSet ? 1 << at : 0), 0);
    builder.push(start.line, start.character, end.character - start.character, TYPES.indexOf(typeOf(entity)), bits);
  }
  return { data: builder.build().data };
}

function typeOf(entity: Entity): (typeof TYPES)[number] {
  switch (entity.kind) {
    case 'object':
      return entity.of === 'function' ? 'function' : entity.of === 'datastore' ? 'namespace' : 'class';
    case 'template table':
      return 'class';
    case 'built-in':
      return 'function';
    case 'step':
    case 'input':
    case 'binding':
    case 'vault part':
    case 'alias':
      return 'struct';
    case 'output':
    case 'configuration':
      return 'enumMember';
    case 'variable':
      return entity.role === 'parameter' ? 'parameter' : 'variable';
    case 'column':
      return 'property';
  }
}
