import { useReactFlow } from '@xyflow/react';
import { Fragment, type KeyboardEvent, type ReactNode } from 'react';
import { consume, Icon, Tool } from '../shared/widgets';
import { focusCanvas } from './canvas/viewport';
import { labelOf } from './canvas/figures';
import { client, isModel, useDesk } from './desk';
import type { Picture } from './picture/picture';
import { svgOf } from './picture/svg-file';

interface ToolbarProps {
  readonly trail: readonly string[];
  readonly picture: Picture | undefined;
  /** Undefined while its box is closed. */
  readonly search: string | undefined;
  readonly onSearch: (text: string | undefined) => void;
  readonly hasPalette: boolean;
  readonly onPalette: () => void;
}

export function Toolbar({ trail, picture, search, onSearch, hasPalette, onPalette }: ToolbarProps): ReactNode {
  const { diagram, run, act, select } = useDesk();
  const view = useReactFlow();
  const saveSvg = (): unknown =>
    picture && client.saveSvg(svgOf(picture, (link) => labelOf(link, run?.isStale ? null : run)));
  return (
    <div className="bar toolbar" role="toolbar" aria-label="Diagram">
      {diagram.kind !== 'form' && !isModel(diagram) && (
        <Tool icon="add" label="Palette" isOn={hasPalette} onClick={onPalette} />
      )}
      <nav className="crumbs" aria-label="Breadcrumbs">
        {trail.map((name, depth) => (
          <Fragment key={depth}>
            <button className="link clipped" onClick={() => void client.goBack(depth)}>
              {name}
            </button>
            <Icon name="chevron-right" className="muted" />
          </Fragment>
        ))}
        <button className="clipped own" title={`The properties of ${diagram.name}`} onClick={() => select([])}>
          {diagram.name}
        </button>
      </nav>
      <span className="spacer" />
      {search !== undefined && <Search text={search} onSearch={onSearch} />}
      {diagram.kind !== 'form' && (
        <>
          {search === undefined && <Tool icon="search" label="Find a Step" onClick={() => onSearch('')} />}
          <Tool icon="zoom-out" label="Zoom Out" onClick={() => view.zoomOut()} />
          <Tool icon="zoom-in" label="Zoom In" onClick={() => view.zoomIn()} />
          <Tool icon="screen-full" label="Fit" onClick={() => view.fitView({ maxZoom: 1 })} />
          <Tool icon="export" label="Export as SVG" onClick={saveSvg} />
        </>
      )}
      {['job', 'workflow', 'dataflow'].includes(diagram.of) && (
        <>
          <Tool icon="debug-alt" label="Debug" onClick={() => act(() => client.debug())} />
          <Tool
            icon="play"
            label="Execute"
            className="execute"
            isLabelled
            onClick={() => act(() => client.execute())}
          />
        </>
      )}
      {isModel(diagram) && (
        <Tool icon="gear" label="Generate" isLabelled onClick={() => act(() => client.generate())} />
      )}
      {['table', 'format'].includes(diagram.of) && (
        <Tool icon="table" label="View Data" isLabelled onClick={() => act(() => client.viewData(null, false))} />
      )}
    </div>
  );
}

function Search({ text, onSearch }: { text: string; onSearch: ToolbarProps['onSearch'] }): ReactNode {
  const { found, selection, select } = useDesk();
  const ids = [...(found ?? [])];
  const at = ids.indexOf(selection[0] ?? '');
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = ids.at(event.shiftKey ? Math.max(at, 0) - 1 : (at + 1) % ids.length);
    if (event.key === 'Enter' && next) select([next]);
    else if (event.key === 'Escape') {
      onSearch(undefined);
      focusCanvas();
    } else return;
    consume(event);
  };
  return (
    <>
      <input
        autoFocus
        className="search"
        aria-label="Find a step"
        placeholder="Find a step"
        value={text}
        onChange={({ target }) => onSearch(target.value)}
        onKeyDown={onKeyDown}
        onBlur={() => text === '' && onSearch(undefined)}
      />
      {found && (
        <span className="muted" role="status">
          {at < 0 ? `${ids.length} found` : `${at + 1} of ${ids.length}`}
        </span>
      )}
    </>
  );
}
