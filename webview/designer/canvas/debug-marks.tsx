import type { ReactNode } from 'react';
import { classes, Icon, Tool } from '../../shared/widgets';
import { client, useDesk } from '../desk';
import './debug-marks.css';

/** Like the margin of the text: it shows a breakpoint, and a click sets or removes one. */
export function BreakpointDot({ id, name }: { id: string; name: string }): ReactNode {
  const { marks, act } = useDesk();
  const mark = marks.breakpoints[id];
  return (
    <Tool
      icon={mark?.terms ? 'debug-breakpoint-conditional' : 'debug-breakpoint'}
      label={`Breakpoint on ${name}${mark?.terms ? `: ${mark.terms}` : ''}`}
      className={classes('breakpoint nodrag', mark?.isEnabled === false && 'disabled')}
      isOn={mark !== undefined}
      onClick={() => act(() => client.toggleBreakpoint(id))}
    />
  );
}

export function FilterTag({ id }: { id: string }): ReactNode {
  const { marks, act } = useDesk();
  const condition = marks.filters[id];
  return (
    condition && (
      <button
        className="filter-tag"
        tabIndex={-1}
        title={`Filter when debugging: ${condition}`}
        onClick={() => void act(() => client.editFilter(id))}
      >
        <Icon name="filter-filled" />
        <span className="clipped">{condition}</span>
      </button>
    )
  );
}
