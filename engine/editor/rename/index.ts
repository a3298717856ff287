import type { Entity } from '../../expressions/notes';
import { objectEntity } from '../../project/entities';
import type { ObjectFile } from '../../project/object-files';
import { counted } from '../../syntax/counted';
import { isError } from '../../syntax/diagnostics';
import { writtenName } from '../../syntax/expression-parser';
import { sameName } from '../../syntax/names';
import { isVariableName } from '../../syntax/words';
import { Refusal, type Change } from '../changes';
import type { Drafts } from '../drafts';
import { mentionsAt, type Mention } from '../mentions';
import { filesAround, isTable, mentionsOf } from '../references';
import { renameColumn } from './column';
import { renamed } from './mentions';
import { refuseTaken, renameObject } from './object';
import { checked } from './safety';

/** The name at the cursor. It throws a refusal if that cannot be renamed. */
export function renamable(drafts: Drafts, file: string, offset: number): Mention {
  const [mention] = mentionsAt(drafts, file, offset);
  if (!mention) {
    const advice =
      drafts.sources.objectIn(file)?.kind === 'container'
        ? " A container knows the columns that its 'inputs' declare."
        : '';
    throw new Refusal(`There is no known name here.${advice} To rename this object, rename its file.`);
  }
  const { entity } = mention;
  if (entity.kind === 'object') return mention;
  if (entity.kind === 'configuration') {
    throw new Refusal('A configuration is also chosen by its name, on the command line. Rename it by hand.');
  }
  if (!mentionsOf(drafts, [entity]).some(({ isDeclaration }) => isDeclaration)) {
    const advice = entity.kind === 'column' ? " Give it another in a query, with 'rename'." : '';
    throw new Refusal(`The name '${entity.name}' is given by Rowline.${advice}`);
  }
  return mention;
}

/** It throws a refusal where the project would no longer mean what it does. */
export function rename(drafts: Drafts, file: string, offset: number, typed: string): Change {
  const mention = renamable(drafts, file, offset);
  const { entity } = mention;
  const name = newName(entity, typed.trim());
  const change = entity.kind === 'column' ? renameColumn(drafts, mention, name) : renameOther(drafts, entity, name);
  return { ...change, notices: [...new Set(change.notices), ...doubts(drafts, entity)] };
}

/** The same for an object, which has no name in its own file. */
export function renameWhole(drafts: Drafts, object: ObjectFile, typed: string): Change {
  const entity = objectEntity(object);
  return renameOther(drafts, entity, newName(entity, typed));
}

function renameOther(drafts: Drafts, entity: Entity, name: string): Change {
  const object = entity.kind === 'object' ? drafts.sources.objectIn(entity.place.file) : undefined;
  if (object) refuseTaken(drafts, object, name);
  const change = object ? renameObject(drafts, object, name) : renamed(drafts, mentionsOf(drafts, [entity]), name);
  const notices = isTable(entity)
    ? [`The database still has ${entity.name}. Rename the table there too, and in any SQL.`]
    : [];
  return { ...checked(drafts, change, entity, name), notices };
}

/** Behind a faulty step the columns are unknown, and so are the names that they match. */
function doubts(drafts: Drafts, entity: Entity): string[] {
  const faulty = filesAround(drafts, entity).filter((file) => drafts.project.diagnosticsOf(file).some(isError));
  const files = faulty.length > 1 ? `${faulty[0]} and ${counted(faulty.length - 1, 'other file')}` : faulty[0];
  return files === undefined ? [] : [`There are errors in ${files}, so look over the uses of '${entity.name}' there.`];
}

function newName(entity: Entity, typed: string): string {
  const refuseIf = (isBad: boolean, rule: string): void => {
    if (isBad) throw new Refusal(`'${typed}' will not do. ${rule}`);
  };
  refuseIf(typed === '' || /\p{Cc}/u.test(typed), 'A name is one line, and not empty.');
  if (entity.kind === 'variable') {
    const name = typed.replace(/^\$*/, () => (entity.name.startsWith('$$') ? '$$' : '$'));
    refuseIf(!isVariableName(name), 'After its $ a variable has a letter, and then letters, digits and _.');
    return name;
  }
  if (entity.kind === 'column') {
    refuseIf(typed.startsWith('$'), 'Only a variable starts with $.');
    return typed;
  }
  if (entity.kind === 'object') refuseIf(/[\\/:*?"<>|]|^\./.test(typed), 'It is the name of a file.');
  if (isTable(entity)) {
    const datastore = entity.name.slice(0, entity.name.indexOf('.') + 1);
    const own = sameName(typed.slice(0, datastore.length), datastore) ? typed.slice(datastore.length) : typed;
    refuseIf(!/^[^.]+(\.[^.]+)?$/.test(own), "Write the table's name, or its schema's and its own with a dot between.");
    return datastore + own;
  }
  if (entity.kind === 'object' && entity.of === 'function')
    refuseIf(writtenName(typed) !== typed, 'A function is named with letters, digits and _.');
  else if (entity.kind !== 'object' || entity.of === 'datastore')
    refuseIf(/[./]/.test(typed), 'A dot or a slash stands between names.');
  return typed;
}
