import type { FormEvent, ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import type { ScorecardCalls } from '../../engine/tools/quality/types';
import type { Calls } from '../dashboard/calls';
import { Dashboard } from '../dashboard/dashboard';
import { Scorecards } from '../scorecards/scorecards';
import '../shared/browser.css';
import './served.css';

const root = createRoot(document.getElementById('page') ?? document.body);

async function send(path: string, query: Record<string, string>, method = 'GET'): Promise<Response> {
  const token = sessionStorage.getItem('token');
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, { method, headers }).catch(() => {
    throw new Error('The server does not answer.');
  });
  if (response.status === 401) root.render(<Login isWrong={token !== null} />);
  if (!response.ok) throw new Error(((await response.json()) as { readonly error?: string }).error);
  return response;
}

async function ask<T>(...request: Parameters<typeof send>): Promise<T> {
  return (await (await send(...request)).json()) as T;
}

const calls: Calls = {
  runs: (object) => ask('dashboard/runs', object === null ? {} : { object }),
  detail: (run) => ask('dashboard/detail', { run: String(run) }),
  abort: (run) => ask('dashboard/abort', { run: String(run) }, 'POST'),
};

const scorecardCalls: ScorecardCalls = {
  trends: () => ask('scorecards', {}),
  score: (scorecard) => ask('scorecards/score', { scorecard }, 'POST'),
  failedRows: (drill) => ask('scorecards/failed', { ...drill }),
  // A plain link could not send the token.
  async exportRows(drill) {
    const href = URL.createObjectURL(await (await send('scorecards/failed.csv', { ...drill })).blob());
    Object.assign(document.createElement('a'), { href, download: `${drill.rule}_${drill.binding}.csv` }).click();
    URL.revokeObjectURL(href);
  },
};

function show(): void {
  const isScores = location.hash === '#scorecards';
  root.render(
    <>
      <nav className="pages">
        <a href="#runs" aria-current={!isScores}>
          Runs
        </a>
        <a href="#scorecards" aria-current={isScores}>
          Scorecards
        </a>
      </nav>
      {isScores ? <Scorecards calls={scorecardCalls} /> : <Dashboard calls={calls} />}
    </>,
  );
}

/** The token is kept until the tab is closed. */
function Login({ isWrong }: { isWrong: boolean }): ReactNode {
  const onSubmit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    sessionStorage.setItem('token', (new FormData(event.currentTarget).get('token') as string).trim());
    show();
  };
  return (
    <form className="dashboard" onSubmit={onSubmit}>
      <h1>Rowline</h1>
      <label>
        The server's token <input name="token" type="password" pattern="[ -~]+" required autoFocus />
      </label>{' '}
      <button>Open</button>
      {isWrong && (
        <p role="alert" className="error">
          That is not it.
        </p>
      )}
    </form>
  );
}

addEventListener('hashchange', show);
show();
