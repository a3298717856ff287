import type { SignatureHelp } from 'vscode-languageserver/node';
import { callAt, parameterAt } from '../../../engine/editor/calls';
import { probing, type Probed } from '../../../engine/editor/completion/probe';
import { functionHelp } from '../../../engine/editor/describe';
import { tokensOf } from '../../../engine/editor/spelling';
import { isCode } from '../../../engine/editor/spots';
import { findFunction } from '../../../engine/functions';
import { markdown } from '../markdown';
import { atCursor, type Feature } from './feature';
import { helpText, signatureText } from './function-help';

export const signatureHelp: Feature = (server) => {
  server.connection.onSignatureHelp(
    atCursor(server, ({ drafts, file }, offset) => probing(drafts, file, offset, signatureAt)),
  );
  return { signatureHelpProvider: { triggerCharacters: ['(', ','] } };
};

function signatureAt({ drafts, spot, offset }: Probed): SignatureHelp | undefined {
  const call = isCode(spot) ? callAt(tokensOf(spot), offset) : undefined;
  const help = call && functionHelp(drafts.sources, call.name);
  if (!call || !help) return undefined;
  let start = help.name.length + 1;
  const parameters = help.parameters.map(({ length }) => {
    const label: [number, number] = [start, start + length];
    start += length + ', '.length;
    return { label };
  });
  const takes = help.isBuiltIn ? findFunction(call.name)?.takes : undefined;
  return {
    signatures: [{ label: signatureText(help), documentation: markdown(helpText(help)), parameters }],
    activeSignature: 0,
    activeParameter: takes ? parameterAt(takes, call) : call.argument,
  };
}
