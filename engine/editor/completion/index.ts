import { encloses, touches } from '../../syntax/place';
import type { Drafts } from '../drafts';
import { joined, type Edit } from '../edits';
import { isCode, syntaxOf } from '../spots';
import { inScalar } from '../yaml-edits';
import { keywordsAt, wordsAt } from './code';
import { keysAt, valuesAt } from './keys';
import { namesAt } from './names';
import { pathsAt, type Listing } from './paths';
import { probing, type Probed } from './probe';
import type { Suggestion } from './suggestion';

export interface Completion extends Pick<Suggestion, 'label' | 'kind' | 'detail' | 'help' | 'goesOn'> {
  /** Its text may have stops. */
  readonly edit: Edit;
  /** The quotes that the value needs once it is there. */
  readonly quoting: readonly Edit[];
  /** Whether it may also leave the rest of the word after the cursor standing. */
  readonly canInsert: boolean;
}

/** The likeliest come first. */
export function completionsAt(drafts: Drafts, file: string, offset: number, list: Listing = () => []): Completion[] {
  const complete = (probed: Probed): Completion[] => {
    const distinct = new Map<string, Suggestion>();
    for (const each of suggestionsAt(probed, list)) {
      const key = `${each.label} ${typeof each.kind === 'string' ? each.kind : each.kind.kind}`;
      if (!distinct.has(key)) distinct.set(key, each);
    }
    return [...distinct.values()].flatMap((each) => completionOf(each, probed));
  };
  return probing(drafts, file, offset, complete) ?? [];
}

function suggestionsAt(probed: Probed, list: Listing): Suggestion[] {
  const { spot } = probed;
  if (spot.isKey) return [...keysAt(probed), ...namesAt(probed)];
  if (isCode(spot)) return wordsAt(probed) ?? withKeywords(namesAt(probed), probed);
  const names = namesAt(probed);
  return names.length > 0 ? names : syntaxOf(spot) === 'path' ? pathsAt(probed, list) : valuesAt(probed);
}

function withKeywords(names: Suggestion[], probed: Probed): Suggestion[] {
  return [
    ...names,
    ...(names.some(({ kind }) => typeof kind !== 'string' && kind.kind === 'built-in') ? keywordsAt(probed) : []),
  ];
}

function completionOf(suggestion: Suggestion, probed: Probed): Completion[] {
  const { span, label, text = label, isYaml } = suggestion;
  const all = isYaml ? [{ span, text }] : joined(inScalar(probed.spot, [{ span, text }]));
  const back = (edit: Edit): Edit => ({ ...edit, span: probed.unprobed(edit.span) });
  const main = all.find((edit) => encloses(edit.span, span));
  const edit = main && back(main);
  // An editor takes a completion only if it replaces a part of the cursor's line.
  if (
    !main ||
    !edit ||
    !touches(edit.span, probed.offset) ||
    /[\r\n]/.test(probed.text.slice(edit.span.start, edit.span.end))
  )
    return [];
  const gap = probed.text[edit.span.end] === '#' && edit.span.start === edit.span.end ? ' ' : '';
  const quoting = all.filter((each) => each !== main).map(back);
  return [
    {
      ...suggestion,
      edit: { ...edit, text: edit.text + gap },
      quoting,
      canInsert: all.length === 1 && main.text === text,
    },
  ];
}
