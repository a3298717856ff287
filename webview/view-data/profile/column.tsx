import type { ReactNode } from 'react';
import type { ColumnProfile, Figure } from '../../../engine/tools/profile/types';
import { counted } from '../../shared/widgets';
import { CellText } from '../cells';

const [BAR_WIDTH, HEIGHT] = [9, 28];
const LISTS = { Values: ['commonest', 'value'], Patterns: ['patterns', 'pattern'], Words: ['words', 'word'] } as const;

export type Listed = keyof typeof LISTS;

interface RowProps {
  readonly column: ColumnProfile;
  readonly listed: Listed;
  readonly isTicked: boolean;
  readonly onTick: (isOn: boolean) => void;
  readonly onOpen: (figure: Figure) => void;
}

/** Each figure is a button that opens its rows. */
export function ColumnRow({ column, listed, isTicked, onTick, onOpen }: RowProps): ReactNode {
  const { name, type, smallest, largest, median, lengths, changes = [] } = column;
  const [columns, [list, kind]] = [[name], LISTS[listed]];
  const opening = (figure: Figure, content: ReactNode, className = 'figure'): ReactNode => (
    <button className={className} onClick={() => onOpen(figure)}>
      {content}
    </button>
  );
  const shown = (text: string): ReactNode =>
    text === '' ? <span className="muted">empty</span> : <CellText value={text} />;
  const value = (text: string | null, figure?: Figure): ReactNode => (
    <td>{text !== null && opening(figure ?? { kind: 'value', columns, text }, shown(text), 'figure value clipped')}</td>
  );
  const length = (count: number): ReactNode =>
    opening({ kind: 'length', columns, from: String(count), to: String(count) }, count);
  return (
    <tr>
      <th scope="row">
        <label>
          <input
            type="checkbox"
            aria-label={name}
            checked={isTicked}
            onChange={({ target }) => onTick(target.checked)}
          />
          <span className="column-name">{name}</span>
        </label>
        <div className="column-type">{type}</div>
        {changes.map((change) => (
          <div key={change} className="change clipped" title={change}>
            {change}
          </div>
        ))}
      </th>
      {(['nulls', 'blanks', 'zeros', 'distinct'] as const).map((key) => (
        <td key={key} className="number">
          {column[key] ? opening({ kind: key, columns }, column[key].toLocaleString('en')) : column[key]}
        </td>
      ))}
      {value(smallest)}
      {value(median?.value ?? null, median?.figure)}
      {value(largest)}
      <td title={lengths && `${lengths.mean} on average`}>
        {lengths && length(lengths.shortest)}
        {lengths && lengths.longest > lengths.shortest && <> to {length(lengths.longest)}</>}
      </td>
      <td>
        <Histogram bars={column.histogram} onOpen={onOpen} />
      </td>
      <td className="commonest">
        {listed === 'Values' && column.distinct > 1 && column.commonest[0]?.count === 1 ? (
          <span className="muted">all differ</span>
        ) : (
          column[list].map(({ value: text, count }) => (
            <button key={text} className="figure chip" onClick={() => onOpen({ kind, columns, text })}>
              <span className="value clipped">{shown(text)}</span>
              <span className="muted">×{count.toLocaleString('en')}</span>
            </button>
          ))
        )}
      </td>
    </tr>
  );
}

function Histogram({ bars, onOpen }: { bars: ColumnProfile['histogram']; onOpen: RowProps['onOpen'] }): ReactNode {
  const most = Math.max(...bars.map(({ count }) => count));
  return (
    <svg width={bars.length * BAR_WIDTH} height={HEIGHT}>
      {bars.map(({ count, range, figure }, at) => {
        const height = Math.max(2, (count / most) * HEIGHT);
        return (
          figure && (
            <g
              key={at}
              role="button"
              tabIndex={0}
              onClick={() => onOpen(figure)}
              onKeyDown={({ key }) => key === 'Enter' && onOpen(figure)}
            >
              <title>{`${range}: ${counted(count, 'row')}`}</title>
              <rect x={at * BAR_WIDTH} width={BAR_WIDTH} height={HEIGHT} fill="transparent" />
              <rect x={at * BAR_WIDTH} y={HEIGHT - height} width={BAR_WIDTH - 1} height={height} />
            </g>
          )
        );
      })}
    </svg>
  );
}
