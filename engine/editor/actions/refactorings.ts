import { describedAll } from '../../expressions/notes';
import { namespaceOf } from '../../project/object-files';
import { tableEntities } from '../../project/table-notes';
import { findNamed } from '../../syntax/names';
import { touches, type Place } from '../../syntax/place';
import { entriesIn, textOfKey, valueOfKey } from '../../syntax/yaml-tree';
import { freeName } from '../changes';
import { notesOfKind, type Drafts } from '../drafts';
import { fileNamed } from '../rename/object';
import { endOfEntry } from '../yaml-edits';
import { keys } from '../yaml-text';
import type { Action } from './action';
import { columnsYaml, creating } from './new-files';

/** A table file for each output of the step at the cursor, or for the template table that it makes. */
export function tableFromStep(drafts: Drafts, { file, span }: Place): Action[] {
  const { sources } = drafts;
  const steps = entriesIn(valueOfKey(drafts.root(file), 'steps'));
  const step = steps.find((each) =>
    touches({ start: each.key.span.start, end: endOfEntry(each, drafts.text(file)) }, span.start),
  );
  if (!step) return [];
  const notes = drafts.notes(file);
  const table = textOfKey(step.value, 'table')?.value ?? '';
  const isTemplate =
    textOfKey(step.value, 'mode')?.value.toLowerCase() === 'recreate' &&
    findNamed(tableEntities(sources), table)?.kind === 'template table';
  const input = isTemplate ? notesOfKind(notes, 'reads').find(({ reader }) => reader === step.key.value) : undefined;
  const outputs = notesOfKind(notes, 'binds').find((note) => note.step.span === step.key.span)?.outputs ?? [];
  const tables = input
    ? [{ name: table, link: input.link.value, rows: input.rows }]
    : sources.all('datastore').flatMap((datastore) =>
        outputs.map(({ name, rows }) => ({
          name: freeName(
            `${datastore.name}.${(name ?? step.key.value).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_')}`,
            (each) => findNamed(tableEntities(sources), each),
          ),
          link: name === undefined ? step.key.value : `${step.key.value}.${name}`,
          rows,
        })),
      );
  return tables.flatMap(({ name, link, rows }) => {
    const columns = describedAll(rows);
    const isKnown = columns.length === rows.columns.length && columns.every(({ type }) => type.kind !== 'unknown');
    // A template table takes NULL in every column, and others may load it too.
    const content = keys({
      create: 'true',
      columns: columnsYaml(input ? columns.map((each) => ({ ...each, nulls: undefined })) : columns),
    });
    return isKnown
      ? creating(drafts, file, { name, kind: 'table' }, content, `Create the table file ${name} from ${link}`)
      : [];
  });
}

export function replicate(drafts: Drafts, { file }: Place): Action[] {
  const object = drafts.sources.objectIn(file);
  if (!object) return [];
  const name = freeName(`${object.name}_Copy`, (each) => drafts.sources.find(namespaceOf(object.kind), each));
  return [
    {
      title: `Replicate ${object.name} as ${name}`,
      change: { created: new Map([[fileNamed(object, name), drafts.text(file)]]) },
    },
  ];
}
