/** Text that is HTML already. */
export class Html {
  constructor(readonly text: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** All that is put in is text, unless it has been made by this. */
export function html(words: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(words.map((word, at) => word + written(values[at])).join(''));
}

function written(content: Content): string {
  if (content instanceof Html) return content.text;
  if (typeof content === 'object' && content !== null) return content.map(written).join('');
  return content || content === 0
    ? String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    : '';
}

export function table(names: readonly string[], rows: readonly (readonly Content[])[]): Content {
  const line = (cells: readonly Content[]): Html =>
    html`<tr>
      ${cells.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  return (
    rows.length > 0 &&
    html`<table>
      <thead>
        <tr>
          ${names.map((name) => html`<th>${name}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(line)}
      </tbody>
    </table>`
  );
}

/** Nothing, where it has no content. */
export function section(title: string, content: Content): Content {
  return (
    written(content) !== '' &&
    html`<h3>${title}</h3>
      ${content}`
  );
}

export function lines(items: readonly Content[]): Content {
  return items.map((item) => html`<div>${item}</div>`);
}
