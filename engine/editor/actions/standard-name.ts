import { misnomersIn } from '../../project/standards';
import { fittingNames } from '../../syntax/name-patterns';
import { Refusal } from '../changes';
import { rename, renameWhole } from '../rename';
import type { Fix } from './action';

/** Renames it everywhere, to each name that its pattern makes of it. */
export const standardName: Fix = (drafts, { file, span }) => {
  const misnomer = misnomersIn(drafts.sources, file).find(
    (each) => each.span.start === span.start && each.span.end === span.end,
  );
  const object = span.end === 0 ? drafts.sources.objectIn(file) : undefined;
  const names = misnomer ? fittingNames(misnomer.name, misnomer.pattern) : [];
  return names.map((name) => {
    const title = `Rename to '${name}'`;
    try {
      const whole = object?.kind === 'table' ? object.name.replace(/[^.]*$/, () => name) : name;
      const change = object ? renameWhole(drafts, object, whole) : rename(drafts, file, span.end - 1, name);
      return { title, isPreferred: names.length === 1, change };
    } catch (error) {
      if (error instanceof Refusal) return { title, refusal: error.message };
      throw error;
    }
  });
};
