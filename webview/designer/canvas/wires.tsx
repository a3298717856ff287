import { EdgeLabelRenderer, ViewportPortal, type Edge, type EdgeProps } from '@xyflow/react';
import type { CSSProperties, ReactNode } from 'react';
import { classes, Icon, Tool } from '../../shared/widgets';
import { client, isModel, isSameName, useDesk } from '../desk';
import { MarkShape, WireLine } from '../picture/lines';
import { pathOf, type Picture, type Point, type Wire } from '../picture/picture';
import { alterationAt } from './comparison';
import { BreakpointDot, FilterTag } from './debug-marks';
import { countOf, hasPath, labelOf, litColumns } from './figures';

export type LinkEdge = Edge<{ wire: Wire }, 'link'>;

function centredAt({ x, y }: Point): CSSProperties {
  return { transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` };
}

/** A link of a dataflow. Its label shows its rows, and takes a step that is dropped on it. */
export function LinkWire({ data, selected }: EdgeProps<LinkEdge>): ReactNode {
  const desk = useDesk();
  const { wire } = data ?? {};
  if (!wire?.link || !wire.middle) return null;
  const { link, middle } = wire;
  if (isModel(desk.diagram)) {
    const isTouched = selected === true || desk.selection.includes(link.from) || desk.selection.includes(link.to);
    return (
      <g className={classes('wire', isTouched && 'selected')}>
        <WireLine wire={wire} />
      </g>
    );
  }
  const [columns, slot] = [litColumns(link, desk), { kind: 'on', input: link.path } as const];
  const looks = classes(
    selected && 'selected',
    alterationAt(link.path, desk.comparison),
    isSameName(desk.run?.stoppedAt, link.output.link) && 'stopped',
    columns ? 'lit' : !selected && (hasPath(desk) || desk.found) && 'faded',
  );
  const name = `${link.output.link} to ${link.path[1]}`;
  return (
    <>
      <g
        className={classes('wire', looks, desk.run?.state === 'running' && !desk.run.stoppedAt && 'running')}
        data-slot={JSON.stringify(slot)}
      >
        <path d={pathOf(wire.points)} fill="none" stroke="transparent" strokeWidth={20} />
        <WireLine wire={wire} />
      </g>
      <EdgeLabelRenderer>
        <div
          id={link.id}
          role="option"
          aria-label={name}
          aria-selected={selected}
          className={classes('label nopan', looks)}
          style={centredAt(middle)}
          data-slot={JSON.stringify(slot)}
          data-link={link.id}
        >
          <button
            tabIndex={-1}
            className={classes(
              'pill clipped',
              countOf(link.output.link, desk.run)?.rows !== undefined && !columns && 'count',
            )}
            title={`${columns?.join(', ') ?? link.output.link}\nClick to view its data, with Shift beside the other.`}
            onClick={({ shiftKey }) => {
              desk.select([link.id]);
              void desk.act(() => client.viewData({ link: link.output.link }, shiftKey));
            }}
          >
            {columns?.join(', ') ?? labelOf(link, desk.run)}
          </button>
          <Tool icon="add" label={`Insert a Step from ${name}`} className="insert" onClick={() => desk.offer(slot)} />
          <BreakpointDot id={link.id} name={name} />
          <FilterTag id={link.id} />
        </div>
      </EdgeLabelRenderer>
    </>
  );
}

/** The lines of a job, which follow from its steps. Each gap between them takes another. */
export function JobWires({ picture: { wires, marks } }: { picture: Picture }): ReactNode {
  const { offer } = useDesk();
  return (
    <ViewportPortal>
      <svg className="wire job-wires">
        {wires.map((wire, at) => (
          <WireLine key={at} wire={wire} />
        ))}
        {marks.map((mark, at) => (
          <MarkShape key={at} mark={mark} background="var(--surface)" />
        ))}
      </svg>
      {wires.map(
        ({ slot, middle }, at) =>
          slot &&
          middle && (
            <button
              key={at}
              className="slot nopan"
              tabIndex={-1}
              title="Add a Step Here"
              style={centredAt(middle)}
              data-slot={JSON.stringify(slot)}
              onClick={() => offer(slot)}
            >
              <Icon name="add" />
            </button>
          ),
      )}
    </ViewportPortal>
  );
}
