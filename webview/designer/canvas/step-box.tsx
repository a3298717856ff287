import { Handle, Position, type Node, type NodeProps } from '@xyflow/react';
import type { ReactNode } from 'react';
import type { DiagramNode, FlowNode, JobNode } from '../../../engine/designer/diagram';
import { classes, consume, Icon, Tool } from '../../shared/widgets';
import { viewRows } from '../commands';
import { useDesk } from '../desk';
import type { Box, Port } from '../picture/picture';
import { alterationAt } from './comparison';
import { BreakpointDot } from './debug-marks';
import { countOf, hasPath, isLit, isStoppedIn, stateOf } from './figures';
import { focusCanvas } from './viewport';

export type BoxNode = Node<{ box: Box }, 'box'>;

const SHADES = 3;

const STATE_ICONS = {
  running: 'loading',
  succeeded: 'pass-filled',
  failed: 'error',
  cancelled: 'circle-slash',
  skipped: 'debug-step-over',
  undone: 'discard',
};

export function StepBox({ data: { box }, selected }: NodeProps<BoxNode>): ReactNode {
  const desk = useDesk();
  const { node, isFrame, ports } = box;
  const { name, type, detail, description, problems } = node;
  const [state, { bypass }] = [stateOf(node, desk), node as JobNode];
  const severity =
    problems.length === 0 ? undefined : problems.some((each) => each.severity === 'error') ? 'error' : 'warning';
  const isFaded = desk.found ? !desk.found.has(node.id) : hasPath(desk) && !isLit(node, desk);
  const { server, staysBehind } = node as FlowNode;
  const tip = [
    `${name}: ${detail}`,
    description,
    bypass && `Bypassed if ${bypass}`,
    server && `Runs in ${server.name}`,
    staysBehind && `Runs in DuckDB, because ${staysBehind}`,
    ...problems.map(({ message }) => message),
  ];
  const hasRows = desk.diagram.kind === 'flow' && node.path[0] === 'steps';
  return (
    <div
      id={node.id}
      role="option"
      aria-label={name}
      aria-selected={selected}
      aria-description={[type, state, ...tip].filter(Boolean).join('. ')}
      data-node={node.id}
      className={classes(
        isFrame ? 'frame' : 'step',
        `is-${type}`,
        server && `pushed shade-${server.shade % SHADES}`,
        severity,
        state,
        alterationAt(node.path, desk.comparison),
        isStoppedIn(node, desk) && 'stopped',
        isFaded && !selected && 'faded',
        isLit(node, desk) && 'lit',
      )}
    >
      <div className="head" title={tip.filter(Boolean).join('\n')}>
        <Icon name={node.icon} className="kind" />
        <div className="words">
          {desk.renaming === node.id ? <NameBox node={node} /> : <span className="name clipped">{name}</span>}
          <span className="detail clipped">{detail}</span>
        </div>
        {bypass && <Icon name="debug-step-over" className="muted" title={`Bypassed if ${bypass}`} />}
      </div>
      <div className="badges">
        {severity && <Icon name={severity} title={problems.map(({ message }) => message).join('\n')} />}
        {state && (
          <Icon
            name={STATE_ICONS[state]}
            className={classes(state, state === 'running' && 'codicon-modifier-spin')}
            title={state}
          />
        )}
      </div>
      {hasRows && (
        <Tool
          icon="table"
          label={`View Data of ${name}`}
          className="peek nodrag"
          onClick={() => viewRows(desk, node as FlowNode)}
        />
      )}
      {(hasRows || desk.diagram.kind === 'job') && <BreakpointDot id={node.id} name={name} />}
      {ports.map((port) => (
        <PortDot key={port.id} node={node} port={port} />
      ))}
      {server && <span className="runs-in clipped">{server.name}</span>}
      <Changes node={node} />
    </div>
  );
}

function PortDot({ node, port: { id, side, y, label, isOpen } }: { node: DiagramNode; port: Port }): ReactNode {
  const { run, diagram } = useDesk();
  const links = diagram.kind === 'flow' ? diagram.links : [];
  const output = (node as Partial<FlowNode>).outputs?.find((each) => each.id === id);
  const isUnread = output && label && !links.some((link) => link.output.id === id);
  const rows = isUnread ? countOf(output.link, run)?.rows : undefined;
  return (
    <>
      <Handle
        id={id}
        type={side === 'in' ? 'target' : 'source'}
        position={side === 'in' ? Position.Left : Position.Right}
        className={classes('port', isOpen && 'open')}
        style={{ top: y }}
        isConnectableStart={side === 'out' || isOpen === true}
      />
      {label && (
        <span className={`port-name clipped ${side}`} style={{ top: y }}>
          {label}
          {rows !== undefined && <span className="count"> {rows.toLocaleString('en')}</span>}
        </span>
      )}
    </>
  );
}

/** What a target has changed, where that is more than inserting every row. */
function Changes({ node }: { node: DiagramNode }): ReactNode {
  const { rows, inserts = rows, updates = 0, deletes = 0 } = countOf(node.name, useDesk().run) ?? {};
  const changes = Object.entries({ inserted: inserts ?? 0, updated: updates, deleted: deletes }).filter(
    ([, count]) => count > 0,
  );
  const said = changes.map(([verb, count]) => `${count.toLocaleString('en')} ${verb}`).join(', ');
  return inserts !== rows && <span className="changes count">{said || 'nothing changed'}</span>;
}

function NameBox({ node: { name, path } }: { node: DiagramNode }): ReactNode {
  const { setRenaming, perform } = useDesk();
  return (
    <input
      autoFocus
      className="nodrag"
      aria-label="Name"
      defaultValue={name}
      onFocus={({ target }) => target.select()}
      onBlur={({ target }) => {
        setRenaming(undefined);
        if (target.value !== name) void perform({ kind: 'rename', path, name: target.value });
      }}
      onKeyDown={(event) => {
        if (event.key === 'Escape') event.currentTarget.value = name;
        if (event.key !== 'Escape' && event.key !== 'Enter') return;
        consume(event);
        focusCanvas();
      }}
    />
  );
}
