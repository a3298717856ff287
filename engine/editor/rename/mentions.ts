import type { Change } from '../changes';
import type { Drafts } from '../drafts';
import type { Edit } from '../edits';
import type { Mention } from '../mentions';
import { isTable } from '../references';
import { namingEdits, type Naming } from '../spelling';

/** Writes the name in place of each mention. That of a table starts with its datastore, which stays as it is written. */
export function renamed(drafts: Drafts, mentions: readonly Mention[], name: string): Change {
  return named(
    drafts,
    mentions.map(({ file, span, entity }) => ({
      file,
      span,
      parts: isTable(entity) ? name.split('.').slice(1) : [name],
    })),
  );
}

export function named(drafts: Drafts, namings: readonly (Naming & { readonly file: string })[]): Change {
  const byFile = new Map<string, Naming[]>();
  for (const naming of namings) if (!byFile.get(naming.file)?.push(naming)) byFile.set(naming.file, [naming]);
  const edits = [...byFile].map(([file, own]): [string, Edit[]] => [
    file,
    namingEdits(drafts, file, own).filter(({ span, text }) => drafts.text(file).slice(span.start, span.end) !== text),
  ]);
  return { edits: new Map(edits.filter(([, own]) => own.length > 0)) };
}
