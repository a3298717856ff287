import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';

export function classes(...names: (string | false | undefined | null)[]): string {
  return names.filter(Boolean).join(' ');
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function Icon({ name, className, title }: { name: string; className?: string; title?: string }): ReactNode {
  const label = title === undefined ? { 'aria-hidden': true } : { role: 'img', 'aria-label': title, title };
  return <i className={classes('codicon', `codicon-${name}`, className)} {...label} />;
}

interface ToolProps {
  readonly icon: string;
  readonly label: string;
  readonly onClick: () => unknown;
  readonly isOn?: boolean;
  readonly isDisabled?: boolean;
  /** Whether the label stands beside the icon, and not only in a tooltip. */
  readonly isLabelled?: boolean;
  readonly className?: string;
}

export function Tool({ icon, label, onClick, isOn, isDisabled, isLabelled, className }: ToolProps): ReactNode {
  return (
    <button
      className={classes('tool', className)}
      title={label}
      aria-label={label}
      aria-pressed={isOn}
      disabled={isDisabled}
      onClick={(event) => {
        event.stopPropagation();
        onClick();
      }}
    >
      <Icon name={icon} />
      {isLabelled && <span>{label}</span>}
    </button>
  );
}

interface TabsProps<T> {
  readonly tabs: readonly T[];
  readonly current: T;
  readonly onChoose: (tab: T) => void;
}

export function Tabs<T extends string>({ tabs, current, onChoose }: TabsProps<T>): ReactNode {
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const at = tabs.indexOf(current) + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0);
    const next = tabs[at];
    if (next === undefined || next === current) return;
    onChoose(next);
    event.currentTarget.querySelectorAll('button')[at]?.focus();
  };
  return (
    <div className="tabs" role="tablist" onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <button
          key={tab}
          role="tab"
          aria-selected={tab === current}
          tabIndex={tab === current ? 0 : -1}
          onClick={() => onChoose(tab)}
        >
          {tab}
        </button>
      ))}
    </div>
  );
}

export function Notice({
  severity,
  children,
}: {
  severity: 'error' | 'warning' | 'info';
  children: ReactNode;
}): ReactNode {
  return (
    <div className={`notice ${severity}`} role={severity === 'error' ? 'alert' : 'status'}>
      <Icon name={severity} />
      <div>{children}</div>
    </div>
  );
}

/** Follows the pointer until it is let go, and tells how far it has come. */
export function followPointer(start: PointerEvent<HTMLElement>, onMove: (x: number, y: number) => void): void {
  const { currentTarget: handle, clientX, clientY } = start;
  handle.setPointerCapture(start.pointerId);
  handle.onpointermove = (event) => onMove(event.clientX - clientX, event.clientY - clientY);
  handle.onlostpointercapture = () => (handle.onpointermove = null);
}

/** Keeps a key from VS Code, which would act on it too. */
export function consume(event: KeyboardEvent): void {
  event.preventDefault();
  event.stopPropagation();
}
