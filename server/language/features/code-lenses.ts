import type { CodeLens } from 'vscode-languageserver/node';
import { placesOf } from '../../../engine/editor/references';
import { objectEntity } from '../../../engine/project/entities';
import { namespaceOf, START } from '../../../engine/project/object-files';
import { counted } from '../../../engine/syntax/counted';
import type { Member } from '../member';
import { inFile, type Feature } from './feature';

export const codeLenses: Feature = (server) => {
  server.connection.onCodeLens(inFile(server, lensesOf));
  return { codeLensProvider: {} };
};

function lensesOf(member: Member): CodeLens[] {
  const { drafts, file, uri } = member;
  const object = drafts.sources.objectIn(file);
  if (!object) return [];
  const uses = placesOf(drafts, [objectEntity(object)], false).length;
  const commands = [
    ...(namespaceOf(object.kind) === 'runnable' ? [{ title: 'Execute', command: 'rowline.execute' }] : []),
    { title: counted(uses, 'usage'), command: 'rowline.showUsages' },
  ];
  return commands.map((command) => ({ range: member.rangeOf(START), command: { ...command, arguments: [uri] } }));
}
