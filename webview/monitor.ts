/// <reference lib="dom" />
import type { DataflowCounts, MonitorState } from './messages';

declare function acquireVsCodeApi(): { postMessage(message: 'ready'): void };

window.addEventListener('message', ({ data }: MessageEvent<MonitorState>) => {
  document.body.replaceChildren(element('p', data.status), ...data.dataflows.map(table));
});
acquireVsCodeApi().postMessage('ready');

function table({ name, seconds, links }: DataflowCounts): HTMLElement {
  const row = (tag: 'th' | 'td', ...cells: string[]): HTMLElement =>
    element('tr', ...cells.map((cell) => element(tag, cell)));
  return element(
    'table',
    element('caption', name, element('span', `${seconds.toFixed(2)} s`)),
    row('th', 'Link', 'Rows', 'Target'),
    ...links.map(({ link, rows, target = '' }) => row('td', link, rows.toLocaleString('en'), target)),
  );
}

function element(tag: keyof HTMLElementTagNameMap, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}
