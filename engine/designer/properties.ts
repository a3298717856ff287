import { typeName } from '../algebra/types';
import { fixesFor } from '../editor/actions';
import { notesOfKind, type Drafts } from '../editor/drafts';
import { endOf } from '../editor/yaml-edits';
import { describedAll, type Note, type Rows } from '../expressions/notes';
import { Nulls } from '../algebra/column';
import { sameName } from '../syntax/names';
import { touches } from '../syntax/place';
import { STEP_TYPES } from '../steps';
import { record, required } from '../syntax/schema';
import { choice } from '../syntax/values';
import type { Problem } from './diagram';
import { controlOf, type Control } from './form';
import { typeOf } from './inputs';
import { mappingsOf, type Mapping } from './mapping';
import { outputsIn } from './outputs';
import { Problems } from './problems';
import { entryAt, nodeAt, schemaAt, type Path } from './rewrite/paths';

/** What the properties panel shows of a step, or with an empty path of the whole object. */
export interface Properties {
  readonly path: Path;
  readonly help?: string;
  readonly controls: readonly Control[];
  readonly mappings: readonly Mapping[];
  /** What leaves a step, or enters a target. */
  readonly links: readonly LinkColumns[];
  readonly problems: readonly (Problem & { readonly fixes: readonly string[] })[];
}

export interface LinkColumns {
  readonly link: string;
  readonly columns: readonly { readonly name: string; readonly type: string; readonly isRequired: boolean }[];
}

/** Working out a fix takes about as long as checking the file. */
const MOST_FIXED = 6;
const UNTYPED = record({ type: required(choice(...STEP_TYPES.map(({ name }) => name)), 'The type of the step.') });

export function propertiesOf(
  drafts: Drafts,
  file: string,
  path: Path,
  own: readonly Problem[],
): Properties | undefined {
  const root = drafts.root(file);
  const [node, schema] = [nodeAt(root, path), schemaAt(drafts.schemaOf(file), root, path)];
  if (!node || !schema) return undefined;
  const isStep = schema.shape.kind === 'typed';
  const type = isStep ? typeOf(node) : undefined;
  const notes = typeof path[1] === 'string' ? drafts.notes(file) : [];
  const mappings = type ? mappingsOf(drafts, file, path, notes) : [];
  const control = controlOf(
    isStep && !type ? UNTYPED : schema,
    node,
    path,
    new Problems(drafts, file),
    drafts.root(file),
  );
  const controls = control?.kind === 'record' ? control.fields : control ? [control] : [];
  const diagnostics = drafts.project.diagnosticsOf(file);
  const span = { start: (entryAt(root, path)?.key ?? node).span.start, end: endOf(node, drafts.text(file)) };
  return {
    path,
    help: type?.help,
    controls: controls
      .filter(({ key }) => !type || key !== 'type')
      .toSorted((a, b) => Number(a.key === 'description') - Number(b.key === 'description')),
    mappings,
    links: linksOf(notes, String(path[1])),
    problems: own.map((problem, at) => {
      const found = diagnostics.find(
        (each) => each.span.start === problem.span.start && each.message === problem.message,
      );
      const fixes =
        found && at < MOST_FIXED && (path.length === 0 || touches(span, found.span.start))
          ? fixesFor(drafts, found)
          : [];
      return { ...problem, fixes: fixes.flatMap((fix) => ('change' in fix ? [fix.title] : [])) };
    }),
  };
}

function linksOf(notes: readonly Note[], step: string): LinkColumns[] {
  const listed = (link: string, rows: Rows): LinkColumns => ({
    link,
    columns: describedAll(rows).map(({ name, type, nulls }) => ({
      name,
      type: typeName(type),
      isRequired: nulls === Nulls.Never,
    })),
  });
  const outputs = outputsIn(notes).filter((output) => sameName(output.step, step));
  if (outputs.length > 0) return outputs.map(({ name, rows }) => listed(name, rows));
  const read = notesOfKind(notes, 'reads').find(({ reader }) => sameName(reader, step));
  return read ? [listed(read.link.value, read.rows)] : [];
}
