import type { Report } from '../syntax/diagnostics';
import { nameKey } from '../syntax/names';
import { reportUnusedVariable, variablesNamedIn } from '../syntax/variable-names';
import { isCallingUnknown, reachedFrom } from './call-graph';
import { sameJson } from './memo';
import { PROJECT_FILE, type ObjectFile } from './object-files';
import type { Sources } from './sources';

/** It goes by the text, so that a step that is faulty just now still counts as a use. */
export function reportUnusedVariables(sources: Sources, object: ObjectFile, report: Report): void {
  const { parameters = [], variables = [] } = sources.declarations(object) ?? {};
  const isNamedIn = (file: string, name: string): boolean => namedIn(sources, file).includes(nameKey(name));
  const unused = [...parameters, ...variables].filter(({ name }) => !isNamedIn(object.file, name));
  const isGlobal = object.kind === 'job' && unused.length > 0;
  const others = isGlobal ? [...reachedFrom(sources, object), ...sources.all('datastore')] : [];
  if (isGlobal && isCallingUnknown(sources, object)) return;
  const files = isGlobal ? [PROJECT_FILE, ...others.map(({ file }) => file)] : [];
  for (const { name, span } of unused) {
    if (!files.some((file) => isNamedIn(file, name))) reportUnusedVariable(name, span, report);
  }
}

function namedIn(sources: Sources, file: string): string[] {
  return sources.memo.get('named', file, () => [...variablesNamedIn(sources.tree(file).root)], sameJson);
}
