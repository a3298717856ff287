import { substitutionValues } from '../project/entities';
import type { Sources } from '../project/sources';
import { findNamed } from '../syntax/names';
import { textOfKey } from '../syntax/yaml-tree';

/** The files and masks that steps give a format, each with a regular expression for the paths that it may stand for. */
export function formattedFiles(sources: Sources): { file: string; pattern: string; format: string }[] {
  const values = substitutionValues(sources);
  const steps = [...sources.all('runnable'), ...sources.all('container')].flatMap((object) => sources.steps(object));
  const all = steps.flatMap(({ value: step }) => {
    const [file, format] = [textOfKey(step, 'file')?.value, textOfKey(step, 'format')?.value];
    if (!file || !format) return [];
    const pattern = file
      .replace(/\[(\$\$\w+)\]/g, (whole, name: string) => findNamed(values, name)?.value ?? whole)
      .replaceAll('\\', '/')
      .replace(/^\.\//, '')
      .replace(/\[\$.*?\]|\[.*?\]|[*?]|[$()+.[\]^{|}]/g, (part) => {
        if (part.startsWith('[$')) return '.*';
        return part === '*' ? '[^/]*' : part === '?' || part.length > 1 ? '[^/]' : `\\${part}`;
      });
    return [{ file, pattern: `^${pattern}$`, format }];
  });
  return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
}
