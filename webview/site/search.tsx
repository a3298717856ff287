import { useState, type ReactNode } from 'react';
import type { Searchable } from '../../engine/tools/site/types';

const MOST_SHOWN = 30;

/** It finds the objects that have all of the words. Those that have them in their names come first. */
export function Search({ all }: { all: readonly Searchable[] }): ReactNode {
  const [typed, setTyped] = useState('');
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const found = all
    .filter(({ name, text }) => words.length > 0 && has(`${name} ${text}`))
    .sort((a, b) => Number(has(b.name)) - Number(has(a.name)));
  return (
    <>
      <input
        type="search"
        aria-label="Search"
        placeholder="Search objects, steps and columns"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key }) => key === 'Enter' && found[0] && location.assign(found[0].href)}
      />
      {words.length > 0 && (
        <ul aria-label="Found">
          {found.slice(0, MOST_SHOWN).map(({ name, kind, href, text }) => (
            <li key={href}>
              <a href={href}>{name}</a> <small>{kind}</small>
              <div>{text.split(' · ').find((part) => words.some((word) => part.toLowerCase().includes(word)))}</div>
            </li>
          ))}
          {found.length === 0 && <li>Nothing has these words.</li>}
          {found.length > MOST_SHOWN && <li>And {found.length - MOST_SHOWN} more.</li>}
        </ul>
      )}
    </>
  );
}
