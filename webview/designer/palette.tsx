import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Slot } from '../../engine/designer/gestures/gesture';
import type { PaletteItem } from '../../engine/designer/palette';
import { useKept } from '../shared/page';
import { classes, consume, Icon } from '../shared/widgets';
import { focusCanvas } from './canvas/viewport';
import { useDesk } from './desk';

export const DRAGGED_ADDITION = 'application/x-rowline-addition';

/** Of a longer group the rest is found by searching. */
const MOST_LISTED = 50;
/** A group of more objects than this starts shut, so that the groups below it stay in sight. */
const MOST_OPEN = 6;

interface PaletteProps {
  readonly items: readonly PaletteItem[];
  readonly offered: { readonly slot?: Slot } | undefined;
  readonly isFloating: boolean;
  readonly onWithdraw: () => void;
}

/** A click puts an item after the selected step, and dragging it puts it where it is dropped. */
export function Palette({ items, offered, isFloating, onWithdraw }: PaletteProps): ReactNode {
  const { add } = useDesk();
  const [search, setSearch] = useState('');
  const [active, setActive] = useState(-1);
  const [opened, setOpened] = useKept<Readonly<Record<string, boolean>>>('groups', {});
  const box = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => void (offered && box.current?.select()), [offered]);
  useEffect(
    () => void list.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' }),
    [active],
  );

  const words = search.toLowerCase().split(/[\s_]+/);
  const matching = items.filter(({ label, group }) =>
    words.every((word) => `${label} ${group}`.toLowerCase().includes(word)),
  );
  const groups = [...new Set(matching.map(({ group }) => group))].map((name) => {
    const members = matching.filter(({ group }) => group === name);
    const isOpen =
      search !== '' || (opened[name] ?? (members.length <= MOST_OPEN || members[0]?.addition.kind === 'step'));
    return { name, isOpen, count: members.length, members: isOpen ? members.slice(0, MOST_LISTED) : [] };
  });
  const shown = groups.flatMap(({ members }) => members);
  const choose = ({ addition }: PaletteItem, at: number): void => {
    const { right = 0, top = 0 } = document.getElementById(`palette-${at}`)?.getBoundingClientRect() ?? {};
    focusCanvas();
    add(addition, undefined, { x: right - 24, y: top });
    setSearch('');
    setActive(-1);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const [by, item] = [{ ArrowUp: -1, ArrowDown: 1 }[event.key], shown[active]];
    if (by) setActive(Math.max(0, Math.min(shown.length - 1, active + by)));
    else if (event.key === 'Enter' && item) choose(item, active);
    else if (event.key === 'Escape') {
      onWithdraw();
      focusCanvas();
    } else return;
    consume(event);
  };
  const rowOf = (item: PaletteItem, at: number): ReactNode => (
    <div
      key={at}
      id={`palette-${at}`}
      className="row"
      role="option"
      aria-selected={at === active}
      title={item.help.replaceAll('`', '')}
      draggable
      onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_ADDITION, JSON.stringify(item.addition))}
      onClick={() => choose(item, at)}
    >
      <Icon name={item.icon} />
      <span className="clipped">{item.label}</span>
    </div>
  );
  return (
    <aside className={classes('palette', isFloating && 'floating', offered && 'offered')} aria-label="Palette">
      <input
        ref={box}
        role="combobox"
        aria-expanded
        aria-controls="palette-items"
        aria-activedescendant={`palette-${active}`}
        aria-label="Search the palette"
        placeholder={offered?.slot ? 'What goes there?' : 'Search'}
        value={search}
        onChange={({ target }) => [setSearch(target.value), setActive(0)]}
        onKeyDown={onKeyDown}
      />
      <div ref={list} id="palette-items" role="listbox" tabIndex={-1}>
        {groups.map(({ name, isOpen, count, members }) => (
          <div key={name} role="group" aria-label={name}>
            <button
              className="heading"
              tabIndex={-1}
              aria-expanded={isOpen}
              onClick={() => setOpened({ ...opened, [name]: !isOpen })}
            >
              <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
              {name} {!isOpen && count}
            </button>
            {members.map((item) => rowOf(item, shown.indexOf(item)))}
            {isOpen && count > members.length && <p className="muted">Search to find {count - members.length} more.</p>}
          </div>
        ))}
        {groups.length === 0 && <p className="muted">Nothing has that name.</p>}
      </div>
    </aside>
  );
}
