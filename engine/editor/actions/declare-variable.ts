import { typeName } from '../../algebra/types';
import { jobsRunning } from '../../project/call-graph';
import { PROJECT_FILE, type ObjectFile } from '../../project/object-files';
import { findNamed, namesOf } from '../../syntax/names';
import { isVariableName } from '../../syntax/words';
import { entriesIn, entryOfKey, valueOfKey } from '../../syntax/yaml-tree';
import { editing } from '../changes';
import { notesOfKind, type Drafts } from '../drafts';
import type { Edit } from '../edits';
import { mentionsAt } from '../mentions';
import { spotAt } from '../spots';
import { addEntry, addUnder } from '../yaml-edits';
import type { Action, Fix } from './action';

/** It gets the type that its place asks for, and otherwise is text. */
export const declareVariable: Fix = (drafts, { file, span }) => {
  const { sources } = drafts;
  const name = drafts.text(file).slice(span.start, span.end);
  const [object, spot] = [sources.objectIn(file), spotAt(drafts, file, span.start)];
  if (!object || !spot || spot.isKey || !isVariableName(name)) return [];
  const wanted = notesOfKind(drafts.notes(file), 'expects').find(
    (note) =>
      note.span.start === span.start && note.span.end === span.end && !['unknown', 'null'].includes(note.type.kind),
  );
  // What is compared with a varchar(2) need not be as short.
  const type = !wanted || wanted.type.kind === 'varchar' ? 'varchar' : typeName(wanted.type);

  const declaring = (title: string, files: readonly string[], key: string, value = type): Action[] => {
    const edits = files.flatMap((each): [string, Edit[]][] => {
      const root = drafts.root(each);
      const successor = ['variables', 'inputs', 'returns', 'steps', 'script', 'configurations'].find(
        (next) => next !== key && entryOfKey(root, next) && (key === 'parameters' || next !== 'returns'),
      );
      const edit = addUnder(drafts.text(each), root, [key], name, value, successor ?? key);
      return edit ? [[each, [edit]]] : [];
    });
    return edits.length > 0 ? [{ title, change: { edits: new Map(edits) } }] : [];
  };
  if (name.startsWith('$$')) return declaring(`Declare ${name} in ${PROJECT_FILE}`, [PROJECT_FILE], 'parameters', '');
  const lacks = (job: ObjectFile): boolean => !findNamed(sources.declarations(job)?.variables ?? [], name);
  const jobs = jobsRunning(sources, object).filter(lacks);
  const hasVariables = ['job', 'workflow', 'function'].includes(object.kind);
  const hasParameters = object.kind !== 'job' && object.kind !== 'datastore';
  const actions = [
    hasVariables ? declaring(`Declare ${name} as a variable (${type})`, [file], 'variables') : [],
    hasParameters ? declaring(`Declare ${name} as a parameter (${type})`, [file], 'parameters') : [],
    declaring(
      `Declare ${name} as a global of ${namesOf(jobs).join(' and ')} (${type})`,
      jobs.map((job) => job.file),
      'variables',
    ),
  ];
  return (/^\$g_/i.test(name) ? actions.reverse() : actions).flat();
};

/** Adds the parameters that a `run` or a container step lacks, each with the caller's variable of its name if it has one. */
export const giveArguments: Fix = (drafts, { file, span }) => {
  const holder = spotAt(drafts, file, span.start)?.around.at(-1);
  const callee = calleeAt(drafts, file, span.end - 1);
  if (!callee || holder?.node.kind !== 'map' || !['run', 'use'].includes(holder.entry?.key.value ?? '')) return [];
  const given = entriesIn(valueOfKey(holder.node, 'with')).map(({ key }) => ({ name: key.value }));
  const caller = drafts.sources.objectIn(file);
  const { parameters = [], variables = [] } = (caller && drafts.sources.declarations(caller)) ?? {};
  const lacking = (drafts.sources.declarations(callee)?.parameters ?? []).filter(
    ({ name, value }) => !value.default && value.direction !== 'out' && !findNamed(given, name),
  );
  const values = new Map(lacking.map(({ name }) => [name, findNamed([...parameters, ...variables], name)?.name ?? '']));
  const text = drafts.text(file);
  const edits = entryOfKey(holder.node, 'with')
    ? [...values].slice(0, 1).flatMap(([name, value]) => addUnder(text, holder.node, ['with'], name, value) ?? [])
    : [addEntry(text, holder.node, 'with', values)];
  const names = namesOf(lacking).slice(0, entryOfKey(holder.node, 'with') ? 1 : undefined);
  return lacking.length > 0
    ? [{ title: `Give ${names.join(', ')} under 'with'`, change: editing(file, ...edits) }]
    : [];
};

function calleeAt(drafts: Drafts, file: string, offset: number): ObjectFile | undefined {
  const [mention] = mentionsAt(drafts, file, offset);
  return mention?.entity.kind === 'object' ? drafts.sources.objectIn(mention.entity.place.file) : undefined;
}
