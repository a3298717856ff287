import { useEffect, useState, type ReactNode } from 'react';
import type { Spot, TermNames } from '../../engine/analysis/lineage/types';
import { arrowOf, pathOf } from '../designer/picture/picture';
import './graph.css';
import { HEAD, keyOf, layOut, LINE, WIDTH, type Edge, type Holder, type Layout, type Row } from './layout';

/** A larger graph takes too long to lay out, and could not be read. */
const MOST_EDGES = 1500;

interface GraphProps {
  readonly edges: readonly Edge[];
  readonly start: readonly Spot[];
  readonly terms: TermNames;
  /** What a click on a column does. */
  readonly onPick: (row: Row) => void;
}

/** Tables, files and steps from left to right, each with its columns that are on the way. */
export function LineageGraph({ edges, start, terms, onPick }: GraphProps): ReactNode {
  const [layout, setLayout] = useState<Layout>();
  useEffect(() => {
    let isCurrent = true;
    void layOut(edges.slice(0, MOST_EDGES), start, terms).then((made) => isCurrent && setLayout(made));
    return () => void (isCurrent = false);
  }, [edges, start, terms]);
  if (!layout) return null;
  const { width, height, lines, holders } = layout;
  const picked = new Set(start.map(keyOf));
  return (
    <div className="lineage">
      {edges.length > MOST_EDGES && (
        <p role="status">
          This shows {MOST_EDGES} of {edges.length} hops. The export has all.
        </p>
      )}
      <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`} role="group" aria-label="Lineage">
        {lines.map(({ points, isCondition }, at) => (
          <g key={at} className={isCondition ? 'hop condition' : 'hop'}>
            <path d={pathOf(points)} />
            <path d={arrowOf(points)} className="arrow" />
          </g>
        ))}
        {holders.map((holder) => (
          <Box key={holder.name} holder={holder} picked={picked} onPick={onPick} />
        ))}
      </svg>
    </div>
  );
}

function fitted(text: string, most: number): string {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join('')}…` : text;
}

function Box({
  holder,
  picked,
  onPick,
}: {
  holder: Holder;
  picked: ReadonlySet<string>;
  onPick: GraphProps['onPick'];
}): ReactNode {
  const { x, y, height, name, kind, detail, rows } = holder;
  const [, dataflow, own = name] = (kind === 'link' && /^([^.]*)\.(.*)$/s.exec(name)) || [];
  return (
    <g transform={`translate(${x} ${y})`} className={`holder ${kind === 'link' ? 'of-step' : 'stored'}`}>
      <title>{name}</title>
      <rect width={WIDTH} height={height} rx={6} />
      <text x={10} y={17} className="name">
        {fitted(own, 30)}
      </text>
      <text x={10} y={HEAD - 8} className="detail">
        {fitted(dataflow ? `${detail} in ${dataflow}` : detail, 36)}
      </text>
      {rows.map((row) => (
        <g
          key={row.column}
          transform={`translate(0 ${row.y})`}
          className={picked.has(keyOf(row)) ? 'column picked' : 'column'}
          role="button"
          tabIndex={0}
          aria-label={`${name}.${row.column}`}
          onClick={() => onPick(row)}
          onKeyDown={({ key }) => key === 'Enter' && onPick(row)}
        >
          <title>{row.expression || row.column}</title>
          <rect x={1} width={WIDTH - 2} height={row.height} />
          <text x={10} y={14}>
            {row.column === '*' ? '(which rows)' : fitted(row.column, 32)}
          </text>
          {row.terms && (
            <text x={18} y={row.height - 6} className="term">
              <title>{`Term: ${row.terms}`}</title>
              {fitted(row.terms, 32)}
            </text>
          )}
          {row.expression.split('\n').map((line, at) => (
            <text key={at} x={18} y={13 + (at + 1) * LINE} className="expression">
              {fitted(line, 31)}
            </text>
          ))}
        </g>
      ))}
    </g>
  );
}
