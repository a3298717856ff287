import {
  Background,
  MiniMap,
  Panel,
  Position,
  ReactFlow,
  useReactFlow,
  type EdgeChange,
  type NodeChange,
  type Viewport,
} from '@xyflow/react';
import { useMemo, useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import type { FlowLink } from '../../../engine/designer/diagram';
import { useKept } from '../../shared/page';
import { consume } from '../../shared/widgets';
import { commandsFor, drillIn } from '../commands';
import { isModel, useDesk } from '../desk';
import { keyOf } from '../menu';
import type { Box, Picture, Point } from '../picture/picture';
import { Banners } from './banners';
import './canvas.css';
import { aimAt, dropAddition, dropLine, pointOf } from './dropping';
import { stoppedPlace } from './figures';
import { StepBox, type BoxNode } from './step-box';
import { neighbourOf, placesIn, useViewport } from './viewport';
import { JobWires, LinkWire, type LinkEdge } from './wires';

const NODE_TYPES = { box: StepBox };
const EDGE_TYPES = { link: LinkWire };
const PORT = 10;
/** A smaller diagram is seen at a glance. */
const MINIMAP_FROM = 6;
const ARROWS = new Map<string, readonly [number, number]>([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, -1]],
  ['ArrowDown', [0, 1]],
]);

export function Canvas({ picture, onFind }: { picture: Picture; onFind: () => void }): ReactNode {
  const desk = useDesk();
  const { diagram, selection } = desk;
  const view = useReactFlow();
  const canvas = useRef<HTMLDivElement>(null);
  const moved = useRef<FlowLink>(undefined);
  // Nodes and links report their changes one after the other, before anything is drawn again.
  const selected = useRef(selection);
  selected.current = selection;
  const [dragged, setDragged] = useState<{ readonly id: string; readonly position: Point }>();
  const [viewport, keepViewport] = useKept<Viewport | undefined>('viewport', undefined);
  useViewport(picture, [selection.at(-1), stoppedPlace(desk)], viewport, canvas);

  const still = useMemo(
    () => picture.boxes.map((box) => nodeOf(box, selection.includes(box.node.id))),
    [picture, selection],
  );
  const nodes = useMemo(
    () => still.map((node) => (node.id === dragged?.id ? { ...node, ...dragged, zIndex: 1000 } : node)),
    [still, dragged],
  );
  const edges = useMemo(() => edgesOf(picture, selection), [picture, selection]);

  const onChanges = (changes: Iterable<NodeChange<BoxNode> | EdgeChange<LinkEdge>>): void => {
    const before = selected.current;
    for (const change of changes) {
      if (change.type === 'position' && change.dragging && change.position)
        setDragged({ id: change.id, position: change.position });
      if (change.type === 'select')
        selected.current = [
          ...selected.current.filter((id) => id !== change.id),
          ...(change.selected ? [change.id] : []),
        ];
    }
    if (selected.current !== before) desk.select(selected.current);
  };
  const onContextMenu = (event: MouseEvent): void => {
    const { node, link } = (event.target as Element).closest<HTMLElement>('[data-node], [data-link]')?.dataset ?? {};
    const id = node ?? link ?? (event.target as Element).closest('.react-flow__edge')?.getAttribute('data-id');
    const isByKey = event.target === canvas.current;
    const ids = isByKey || (id && selection.includes(id)) ? selection : id ? [id] : [];
    const { x = event.clientX, bottom: y = event.clientY } =
      (isByKey && document.getElementById(ids[0] ?? '')?.getBoundingClientRect()) || {};
    desk.select(ids);
    desk.openMenu(commandsFor(desk, ids), { x, y });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target instanceof HTMLInputElement) return;
    const [key, direction] = [keyOf(event), ARROWS.get(event.key)];
    const own: Readonly<Record<string, (() => unknown) | undefined>> = {
      Escape: () => [desk.light(undefined), desk.select([])],
      'Ctrl+A': () => desk.select(picture.boxes.map(({ node }) => node.id)),
      'Ctrl+F': onFind,
      '+': () => view.zoomIn(),
      '-': () => view.zoomOut(),
      '0': () => view.fitView({ maxZoom: 1 }),
    };
    const command = commandsFor(desk).find((each) => each.key === key)?.run ?? own[key];
    const next =
      direction && !event.altKey ? neighbourOf(placesIn(picture), selection.at(-1), direction)?.id : undefined;
    if (command) command();
    else if (next) desk.select([...(event.shiftKey ? selection.filter((id) => id !== next) : []), next]);
    else return;
    consume(event);
  };

  return (
    <div
      ref={canvas}
      className="canvas"
      role="listbox"
      tabIndex={0}
      aria-label={`Diagram of ${diagram.name}`}
      aria-multiselectable
      aria-activedescendant={selection.at(-1)}
      onKeyDown={onKeyDown}
      onContextMenu={onContextMenu}
      onPointerDownCapture={({ target }) => target instanceof HTMLInputElement || canvas.current?.focus()}
      onDragOver={(event) => [event.preventDefault(), aimAt(pointOf(event), desk)]}
      onDragLeave={() => aimAt(undefined, desk)}
      onDrop={(event) => [event.preventDefault(), isModel(diagram) || void dropAddition(event, desk)]}
    >
      <ReactFlow<BoxNode, LinkEdge>
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        defaultViewport={viewport}
        minZoom={0.05}
        panOnScroll
        zoomOnDoubleClick={false}
        nodesFocusable={false}
        edgesFocusable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        multiSelectionKeyCode={['Shift', 'Control', 'Meta']}
        connectOnClick={false}
        nodesConnectable={!isModel(diagram)}
        nodesDraggable={!isModel(diagram)}
        edgesReconnectable={!isModel(diagram)}
        selectNodesOnDrag={false}
        elevateNodesOnSelect={false}
        elevateEdgesOnSelect={false}
        nodeDragThreshold={5}
        attributionPosition="bottom-left"
        onNodesChange={onChanges}
        onEdgesChange={onChanges}
        onMoveEnd={(_, shown) => keepViewport(shown)}
        onPaneClick={() => [desk.light(undefined), desk.select([])]}
        onNodeDoubleClick={(_, { data: { box } }) =>
          void (box.node.opens || diagram.kind !== 'flow' || isModel(diagram)
            ? drillIn(desk, box.node)
            : desk.setRenaming(box.node.id))
        }
        onNodeDrag={(event, { id }) => aimAt(pointOf(event), desk, id)}
        onNodeDragStop={(event, { id, data }) => {
          const to = aimAt(pointOf(event), desk, id);
          aimAt(undefined, desk);
          setDragged(undefined);
          if (to) void desk.perform({ kind: 'move', step: data.box.node.path, to });
        }}
        onReconnect={() => undefined}
        onReconnectStart={(_, { data }) => (moved.current = data?.wire.link)}
        onConnectEnd={(event, state) => {
          dropLine(pointOf(event), state, moved.current, desk);
          moved.current = undefined;
        }}
      >
        <Background gap={20} />
        {diagram.kind === 'job' && <JobWires picture={picture} />}
        {picture.boxes.length >= MINIMAP_FROM && (
          <MiniMap<BoxNode>
            pannable
            zoomable
            style={{ width: 132, height: 72 }}
            nodeClassName={({ data }) => (data.box.isFrame ? 'hollow' : '')}
          />
        )}
        <Panel position="top-left" className="banners">
          <Banners />
        </Panel>
      </ReactFlow>
      {picture.boxes.length === 0 && !isModel(diagram) && (
        <p className="empty">
          {diagram.kind === 'job' ? 'Add a dataflow or a script' : 'Add a file or a table'} from the palette, with a
          click or by dragging it here.
        </p>
      )}
    </div>
  );
}

/** The sizes are given, so that nothing has to be measured first. */
function nodeOf(box: Box, selected: boolean): BoxNode {
  const { node, x, y, width, height, ports, isFrame } = box;
  return {
    id: node.id,
    type: 'box',
    data: { box },
    position: { x, y },
    width,
    height,
    measured: { width, height },
    selected,
    className: isFrame ? 'holds' : undefined,
    handles: ports.map(({ id, side, y: top }) => ({
      id,
      ...(side === 'in' ? { type: 'target', position: Position.Left } : { type: 'source', position: Position.Right }),
      x: (side === 'in' ? 0 : width) - PORT / 2,
      y: top - PORT / 2,
      width: PORT,
      height: PORT,
    })),
  };
}

function edgesOf({ wires }: Picture, selection: readonly string[]): LinkEdge[] {
  return wires.flatMap((wire) => {
    if (!wire.link) return [];
    const { id, from: source, to: target, output } = wire.link;
    return {
      id,
      type: 'link',
      data: { wire },
      source,
      sourceHandle: output.id,
      target,
      targetHandle: id,
      selected: selection.includes(id),
    };
  });
}
