import type { Code, Diagnostic } from '../../syntax/diagnostics';
import { encloses } from '../../syntax/place';
import type { Drafts } from '../drafts';
import type { Action, Fix } from './action';
import { addCast } from './add-cast';
import { createObject } from './create-object';
import { declareVariable, giveArguments } from './declare-variable';
import { mapByName } from './map-by-name';
import { nearestFileName, nearestName } from './nearest-name';
import { proposeJoin } from './propose-join';
import { mendQuoting, quoteAsText } from './quoting';
import { standardName } from './standard-name';

const FIXES: Partial<Record<Code, readonly Fix[]>> = {
  'yaml-syntax': [mendQuoting],
  'yaml-quoting': [mendQuoting],
  'lost-quotes': [mendQuoting],
  syntax: [mendQuoting],
  'bad-value': [nearestName, mendQuoting],
  'unknown-key': [nearestName],
  'unknown-step': [nearestName],
  'unknown-column': [nearestName, quoteAsText, mapByName],
  'unknown-variable': [nearestName, declareVariable],
  'unknown-object': [nearestName, createObject],
  'unknown-function': [nearestName, createObject],
  'ambiguous-column': [nearestName],
  'file-name': [nearestFileName],
  naming: [standardName],
  arguments: [giveArguments],
  'missing-key': [proposeJoin],
  'no-condition': [proposeJoin],
  'implicit-conversion': [addCast],
  'loses-digits': [addCast],
  'may-not-fit': [addCast],
  'type-mismatch': [addCast],
};

export function fixesFor(drafts: Drafts, problem: Diagnostic): Action[] {
  const { file, span, code } = problem;
  // These would change the rows of every step that repeats the text with a YAML alias.
  const isRepeated = drafts.sources.tree(file).aliased.some((each) => encloses(each, span));
  const fixes = (FIXES[code] ?? []).filter((fix) => !isRepeated || (fix !== addCast && fix !== mapByName));
  return fixes.flatMap((fix) => fix(drafts, problem));
}
