import { meantFileName } from '../../project/object-files';
import { nearest, sameName } from '../../syntax/names';
import { editing } from '../changes';
import { completionsAt, type Completion } from '../completion';
import { withoutStops } from '../completion/suggestion';
import type { Action, Fix } from './action';

/** Of what completion would offer in the name's place. For a column that several inputs have, each of them. */
export const nearestName: Fix = (drafts, { file, span, code }) => {
  const text = drafts.text(file);
  const quotes = /\\?["']$/.exec(text.slice(span.start, span.end))?.[0].length ?? 0;
  const all = completionsAt(drafts, file, span.end - quotes);
  const written = ({ edit }: Completion): string =>
    text.slice(edit.span.start, edit.span.end).replace(/^\\?"|\\?"$/g, '');
  const action = ({ label, edit, quoting }: Completion, isPreferred: boolean): Action => ({
    title: `Change to '${label}'`,
    isPreferred,
    change: editing(file, { ...edit, text: withoutStops(edit.text) }, ...quoting),
  });
  if (code === 'ambiguous-column') {
    return all
      .filter((each) => sameName(each.label.replace(/^[^.]*\./, ''), written(each)) && each.label.includes('.'))
      .map((each) => action(each, false));
  }
  const candidates = all.filter(({ kind }) =>
    code === 'unknown-column' ? typeof kind !== 'string' && kind.kind === 'column' : kind !== 'keyword',
  );
  const [first] = candidates;
  if (!first || candidates.some((each) => each.label === written(each))) return [];
  // A step's type and a type's name are offered with what follows them, which a correction leaves as it is.
  const bare = (label: string): string => label.replace(/ ?\(.*/, '');
  const meant = nearest(
    bare(written(first)),
    candidates.map(({ label }) => bare(label)),
  );
  const found = candidates.find(({ label }) => bare(label) === meant);
  if (!found || meant === undefined || meant === bare(written(found))) return [];
  if (found.kind !== 'snippet' && found.kind !== 'type') return [action(found, true)];
  const start = span.start + quotes;
  return [
    action(
      {
        ...found,
        label: meant,
        edit: { span: { start, end: start + bare(written(first)).length }, text: meant },
        quoting: [],
      },
      true,
    ),
  ];
};

export const nearestFileName: Fix = ({ sources }, { file }) => {
  const meant = meantFileName(file);
  if (meant === undefined || sources.has(meant)) return [];
  return [
    {
      title: `Rename the file to '${meant.replace(/.*\//, '')}'`,
      isPreferred: true,
      change: { moves: new Map([[file, meant]]) },
    },
  ];
};
