import { useEffect, useState, type FocusEvent, type ReactNode } from 'react';
import type { Figure } from '../../engine/tools/profile/types';
import type { Choice, Page } from '../../engine/tools/view-data/types';
import type { PaneState } from '../messages';
import { counted, Icon, Notice, Tabs, Tool } from '../shared/widgets';
import { copiedText } from './cells';
import { client } from './connection';
import { Grid } from './grid';
import { ProfileTab } from './profile';
import { figureText } from './profile/figure-text';

const FILTER_HELP = 'Text to look for, or = < <= > >= != and a value, or null, or not null. Enter applies it.';

export function Pane({ pane, isAlone }: { pane: PaneState; isAlone: boolean }): ReactNode {
  const { id, title, configuration, page, profile, progress, error, warnings, choice } = pane;
  const [tab, setTab] = useState<'Data' | 'Profile'>('Data');
  const [row, setRow] = useState(0);
  const isBusy = progress !== undefined;
  const lacksProfile = tab === 'Profile' && page !== undefined && !profile && !isBusy && !error;
  useEffect(() => void (lacksProfile && client.profile(id)), [lacksProfile, id]);
  const open = (figure: Figure | undefined): void => {
    if (figure?.kind === 'other') return void client.showOthers(id, figure);
    void client.page(id, { ...choice, figure }, 0, true);
    setTab('Data');
  };
  const copyPage = ({ rows, columns }: Page): unknown => {
    const block = { from: { row: 0, column: 0 }, to: { row: rows.length - 1, column: columns.length - 1 } };
    return client.copy(copiedText({ rows, columns }, block, true));
  };
  return (
    <section className="pane" aria-label={title} aria-busy={isBusy}>
      <div className="bar">
        <strong className="clipped" title={title}>
          {title}
        </strong>
        {configuration && <span className="muted">with {configuration}</span>}
        <Tabs tabs={['Data', 'Profile']} current={tab} onChoose={setTab} />
        <span className="spacer" />
        {isBusy && progress >= 0 && <span className="muted">{Math.floor(progress * 100)}%</span>}
        {isBusy && <Tool icon="debug-stop" label="Cancel" isLabelled onClick={() => client.cancel(id)} />}
        {!isBusy && page && tab === 'Data' && !error && <Pager pane={pane} page={page} />}
        {pane.isLink && (
          <Tool
            icon="git-commit"
            label="Trace Row"
            isDisabled={!page?.rows[row] || tab !== 'Data'}
            onClick={() => client.trace(id, row)}
          />
        )}
        {pane.isLink && (
          <Tool icon="beaker" label="Create Test" isDisabled={!page} onClick={() => client.createTest(id)} />
        )}
        <Tool icon="refresh" label="Read Again" onClick={() => client.refresh(id)} />
        <Tool icon="copy" label="Copy This Page" isDisabled={!page} onClick={() => page && copyPage(page)} />
        <Tool icon="export" label="Export" isDisabled={!page} onClick={() => client.exportRows(id)} />
        {isAlone && <Tool icon="split-horizontal" label="View Another Beside It" onClick={() => client.addPane()} />}
        <Tool icon="close" label="Close" onClick={() => client.close(id)} />
      </div>
      {isBusy && <div className="busy" role="progressbar" />}
      {pane.settings.length > 0 && <Settings pane={pane} />}
      {error && (
        <Notice severity="error">
          {error.message}
          {error.position && (
            <button className="link" onClick={() => void client.showError(id)}>
              {error.position.file}:{error.position.line}
            </button>
          )}
          {error.hasBadRows && (
            <button className="link" onClick={() => void client.split(id)}>
              Show the good and the bad rows
            </button>
          )}
        </Notice>
      )}
      {pane.isStale && (
        <Notice severity="info">
          This is from before the latest edit.
          <button className="link" onClick={() => void client.refresh(id)}>
            Read Again
          </button>
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} severity="warning">
          {warning}
        </Notice>
      ))}
      {profile && <ProfileTab pane={pane} profile={profile} isHidden={tab !== 'Profile'} onOpen={open} />}
      {tab === 'Data' && choice.figure && (
        <Notice severity="info">
          {figureText(choice.figure)}
          <button className="link" onClick={() => open(undefined)}>
            Show All
          </button>
        </Notice>
      )}
      {tab === 'Data' && page && (
        <Grid
          page={page}
          label={title}
          headHeight={62}
          head={(column) => <Head pane={pane} page={page} column={column} />}
          onCopy={client.copy}
          onPick={setRow}
        />
      )}
    </section>
  );
}

function Pager({ pane: { id, choice }, page }: { pane: PaneState; page: Page }): ReactNode {
  const { offset, size, rows, total, unfiltered = total } = page;
  const turn = (to: number): Promise<void> => client.page(id, choice, Math.max(0, to), true);
  const number = (count: number): string => count.toLocaleString('en');
  const others = total !== undefined && unfiltered !== total ? `, filtered from ${number(unfiltered ?? 0)}` : '';
  if (total !== undefined && total <= size)
    return <span className="muted tally">{counted(total, 'row') + others}</span>;
  const isLast = offset + rows.length === total;
  return (
    <>
      <span className="muted tally">
        {number(offset + 1)}–{number(offset + rows.length)} of{' '}
        {total === undefined ? (
          <button className="link" title="Compute all rows, and count them" onClick={() => void turn(0)}>
            more
          </button>
        ) : (
          number(total) + others
        )}
      </span>
      <Tool icon="fold-up" className="turned" label="First Page" isDisabled={offset === 0} onClick={() => turn(0)} />
      <Tool icon="chevron-left" label="Previous Page" isDisabled={offset === 0} onClick={() => turn(offset - size)} />
      <Tool icon="chevron-right" label="Next Page" isDisabled={isLast} onClick={() => turn(offset + size)} />
      <Tool
        icon="fold-down"
        className="turned"
        label="Last Page"
        isDisabled={isLast}
        onClick={() => turn(Number.MAX_SAFE_INTEGER)}
      />
    </>
  );
}

function Head({ pane: { id, choice }, page, column }: { pane: PaneState; page: Page; column: number }): ReactNode {
  const { name, type } = page.columns[column] ?? {};
  const [sorted, filter = ''] = [choice.sort.find((key) => key.column === column), choice.filters[column]];
  const choose = (changes: Partial<Choice>): void => void client.page(id, { ...choice, ...changes }, 0, false);
  const sort = (isAdded: boolean): void => {
    const own = sorted?.isDescending ? [] : [{ column, isDescending: sorted !== undefined }];
    const kept = isAdded ? choice.sort : [];
    choose({ sort: sorted && isAdded ? kept.flatMap((key) => (key === sorted ? own : [key])) : [...kept, ...own] });
  };
  const apply = (text: string): void => {
    if (text !== filter)
      choose({ filters: page.columns.map((_, at) => (at === column ? text : (choice.filters[at] ?? ''))) });
  };
  return (
    <>
      <button
        className="sorter"
        title={`Sort by ${name}. With Shift, after the other keys.`}
        onClick={({ shiftKey }) => sort(shiftKey)}
      >
        <span className="column-name clipped">{name}</span>
        {sorted && (
          <Icon
            name={sorted.isDescending ? 'arrow-down' : 'arrow-up'}
            title={sorted.isDescending ? 'descending' : 'ascending'}
          />
        )}
        <span className="column-type clipped">{type}</span>
      </button>
      <input
        aria-label={`Filter ${name}`}
        title={FILTER_HELP}
        placeholder="filter"
        defaultValue={filter}
        onBlur={({ target }) => apply(target.value)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && apply(currentTarget.value)}
      />
    </>
  );
}

function Settings({ pane: { id, settings, areMissing } }: { pane: PaneState }): ReactNode {
  const [typed, setTyped] = useState<Readonly<Record<string, string>>>({});
  const texts = Object.fromEntries(settings.map(({ name, text }) => [name, typed[name] ?? text ?? '']));
  const apply = (): void => void client.set(id, texts);
  // Or the rows would pass for those of the value in the box.
  const leave = ({ currentTarget, relatedTarget }: FocusEvent): void => {
    const isChanged = settings.some(({ name, text = '' }) => texts[name] !== text);
    if (isChanged && !currentTarget.contains(relatedTarget)) void client.set(id, typed);
  };
  return (
    <div className="settings" onKeyDown={({ key }) => key === 'Enter' && apply()} onBlur={leave}>
      {areMissing && <span>These rows depend on</span>}
      {settings.map(({ name, type, isNeeded }) => (
        <label key={name}>
          {name}
          <input
            value={texts[name]}
            placeholder={isNeeded ? type : `${type}, has a default`}
            onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
          />
        </label>
      ))}
      <button className={areMissing ? 'button' : 'button secondary'} onClick={apply}>
        Show Rows
      </button>
    </div>
  );
}
