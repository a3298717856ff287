import '@vscode/codicons/dist/codicon.css';
import { useState, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import type { FromPage, ToPage } from '../messages';
import './page.css';

const editor = acquireVsCodeApi();
const waiting = new Map<number, (answer: { readonly result?: unknown; readonly error?: string }) => void>();
let calls = 0;

/** The client's calls, as functions that give promises. */
export type Client<Calls> = {
  readonly [K in keyof Calls]: Calls[K] extends (...args: infer A) => infer R
    ? (...args: A) => Promise<Awaited<R>>
    : never;
};

export function clientOf<Calls>(): Client<Calls> {
  const caller =
    (call: string) =>
    (...args: unknown[]): Promise<unknown> =>
      new Promise((resolve, reject) => {
        waiting.set(++calls, ({ result, error }) => (error === undefined ? resolve(result) : reject(new Error(error))));
        editor.postMessage({ id: calls, call, args } satisfies FromPage);
      });
  return new Proxy({} as Client<Calls>, { get: (_, call: string) => caller(call) });
}

/** Renders the page each time that the client changes its state. */
export function showPage<State>(render: (state: Partial<State>) => ReactNode): void {
  const root = createRoot(document.getElementById('page') ?? document.body);
  let state: Partial<State> | undefined;
  window.addEventListener('message', ({ data }: MessageEvent<ToPage<State>>) => {
    if (!('state' in data)) {
      waiting.get(data.id)?.(data);
      waiting.delete(data.id);
    }
    // A change may be on its way before the page has asked for the whole.
    else if (state ?? data.isWhole) root.render(render((state = { ...state, ...data.state })));
  });
  editor.postMessage('ready' satisfies FromPage);
}

/** A state that VS Code keeps while the tab is hidden, and over a restart. */
export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => (editor.getState()?.[key] as T | undefined) ?? initial);
  const keep = (next: T): void => {
    setValue(next);
    editor.setState({ ...editor.getState(), [key]: next });
  };
  return [value, keep];
}
