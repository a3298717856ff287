import sprites from '@vscode/codicons/dist/codicon.svg';
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import type { FlowLink } from '../../../engine/designer/diagram';
import { MarkShape, WireLine } from './lines';
import { FRAME_HEAD, STEP, type Box, type Picture } from './picture';

const MARGIN = 20;
/** A file is for documents and print, so it is light whatever the theme is. */
const [PAPER, INK, GREY, ACCENT] = ['#ffffff', '#1f2328', '#6e7781', '#0969da'];
const FONT = 'Segoe UI, Helvetica, Arial, sans-serif';

/** The picture as a file that needs no font, style or script beside it. */
export function svgOf(picture: Picture, labelOf: (link: FlowLink) => string): string {
  const holder = document.createElement('div');
  const root = createRoot(holder);
  flushSync(() => root.render(<Sheet picture={picture} labelOf={labelOf} />));
  const svg = holder.children[0] ?? holder;
  const icons = new DOMParser().parseFromString(sprites, 'image/svg+xml');
  for (const icon of new Set(picture.boxes.map(({ node }) => node.icon))) svg.prepend(icons.getElementById(icon) ?? '');
  // XML has no way to write most control characters.
  const text = new XMLSerializer().serializeToString(svg).replace(/[^\P{Cc}\n\t]/gu, ' ');
  root.unmount();
  return `${text}\n`;
}

function Sheet({ picture, labelOf }: { picture: Picture; labelOf: (link: FlowLink) => string }): ReactNode {
  const [width, height] = [picture.width + 2 * MARGIN, picture.height + 2 * MARGIN];
  return (
    <svg
      width={width}
      height={height}
      viewBox={`${-MARGIN} ${-MARGIN} ${width} ${height}`}
      fontFamily={FONT}
      color={GREY}
    >
      <rect x={-MARGIN} y={-MARGIN} width={width} height={height} fill={PAPER} />
      {picture.wires.map((wire, at) => (
        <WireLine key={at} wire={wire} />
      ))}
      {picture.marks.map((mark, at) => (
        <MarkShape key={at} mark={mark} background={PAPER} />
      ))}
      {picture.boxes.map((box) => (
        <Step key={box.node.id} box={box} />
      ))}
      {picture.wires.map(
        ({ link, middle }, at) =>
          link &&
          middle && (
            <text key={at} x={middle.x} y={middle.y - 5} fontSize={11} fill={GREY} textAnchor="middle">
              {labelOf(link)}
            </text>
          ),
      )}
    </svg>
  );
}

function Step({ box: { node, x, y, width, height, isFrame, ports } }: { box: Box }): ReactNode {
  const middle = (isFrame ? FRAME_HEAD : STEP.height) / 2;
  const fitted = (text: string, size: number): string => {
    const [letters, most] = [[...text], Math.floor((width - 44) / (size * 0.56))];
    return letters.length > most ? `${letters.slice(0, most - 1).join('')}…` : text;
  };
  return (
    <g transform={`translate(${x} ${y})`}>
      <title>{node.name}</title>
      <rect
        width={width}
        height={height}
        rx={6}
        fill={isFrame ? 'none' : PAPER}
        stroke={GREY}
        strokeOpacity={isFrame ? 0.5 : 1}
      />
      <use href={`#${node.icon}`} x={12} y={middle - 8} width={16} height={16} color={ACCENT} />
      <text x={36} y={isFrame ? 18 : 21} fontSize={12} fontWeight={600} fill={INK}>
        {fitted(isFrame ? `${node.name} ${node.detail}` : node.name, 12)}
      </text>
      {!isFrame && (
        <text x={36} y={37} fontSize={11} fill={GREY}>
          {fitted(node.detail, 11)}
        </text>
      )}
      {ports.map(
        ({ id, side, y: top, label }) =>
          label && (
            <text
              key={id}
              x={side === 'in' ? 12 : width - 12}
              y={top + 4}
              fontSize={11}
              fill={GREY}
              textAnchor={side === 'in' ? 'start' : 'end'}
            >
              {fitted(label, 11)}
            </text>
          ),
      )}
    </g>
  );
}
