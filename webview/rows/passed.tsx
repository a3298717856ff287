import { useState, type ReactNode } from 'react';
import type { PassedRows } from '../../engine/tools/debug/types';
import type { RowsCalls } from '../messages';
import { clientOf } from '../shared/page';
import { counted, Tabs, Tool } from '../shared/widgets';
import { Grid } from '../view-data/grid';

export const client = clientOf<RowsCalls>();

/** The rows that have passed one side of a step. It may have several links. */
export function Passed({ side, links }: { side: 'Before' | 'After'; links: readonly PassedRows[] }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const [row, setRow] = useState(0);
  const shown = links.find(({ link }) => link === chosen) ?? links.find(({ marked }) => marked.length > 0) ?? links[0];
  if (!shown) return null;
  const { link, page, marked } = shown;
  const { offset, size, rows, total = 0 } = page;
  return (
    <section className="pane" aria-label={`${side} the step`}>
      <div className="bar">
        <span className="muted">{side}</span>
        {links.length > 1 ? (
          <Tabs tabs={links.map((each) => each.link)} current={link} onChoose={setChosen} />
        ) : (
          <strong className="clipped">{link}</strong>
        )}
        <span className="spacer" />
        <span className="muted tally clipped">{counted(total, 'row')} so far</span>
        {total > size && (
          <>
            <Tool
              icon="chevron-left"
              label="Earlier Rows"
              isDisabled={offset === 0}
              onClick={() => client.page(link, offset - size)}
            />
            <Tool
              icon="chevron-right"
              label="Later Rows"
              isDisabled={offset + size >= total}
              onClick={() => client.page(link, offset + size)}
            />
          </>
        )}
        <Tool
          icon="git-commit"
          label="Trace Row"
          isDisabled={!rows[row]}
          onClick={() => client.trace(link, offset + row)}
        />
      </div>
      <Grid
        key={link}
        page={page}
        label={`${side}: ${link}`}
        headHeight={38}
        head={(column) => (
          <>
            <span className="column-name clipped">{page.columns[column]?.name}</span>
            <span className="column-type clipped">{page.columns[column]?.type}</span>
          </>
        )}
        marked={marked}
        onCopy={client.copy}
        onPick={setRow}
      />
    </section>
  );
}
