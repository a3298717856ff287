import { useEffect, useRef, useState, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import type { Problem } from '../../../engine/designer/diagram';
import type { Gesture } from '../../../engine/designer/gestures/gesture';
import type { Suggested, Trial, Typing } from '../../../engine/designer/trial';
import { classes, consume, Icon, Notice } from '../../shared/widgets';
import { client, useDesk } from '../desk';
import { keyOf } from '../menu';

const PAUSE_MILLISECONDS = 80;
const MOST_SUGGESTED = 60;
const KIND_ICONS: Readonly<Record<string, string | undefined>> = {
  column: 'symbol-field',
  function: 'symbol-method',
  variable: 'symbol-variable',
  keyword: 'symbol-keyword',
  file: 'file',
  folder: 'folder',
  type: 'symbol-parameter',
};

interface TextBoxProps {
  readonly label: string;
  readonly value: string;
  readonly placeholder?: string;
  /** Where its text goes. With it, there are suggestions and problems while one types. */
  readonly place?: Pick<Typing, 'path' | 'column'>;
  readonly problems?: readonly Problem[];
  readonly isCode?: boolean;
  /** Whether Enter starts a new line. Ctrl+Enter then ends the typing. */
  readonly hasLines?: boolean;
  /** What puts the text into the file, unless that needs no change. */
  readonly gestureOf: (text: string) => Gesture | undefined;
}

interface Draft {
  readonly text: string;
  readonly cursor: number;
  readonly isSuggesting: boolean;
}

/** What is typed goes into the file as one edit, with Enter or on leaving the box. Text that is refused stays in it. */
export function TextBox({
  label,
  value,
  placeholder,
  place,
  problems = [],
  isCode,
  hasLines,
  gestureOf,
}: TextBoxProps): ReactNode {
  const { perform, version } = useDesk();
  const box = useRef<HTMLTextAreaElement>(null);
  const [draft, setDraft] = useState<Draft>();
  const [isFocused, setFocused] = useState(false);
  const [active, setActive] = useState(0);
  const { trial, tried } = useTrial(place, draft) ?? {};
  const sent = useRef<Draft>(undefined);
  const changeTo = (text: string): Gesture | undefined => (text === value ? undefined : gestureOf(text));
  const commit = (): void => {
    if (!draft || sent.current === draft) return;
    sent.current = draft;
    const gesture = changeTo(draft.text);
    const done = gesture ? perform(gesture) : Promise.resolve(true);
    void done.then((isTaken) => isTaken && setDraft((current) => (current === draft ? undefined : current)));
  };
  // A box that goes while it is typed in gets no blur.
  const leave = useRef(commit);
  leave.current = commit;
  useEffect(() => () => leave.current(), []);

  const suggestions =
    draft?.isSuggesting && isFocused && tried === draft ? fitting(trial?.suggestions ?? [], draft) : [];
  const shown = draft ? (trial?.problems ?? []) : problems;
  const type = (isSuggesting: boolean): void => {
    const { value: text = '', selectionStart: cursor = 0 } = box.current ?? {};
    setDraft({ text, cursor, isSuggesting });
    setActive(0);
    void client.hold(changeTo(text) ?? null, version);
  };
  const discard = (): void => {
    setDraft(undefined);
    void client.hold(null, version);
  };
  const accept = ({ span, text, cursor, kind }: Suggested): void => {
    // This way the box's own undo knows of it.
    box.current?.setSelectionRange(span.start, span.end);
    document.execCommand('insertText', false, text);
    box.current?.setSelectionRange(span.start + cursor, span.start + cursor);
    type(kind === 'folder');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const [key, chosen] = [keyOf(event), suggestions[active]];
    const isNew = chosen && draft && draft.text.slice(chosen.span.start, chosen.span.end) !== chosen.text;
    const by = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (key === 'Ctrl+S') commit();
    // With nothing typed, undo is that of the file.
    if (draft && /^Ctrl\+(Shift\+)?[ZY]$/.test(key)) return event.stopPropagation();
    if (chosen && by) setActive((active + by + suggestions.length) % suggestions.length);
    else if (isNew && (key === 'Enter' || key === 'Tab')) accept(chosen);
    else if (key === 'Ctrl+ ') type(true);
    else if (key === 'Escape' && draft && chosen) setDraft({ ...draft, isSuggesting: false });
    // One Escape too many must not cost a whole script.
    else if (key === 'Escape' && draft) (hasLines ? commit : discard)();
    else if (key === 'Ctrl+Enter' || (key === 'Enter' && !hasLines)) commit();
    else return;
    consume(event);
  };
  const rectangle =
    isFocused && (suggestions.length > 0 || shown.length > 0) ? box.current?.getBoundingClientRect() : undefined;
  return (
    <div className="text-box">
      <textarea
        ref={box}
        rows={1}
        spellCheck={false}
        aria-label={label}
        aria-invalid={shown.some(({ severity }) => severity === 'error')}
        aria-activedescendant={suggestions.length > 0 ? `suggestion-${active}` : undefined}
        className={classes(isCode && 'code', hasLines && 'lines', shown[0]?.severity)}
        title={isFocused ? undefined : (shown[0]?.message ?? placeholder)}
        placeholder={placeholder}
        value={draft?.text ?? value}
        onChange={({ target }) => type(/[\p{L}\p{N}_.$/]$/u.test(target.value.slice(0, target.selectionStart)))}
        onClick={() => place && !isCode && value === '' && !draft && type(true)}
        onFocus={() => setFocused(true)}
        onBlur={() => [setFocused(false), commit()]}
        onKeyDown={onKeyDown}
      />
      {rectangle && (
        <div className="popup assist" style={beside(rectangle)} onMouseDown={(event) => event.preventDefault()}>
          {suggestions.length === 0 &&
            shown.map(({ severity, message }, at) => (
              <Notice key={at} severity={severity}>
                {message}
              </Notice>
            ))}
          <div role="listbox" aria-label="Suggestions">
            {suggestions.map((each, at) => (
              <div
                key={at}
                id={`suggestion-${at}`}
                ref={(row) => void (at === active && row?.scrollIntoView({ block: 'nearest' }))}
                className="row"
                role="option"
                aria-selected={at === active}
                onClick={() => accept(each)}
              >
                <Icon name={KIND_ICONS[each.kind] ?? 'symbol-class'} />
                <span className="spacer">{each.label}</span>
                <span className="type clipped">{each.detail}</span>
              </div>
            ))}
          </div>
        </div>
      )}
    </div>
  );
}

/** The ref of a row. If it has just been named in the box that ends its list, the typing goes on with its value. */
export function focusIfNamed(row: HTMLElement | null): void {
  const adder = row?.parentElement?.lastElementChild;
  if (adder !== row && adder?.contains(document.activeElement))
    row?.querySelectorAll<HTMLElement>('textarea, select')[1]?.focus();
}

function useTrial(
  place: TextBoxProps['place'],
  draft: Draft | undefined,
): { trial: Trial | null; tried: Draft } | undefined {
  const [latest, setLatest] = useState<ReturnType<typeof useTrial>>();
  useEffect(() => {
    if (!place || !draft) return setLatest(undefined);
    let isCurrent = true;
    const ask = async (): Promise<void> => {
      const trial = await client.trial({ ...place, text: draft.text, cursor: draft.cursor });
      if (isCurrent) setLatest({ trial, tried: draft });
    };
    const timer = setTimeout(() => void ask(), PAUSE_MILLISECONDS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [draft]);
  return latest;
}

/** What is typed in full comes first, so that Enter never swaps it for something longer. A number is no start of a name. */
function fitting(all: readonly Suggested[], { text, cursor }: Draft): Suggested[] {
  const ranked = all.map((each) => {
    const [typed, label] = [
      text.slice(each.span.start, cursor).replace(/^["']/, '').toLowerCase(),
      each.label.toLowerCase(),
    ];
    const isWithin = !/^\d/.test(typed) && label.split(/[._ ]/).some((word) => word.startsWith(typed));
    return { each, rank: label === typed ? 0 : label.startsWith(typed) ? 1 : isWithin ? 2 : -1 };
  });
  const kept = ranked.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank);
  return kept.slice(0, MOST_SUGGESTED).map(({ each }) => each);
}

/** Under the box, or above it where there is more room. */
function beside({ left, top, bottom, width }: DOMRect): CSSProperties {
  const wide = Math.min(Math.max(width, 300), 520, innerWidth);
  const place =
    innerHeight - bottom > 150
      ? { top: bottom + 2, maxHeight: Math.min(220, innerHeight - bottom - 6) }
      : { bottom: innerHeight - top + 2, maxHeight: 220 };
  return { left: Math.min(left, innerWidth - wide), width: wide, ...place };
}
