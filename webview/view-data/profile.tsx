import type { ReactNode } from 'react';
import type { ColumnProfile, Profile } from '../../engine/tools/view-data/types';
import { counted } from '../shared/widgets';
import { CellText } from './cells';

const [BAR_WIDTH, HEIGHT] = [9, 28];

export function ProfileTable({ profile: { rows, columns } }: { profile: Profile }): ReactNode {
  const value = (text: string | null): ReactNode =>
    text === '' ? <span className="muted">empty</span> : <CellText value={text} />;
  return (
    <div className="profile" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th>{counted(rows, 'row')}</th>
            <th className="number">NULLs</th>
            <th className="number">Distinct</th>
            <th>Smallest</th>
            <th>Largest</th>
            <th>Histogram</th>
            <th>Commonest</th>
          </tr>
        </thead>
        <tbody>
          {columns.map((column, at) => (
            <tr key={at}>
              <th scope="row">
                <div className="column-name">{column.name}</div>
                <div className="column-type">{column.type}</div>
              </th>
              <td className="number">{column.nulls.toLocaleString('en')}</td>
              <td className="number">{column.distinct.toLocaleString('en')}</td>
              <td className="value clipped">{column.smallest !== null && value(column.smallest)}</td>
              <td className="value clipped">{column.largest !== null && value(column.largest)}</td>
              <td>
                <Histogram bars={column.histogram} />
              </td>
              <td className="commonest">
                {column.distinct > 1 && column.commonest[0]?.count === 1 ? (
                  <span className="muted">all differ</span>
                ) : (
                  column.commonest.map(({ value: text, count }) => (
                    <span key={text} className="chip">
                      <span className="value clipped">{value(text)}</span>
                      <span className="muted">×{count.toLocaleString('en')}</span>
                    </span>
                  ))
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Histogram({ bars }: { bars: ColumnProfile['histogram'] }): ReactNode {
  const most = Math.max(...bars.map(({ count }) => count));
  const said = bars.map(({ range, count }) => `${range}: ${counted(count, 'row')}`);
  return (
    <svg
      width={bars.length * BAR_WIDTH}
      height={HEIGHT}
      role="img"
      aria-label={said.filter((_, at) => bars[at]?.count).join(', ')}
    >
      {bars.map(({ count }, at) => {
        const height = count === 0 ? 0 : Math.max(2, (count / most) * HEIGHT);
        return (
          <rect key={at} x={at * BAR_WIDTH} y={HEIGHT - height} width={BAR_WIDTH - 1} height={height}>
            <title>{said[at]}</title>
          </rect>
        );
      })}
    </svg>
  );
}
