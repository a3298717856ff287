import { useLayoutEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { consume, Icon } from '../shared/widgets';
import type { Point } from './picture/picture';

export interface MenuItem {
  readonly label: string;
  readonly icon: string;
  /** As `keyOf` writes it. */
  readonly key?: string;
  readonly run: () => unknown;
}

export interface MenuProps {
  readonly items: readonly MenuItem[];
  readonly at: Point;
  readonly onClose: () => void;
}

/** On a Mac, Command counts as Ctrl. */
export function keyOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const isSign = key.length === 1 && !/\p{L}/u.test(key);
  const held = [(ctrlKey || metaKey) && 'Ctrl', altKey && 'Alt', shiftKey && !isSign && 'Shift'];
  return [...held, key === 'Backspace' ? 'Delete' : key.length === 1 ? key.toUpperCase() : key]
    .filter(Boolean)
    .join('+');
}

export function Menu({ items, at, onClose }: MenuProps): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const opener = useRef(document.activeElement);
  useLayoutEffect(() => {
    const { current: menu } = list;
    if (!menu) return;
    menu.style.left = `${Math.max(0, Math.min(at.x, innerWidth - menu.offsetWidth))}px`;
    menu.style.top = `${Math.max(0, Math.min(at.y, innerHeight - menu.offsetHeight))}px`;
    menu.querySelector('button')?.focus();
  }, [at]);
  const close = (): void => {
    if (opener.current instanceof HTMLElement) opener.current.focus();
    onClose();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const buttons = [...event.currentTarget.querySelectorAll('button')];
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (by) buttons.at((buttons.findIndex((each) => each === event.target) + by) % buttons.length)?.focus();
    else if (event.key === 'Escape' || event.key === 'Tab') close();
    else return;
    consume(event);
  };
  return (
    <div
      ref={list}
      className="popup menu"
      role="menu"
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || onClose()}
    >
      {items.map(({ label, icon, key, run }) => (
        <button
          key={label}
          className="row"
          role="menuitem"
          aria-label={label}
          onMouseEnter={({ currentTarget }) => currentTarget.focus()}
          onClick={() => {
            close();
            run();
          }}
        >
          <Icon name={icon} />
          <span className="spacer">{label}</span>
          <span className="muted">{key?.replace('Arrow', '')}</span>
        </button>
      ))}
    </div>
  );
}
