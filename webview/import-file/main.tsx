import { useState, type ReactNode } from 'react';
import type { FormatType } from '../../engine/algebra/storage';
import type { Answers, Keys } from '../../engine/tools/import-file/types';
import type { ImportCalls, ImportState } from '../messages';
import { clientOf, showPage } from '../shared/page';
import { Icon, Notice } from '../shared/widgets';
import { Grid } from '../view-data/grid';
import './import-file.css';

const client = clientOf<ImportCalls>();
const TYPES = ['varchar', 'int', 'bigint', 'decimal(18,2)', 'double', 'date', 'datetime', 'time', 'boolean'];
const DELIMITERS = { ',': 'comma', ';': 'semicolon', '\t': 'tab', '|': 'bar' };
const SETTINGS = {
  sheet: ['Sheet', 'the first'],
  range: ['Range', 'B3:F'],
  path: ['Path to the rows', 'none'],
  widths: ['Widths', '3,20,9'],
  encoding: ['Encoding', 'utf-8'],
  decimal: ['Decimal point', '.'],
  thousands: ['Thousands', 'none'],
  date: ['Dates', 'yyyy-mm-dd'],
} as const;
type Setting = keyof typeof SETTINGS;
const SPELLING: Setting[] = ['decimal', 'thousands', 'date'];
const OWN_SETTINGS: Readonly<Record<FormatType, readonly Setting[]>> = {
  delimited: ['encoding', ...SPELLING],
  fixed: ['widths', 'encoding', ...SPELLING],
  json: ['path', 'encoding'],
  jsonl: ['encoding'],
  xml: ['path'],
  excel: ['sheet', 'range', ...SPELLING],
  parquet: [],
  cobol: [],
  idoc: ['encoding'],
};

showPage<ImportState>((state) => state.answers && <Import {...(state as ImportState)} />);

function Import({ file, name: proposed, answers, isBusy, proposal, page, warnings, error }: ImportState): ReactNode {
  const [name, setName] = useState(proposed);
  const [refusal, setRefusal] = useState<string>();
  const { keys = {}, columns = [], questions = [], notes = [] } = proposal ?? {};
  const answer = (more: Answers): void => void client.answer({ ...answers, ...more });
  const create = async (): Promise<void> => setRefusal((await client.create(name.trim())).refusal);
  const { type = answers.type ?? 'delimited' } = keys;
  const given: Keys = {
    ...keys,
    widths: type === 'fixed' ? columns.map((each) => each.keys?.width).join() : undefined,
  };
  const setting = (key: Setting): ReactNode => (
    <label key={key}>
      {SETTINGS[key][0]}
      <Entry
        label={SETTINGS[key][0]}
        value={given[key] ?? answers[key] ?? ''}
        placeholder={SETTINGS[key][1]}
        onCommit={(text) => answer({ [key]: text || undefined })}
      />
    </label>
  );
  const head = (at: number): ReactNode => {
    const { name: column = '', type: own, keys: more } = columns[at] ?? {};
    const shown = page?.columns[at]?.type;
    const retype = (text: string): void => answer({ types: { ...answers.types, [column]: text || 'varchar' } });
    return (
      <>
        <span className="column-name clipped">{column}</span>
        {own === undefined || more?.list ? (
          <span className="muted clipped" title={shown}>
            {shown}
          </span>
        ) : (
          <Entry label={`Type of ${column}`} value={own} list="types" onCommit={retype} />
        )}
      </>
    );
  };
  const headsAlone = {
    columns: columns.map((each) => ({ name: each.name, type: '', isNumber: false })),
    rows: [],
    offset: 0,
    size: 0,
  };
  return (
    <main aria-busy={isBusy}>
      {isBusy && <div className="busy" role="progressbar" />}
      <h1 className="clipped">Import {file}</h1>
      <div className="settings">
        <label>
          Name of the format
          <input className="wide" value={name} onChange={({ target }) => setName(target.value)} />
        </label>
        <label>
          Type
          <select value={type} onChange={({ target }) => void client.answer({ type: target.value as FormatType })}>
            {Object.keys(OWN_SETTINGS).map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
        </label>
        {type === 'delimited' && (
          <label>
            Delimiter
            <select
              value={answers.delimiter ?? keys.delimiter ?? ','}
              onChange={({ target }) => answer({ delimiter: target.value })}
            >
              {Object.entries(DELIMITERS).map(([character, word]) => (
                <option key={word} value={character}>
                  {word}
                </option>
              ))}
            </select>
          </label>
        )}
        {['delimited', 'fixed', 'excel'].includes(type) && (
          <label>
            First row
            <select
              value={String(answers.header ?? '')}
              onChange={({ target }) => answer({ header: target.value === '' ? undefined : target.value === 'true' })}
            >
              <option value="">as it looks</option>
              <option value="true">header</option>
              <option value="false">data</option>
            </select>
          </label>
        )}
        {OWN_SETTINGS[type as FormatType].map(setting)}
      </div>
      {questions.map(({ text, choices }) => (
        <div key={text} className="question" role="group" aria-label={text}>
          <Icon name="question" />
          <span>{text}</span>
          {choices.map(({ label, answers: chosen }, at) => (
            <button key={at} className="button secondary" onClick={() => answer(chosen)}>
              {label}
              {chosen.date && chosen.date !== 'text' && ` (${chosen.date})`}
              {chosen.decimal && ` (decimals follow a ${chosen.decimal === ',' ? 'comma' : 'point'})`}
            </button>
          ))}
        </div>
      ))}
      {(error ?? refusal) && <Notice severity="error">{error ?? refusal}</Notice>}
      {warnings.map((warning) => (
        <Notice key={warning} severity="warning">
          {warning}
        </Notice>
      ))}
      {notes.length > 0 && <Notice severity="info">{notes.map(({ text }) => text).join(' ')}</Notice>}
      <Grid page={page ?? headsAlone} label="Preview" headHeight={48} head={head} onCopy={client.copy} />
      <datalist id="types">
        {TYPES.map((type) => (
          <option key={type} value={type} />
        ))}
      </datalist>
      <footer>
        <button
          className="button"
          disabled={!page || questions.length > 0 || error !== null}
          onClick={() => void create()}
        >
          Create Format
        </button>
        <button className="button secondary" onClick={() => void client.cancel()}>
          Cancel
        </button>
        {questions.length > 0 && <span className="muted">Answer the question above first.</span>}
      </footer>
    </main>
  );
}

interface EntryProps {
  readonly label: string;
  readonly value: string;
  readonly placeholder?: string;
  readonly list?: string;
  readonly onCommit: (text: string) => void;
}

function Entry({ label, value, onCommit, ...rest }: EntryProps): ReactNode {
  return (
    <input
      key={value}
      aria-label={label}
      defaultValue={value}
      onBlur={({ target }) => target.value !== value && onCommit(target.value)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      {...rest}
    />
  );
}
