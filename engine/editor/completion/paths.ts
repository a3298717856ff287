import { substitutionValues } from '../../project/entities';
import { findNamed } from '../../syntax/names';
import { spanFinder } from '../../syntax/yaml-offsets';
import { PROBE, type Probed } from './probe';
import type { Suggestion } from './suggestion';

/** What is in a folder, whose path is absolute or starts at the project's. */
export type Listing = (folder: string) => readonly { readonly name: string; readonly isFolder: boolean }[];

const FILE_KEYS = ['file', 'path', 'sample'];

/** The files and folders where the path has got to. A substitution parameter has its base value. */
export function pathsAt({ drafts, spot }: Probed, list: Listing): Suggestion[] {
  if (!FILE_KEYS.includes(spot.around.at(-1)?.entry?.key.value ?? '')) return [];
  const { value } = spot.scalar;
  const at = value.indexOf(PROBE);
  const folder = value.slice(0, at).replace(/[^/\\]*$/, '');
  const end = at + (/^[^/\\]*/.exec(value.slice(at))?.[0].length ?? 0);
  const values = substitutionValues(drafts.sources);
  const filled = folder.replace(
    /\[(\$\$[^\]]+)\]/g,
    (written, name: string) => findNamed(values, name)?.value ?? written,
  );
  const span = spanFinder(spot.scalar)(folder.length, end);
  return list(filled.replaceAll('\\', '/'))
    .filter(({ name }) => !name.startsWith('.') && !/\.yaml$/i.test(name))
    .map(({ name, isFolder }) => {
      const goesOn = isFolder && end === value.length;
      return { label: name, kind: isFolder ? 'folder' : 'file', span, text: goesOn ? `${name}/` : name, goesOn };
    });
}
