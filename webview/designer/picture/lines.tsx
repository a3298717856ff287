import type { ReactNode } from 'react';
import { arrowOf, pathOf, type Mark, type Wire } from './picture';

/** Lines take the current colour, so that the canvas and the SVG file can each give their own. */
export function WireLine({ wire: { points, hasArrow, isDashed, link } }: { wire: Wire }): ReactNode {
  return (
    <>
      <path
        className="line"
        d={pathOf(points)}
        fill="none"
        stroke="currentColor"
        strokeWidth={1.3}
        strokeDasharray={isDashed ? '4 4' : undefined}
      />
      {hasArrow && <path d={arrowOf(points, link ? 4 : 0)} fill="currentColor" />}
    </>
  );
}

export function MarkShape({ mark, background }: { mark: Mark; background: string }): ReactNode {
  const { x, y } = mark;
  const hollow = { fill: background, stroke: 'currentColor', strokeWidth: 1.3 };
  switch (mark.kind) {
    case 'start':
      return <circle cx={x} cy={y} r={6} {...hollow} />;
    case 'end':
      return <circle cx={x} cy={y} r={6} fill="currentColor" />;
    case 'junction':
      return <circle cx={x} cy={y} r={3} fill="currentColor" />;
    case 'decision':
      return <path d={`M${x - 10} ${y}l10 -10l10 10l-10 10z`} {...hollow} />;
    case 'bar':
      return <rect x={x - 2} y={y} width={4} height={mark.height} rx={2} fill="currentColor" />;
    case 'label':
      return (
        <text x={x} y={y} fontSize={11} fill="currentColor">
          {mark.text}
        </text>
      );
  }
}
