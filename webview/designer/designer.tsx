import { useEffect, useState, type ReactNode } from 'react';
import type { Diagram } from '../../engine/designer/diagram';
import type { PaletteItem } from '../../engine/designer/palette';
import type { DesignerState } from '../messages';
import { useKept } from '../shared/page';
import { classes, Notice } from '../shared/widgets';
import { Canvas } from './canvas';
import { DeskContext, isModel } from './desk';
import { Menu } from './menu';
import { Palette } from './palette';
import { layOutFlow } from './picture/flow-layout';
import { layOutJob } from './picture/job-layout';
import type { Picture } from './picture/picture';
import { PropertiesPanel } from './properties';
import { Toolbar } from './toolbar';
import { useDeskState } from './use-desk-state';

/** In a narrower window the palette would leave too little of the diagram, and so it is shown only when asked for. */
const WIDE = '(min-width: 720px)';

export function Designer({ state, diagram }: { state: DesignerState; diagram: Diagram }): ReactNode {
  const [search, setSearch] = useState<string>();
  const { desk, refusal, menu, offered, withdraw } = useDeskState(state, diagram, search ?? '');
  const [picture, isWide] = [usePicture(diagram), useMedia(WIDE)];
  const [wantsPalette, setWantsPalette] = useKept('palette', true);
  const isStep = ({ group }: PaletteItem): boolean => group === 'Steps';
  const isDocked = isWide && wantsPalette && !isModel(diagram);
  const togglePalette = (): void =>
    offered ? withdraw() : isWide ? setWantsPalette(!wantsPalette) : desk.offer(undefined);
  return (
    <DeskContext value={desk}>
      <main
        className={classes(diagram.kind, state.run?.isStale && 'stale')}
        onContextMenu={(event) => event.target instanceof HTMLTextAreaElement || event.preventDefault()}
      >
        <Toolbar
          trail={state.trail}
          picture={picture}
          search={search}
          onSearch={setSearch}
          hasPalette={isDocked || !!offered}
          onPalette={togglePalette}
        />
        {diagram.kind !== 'form' && (
          <div className="stage">
            {(isDocked || offered) && (
              <Palette
                items={[
                  ...state.palette.filter(isStep),
                  ...state.files,
                  ...state.palette.filter((item) => !isStep(item)),
                ]}
                offered={offered}
                isFloating={!isDocked}
                onWithdraw={withdraw}
              />
            )}
            {picture && <Canvas picture={picture} onFind={() => setSearch(search ?? '')} />}
          </div>
        )}
        <PropertiesPanel />
        {refusal !== undefined && (
          <div className="popup refusal">
            <Notice severity="error">{refusal}</Notice>
          </div>
        )}
        {menu && <Menu {...menu} />}
      </main>
    </DeskContext>
  );
}

/** The earlier picture stays until the next is ready. */
function usePicture(diagram: Diagram): Picture | undefined {
  const [picture, setPicture] = useState<Picture>();
  useEffect(() => {
    let isCurrent = true;
    if (diagram.kind === 'job') setPicture(layOutJob(diagram.lane));
    else if (diagram.kind === 'flow') void layOutFlow(diagram).then((made) => isCurrent && setPicture(made));
    return () => void (isCurrent = false);
  }, [diagram]);
  return picture;
}

function useMedia(query: string): boolean {
  const [matches, setMatches] = useState(() => matchMedia(query).matches);
  useEffect(() => {
    const media = matchMedia(query);
    media.onchange = () => setMatches(media.matches);
    return () => void (media.onchange = null);
  }, [query]);
  return matches;
}
