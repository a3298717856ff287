import { useState, type ReactNode } from 'react';
import type { Figure, Outcome, Profile } from '../../../engine/tools/profile/types';
import { momentText } from '../../dashboard/calls';
import type { PaneState } from '../../messages';
import { counted, Notice, Tabs, Tool } from '../../shared/widgets';
import { client } from '../connection';
import { ColumnRow, type Listed } from './column';

interface ProfileProps {
  readonly pane: PaneState;
  readonly profile: Profile;
  /** It stays behind the grid, so that coming back finds it as it was. */
  readonly isHidden: boolean;
  readonly onOpen: (figure: Figure | undefined) => void;
}

const HEADS = ['NULLs', 'Blanks', 'Zeros', 'Distinct'];
const LINES: Readonly<Record<string, string>> = {
  matched: 'on both sides',
  unmatched: 'only here',
  other: 'only there',
  nulls: 'with a NULL',
};

export function ProfileTab({
  pane: { id, outcome },
  profile: { rows, columns, earlier },
  isHidden,
  onOpen,
}: ProfileProps): ReactNode {
  const [listed, setListed] = useState<Listed>('Values');
  const [ticked, setTicked] = useState<readonly string[]>([]);
  const [only, other] = columns.filter(({ name }) => ticked.includes(name));
  const ask = (kind: Parameters<typeof client.study>[1], icon: string, label: string): ReactNode => (
    <Tool icon={icon} label={label} isLabelled isDisabled={!only} onClick={() => client.study(id, kind, ticked)} />
  );
  const isChanged = columns.some(({ changes }) => changes?.length);
  return (
    <div className="profile" tabIndex={0} hidden={isHidden}>
      <div className="bar">
        {ask('unique', 'key', 'Unique?')}
        {ask('determines', 'arrow-right', 'Determines…')}
        {ask('overlap', 'git-compare', 'Overlap…')}
        <Tool
          icon="wand"
          label="Draft Cleansing"
          isLabelled
          isDisabled={!only?.lengths || other !== undefined}
          onClick={() => only && client.draftCleansing(id, only.name)}
        />
        <Tool icon="law" label="Propose Rules" isLabelled onClick={() => client.proposeRules(id)} />
        <span className="spacer" />
        {earlier && (
          <span className="muted tally">
            {isChanged ? 'Changed' : 'Unchanged'} since {momentText(earlier.time)}
          </span>
        )}
      </div>
      {outcome && <Answer outcome={outcome} onOpen={onOpen} />}
      {columns.flatMap(({ name, findings }) =>
        findings.map(({ message, figure }) => (
          <Notice key={name + message} severity="warning">
            {name}: {message}
            <button className="link" onClick={() => onOpen(figure)}>
              Show Rows
            </button>
          </Notice>
        )),
      )}
      <table>
        <thead>
          <tr>
            <th>
              <button className="link" onClick={() => onOpen(undefined)}>
                {counted(rows, 'row')}
              </button>
            </th>
            {HEADS.map((head) => (
              <th key={head} className="number">
                {head}
              </th>
            ))}
            {['Smallest', 'Median', 'Largest', 'Lengths', 'Histogram'].map((head) => (
              <th key={head}>{head}</th>
            ))}
            <th>
              <Tabs tabs={['Values', 'Patterns', 'Words']} current={listed} onChoose={setListed} />
            </th>
          </tr>
        </thead>
        <tbody>
          {columns.map((column) => (
            <ColumnRow
              key={column.name}
              {...{ column, listed, onOpen }}
              isTicked={ticked.includes(column.name)}
              onTick={(isOn) =>
                setTicked(isOn ? [...ticked, column.name] : ticked.filter((name) => name !== column.name))
              }
            />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Answer({
  outcome: { verdict, lines },
  onOpen,
}: {
  outcome: Outcome;
  onOpen: ProfileProps['onOpen'];
}): ReactNode {
  return (
    <Notice severity="info">
      {verdict}
      {lines.map(({ name, keys, rows, examples, figure }) => (
        <button
          key={name}
          className="link"
          title={examples.join('\n')}
          disabled={rows === 0}
          onClick={() => onOpen(figure)}
        >
          {LINES[name] ?? name}: {counted(keys, 'key')} in {counted(rows, 'row')}
        </button>
      ))}
    </Notice>
  );
}
