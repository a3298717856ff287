import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Page } from '../../engine/tools/view-data/types';
import { classes, consume, followPointer } from '../shared/widgets';
import { CellText, copiedText, fullText, isIn, type Block, type Cell } from './cells';
import './grid.css';

const ROW_HEIGHT = 22;
const CHARACTER = 7.3;
const [NARROWEST, WIDEST] = [96, 360];
const TOP: Block = { from: { row: 0, column: 0 }, to: { row: 0, column: 0 } };

interface GridProps {
  readonly page: Page;
  readonly label: string;
  readonly headHeight: number;
  readonly head: (column: number) => ReactNode;
  readonly onCopy: (text: string) => unknown;
  /** Is told the row of the page that the cursor is in. */
  readonly onPick?: (row: number) => void;
  /** Rows that stand out, by their numbers among all. The cursor goes to the first. */
  readonly marked?: readonly number[];
}

/** One page of rows. Only the cells in sight are in the document. */
export function Grid({ page, label, headHeight, head, onCopy, onPick, marked }: GridProps): ReactNode {
  const { columns, rows, offset } = page;
  const scroller = useRef<HTMLDivElement>(null);
  const [block, setBlock] = useState(TOP);
  const [resized, setResized] = useState<Readonly<Record<string, number>>>({});
  const fitting = useMemo(() => widthsOf(page), [page]);
  const widthOf = (column: number): number => resized[`${column}`] ?? fitting[column] ?? NARROWEST;
  const gutter = (offset + rows.length).toLocaleString('en').length * CHARACTER + 20;
  const common = { getScrollElement: () => scroller.current, overscan: 4 };
  const down = useVirtualizer({
    ...common,
    count: rows.length,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: headHeight,
    scrollPaddingStart: headHeight,
  });
  const across = useVirtualizer({
    ...common,
    horizontal: true,
    count: columns.length,
    estimateSize: widthOf,
    paddingStart: gutter,
    scrollPaddingStart: gutter,
  });
  useEffect(() => across.measure(), [across, fitting, resized, gutter]);
  const first = Math.max(
    0,
    rows.findIndex((_, row) => marked?.includes(offset + row)),
  );
  useEffect(() => {
    setBlock(({ to: { column } }) => ({ from: { row: first, column }, to: { row: first, column } }));
    if (first > 0) down.scrollToIndex(first);
    else scroller.current?.scrollTo({ top: 0 });
  }, [offset, rows.length, first]);
  useEffect(() => onPick?.(block.to.row), [block.to.row]);

  const last: Cell = { row: rows.length - 1, column: columns.length - 1 };
  const pick = (to: Cell, extending: boolean): void => setBlock({ from: extending ? block.from : to, to });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget) return;
    const [key, isFar] = [event.key, event.ctrlKey || event.metaKey];
    const isAll = isIn(block, TOP.from) && isIn(block, last) && rows.length * columns.length > 1;
    const screen = Math.floor(((scroller.current?.clientHeight ?? 0) - headHeight) / ROW_HEIGHT);
    const step = isFar ? Infinity : 1;
    const [rowsOn, columnsOn] =
      {
        ArrowUp: [-step, 0],
        ArrowDown: [step, 0],
        ArrowLeft: [0, -step],
        ArrowRight: [0, step],
        PageUp: [-screen, 0],
        PageDown: [screen, 0],
        Home: [isFar ? -Infinity : 0, -Infinity],
        End: [isFar ? Infinity : 0, Infinity],
      }[key] ?? [];
    if (isFar && key.toLowerCase() === 'a') setBlock({ from: last, to: TOP.from });
    else if (isFar && key.toLowerCase() === 'c') onCopy(copiedText(page, block, isAll));
    else if (rowsOn !== undefined && columnsOn !== undefined) {
      const within = (at: number, most: number): number => Math.max(0, Math.min(at, most));
      const to = {
        row: within(block.to.row + rowsOn, last.row),
        column: within(block.to.column + columnsOn, last.column),
      };
      pick(to, event.shiftKey);
      down.scrollToIndex(to.row);
      across.scrollToIndex(to.column);
    } else return;
    consume(event);
  };

  const [visible, width] = [across.getVirtualItems(), across.getTotalSize()];
  const idOf = ({ row, column }: Cell): string => `${label} ${row} ${column}`;
  return (
    <div
      ref={scroller}
      className="grid"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-colcount={columns.length}
      aria-activedescendant={idOf(block.to)}
      onKeyDown={onKeyDown}
    >
      <div style={{ width, height: down.getTotalSize() }}>
        <div className="grid-head" role="row" style={{ height: headHeight }}>
          <div className="gutter" style={{ width: gutter }} />
          {visible.map(({ index, start, size }) => (
            <div key={index} role="columnheader" aria-colindex={index + 1} style={{ left: start, width: size }}>
              {head(index)}
              <div
                className="resizer"
                onPointerDown={(event) =>
                  followPointer(event, (x) => setResized({ ...resized, [index]: Math.max(48, size + x) }))
                }
              />
            </div>
          ))}
        </div>
        {down.getVirtualItems().map(({ index: row, start }) => (
          <div
            key={row}
            className="grid-row"
            aria-current={marked?.includes(offset + row)}
            role="row"
            aria-rowindex={row + 2}
            style={{ top: start, width }}
          >
            <div
              className="gutter"
              style={{ width: gutter }}
              onMouseDown={({ shiftKey }) =>
                setBlock({ from: { ...last, row: shiftKey ? block.from.row : row }, to: { row, column: 0 } })
              }
            >
              {(offset + row + 1).toLocaleString('en')}
            </div>
            {visible.map(({ index: column, start: left, size }) => (
              <div
                key={column}
                id={idOf({ row, column })}
                role="gridcell"
                aria-colindex={column + 1}
                aria-selected={isIn(block, { row, column })}
                className={classes('clipped', columns[column]?.isNumber && 'number')}
                style={{ left, width: size }}
                title={
                  (rows[row]?.[column]?.length ?? 0) * CHARACTER > size - 18
                    ? columns[column] && fullText(rows[row]?.[column] ?? '', columns[column])
                    : undefined
                }
                onMouseDown={({ shiftKey }) => pick({ row, column }, shiftKey)}
                onMouseEnter={({ buttons }) => buttons === 1 && pick({ row, column }, true)}
              >
                <CellText value={rows[row]?.[column] ?? null} />
              </div>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}

/** The widest number fits, so that none is shown without its last digits. */
function widthsOf({ columns, rows }: Page): number[] {
  return columns.map(({ name, type }, at) => {
    const longest = rows.reduce(
      (most, row) => Math.max(most, row[at]?.length ?? 0),
      Math.max(name.length, type.length) + 3,
    );
    return Math.min(WIDEST, Math.max(NARROWEST, Math.ceil(longest * CHARACTER) + 24));
  });
}
