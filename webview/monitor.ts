/// <reference lib="dom" />
import type { DataflowCounts, MonitorState } from './messages';

declare function acquireVsCodeApi(): { postMessage(message: 'ready'): void };

window.addEventListener('message', ({ data }: MessageEvent<MonitorState>) => {
  document.body.replaceChildren(element('p', data.status), ...data.dataflows.map(table));
});
acquireVsCodeApi().postMessage('ready');

function table({ name, times, seconds, isUndone, links }: DataflowCounts): HTMLElement {
  const row = (tag: 'th' | 'td', ...cells: (string | number | undefined)[]): HTMLElement =>
    element('tr', ...cells.map((cell) => element(tag, cell?.toLocaleString('en') ?? '')));
  const notes = [`${seconds.toFixed(2)} s`, ...(times > 1 ? [`the last of ${times} times`] : [])];
  return element(
    'table',
    element(
      'caption',
      name,
      element('span', notes.join(', ')),
      ...(isUndone ? [element('strong', 'Stopped, and changed nothing')] : []),
    ),
    row('th', 'Link', 'Rows', 'Target', 'Inserts', 'Updates', 'Deletes'),
    ...links.map((each) => row('td', each.link, each.rows, each.target, each.inserts, each.updates, each.deletes)),
  );
}

function element(tag: keyof HTMLElementTagNameMap, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}
