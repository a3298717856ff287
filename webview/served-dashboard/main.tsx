import type { FormEvent, ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import type { Calls } from '../dashboard/calls';
import { Dashboard } from '../dashboard/dashboard';
import '../shared/browser.css';

const root = createRoot(document.getElementById('page') ?? document.body);

async function ask<T>(name: string, query: Record<string, string>, method = 'GET'): Promise<T> {
  const token = sessionStorage.getItem('token');
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(`dashboard/${name}?${new URLSearchParams(query)}`, { method, headers }).catch(() => {
    throw new Error('The server does not answer.');
  });
  if (response.status === 401) root.render(<Login isWrong={token !== null} />);
  const body = (await response.json()) as T & { readonly error?: string };
  if (!response.ok) throw new Error(body.error);
  return body;
}

const calls: Calls = {
  runs: (object) => ask('runs', object === null ? {} : { object }),
  detail: (run) => ask('detail', { run: String(run) }),
  abort: (run) => ask('abort', { run: String(run) }, 'POST'),
};

/** The token is kept until the tab is closed. */
function Login({ isWrong }: { isWrong: boolean }): ReactNode {
  const onSubmit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    sessionStorage.setItem('token', (new FormData(event.currentTarget).get('token') as string).trim());
    root.render(<Dashboard calls={calls} />);
  };
  return (
    <form className="dashboard" onSubmit={onSubmit}>
      <h1>Runs</h1>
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

root.render(<Dashboard calls={calls} />);
