import type { MarkupContent } from 'vscode-languageserver/node';
import { functionHelp, type FunctionHelp } from '../../../engine/editor/describe';
import { findFunction } from '../../../engine/functions';
import type { Sources } from '../../../engine/project/sources';
import { code, codeBlock, markdown, plain } from '../markdown';

export function signatureText({ name, parameters, returns }: FunctionHelp): string {
  return `${name}(${parameters.join(', ')})${returns ? `: ${returns}` : ''}`;
}

export function helpText({ help, isBuiltIn }: FunctionHelp): string {
  return isBuiltIn ? help : plain(help);
}

export function aboutFunction(sources: Sources, name: string): MarkupContent | undefined {
  const help = functionHelp(sources, name);
  const examples = (help?.isBuiltIn ? findFunction(name)?.examples : undefined) ?? [];
  const lines = examples
    .slice(0, 3)
    .map(([call, value]) => `- ${code(call)} → ${value === null ? 'NULL' : code(value || "''")}`);
  return help && markdown(codeBlock(signatureText(help)), helpText(help), lines.join('\n'));
}
