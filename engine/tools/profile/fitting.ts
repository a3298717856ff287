import { failureOf } from '../../algebra/failure';
import type { Open } from '../view-data/data-view';
import type { Subject } from '../view-data/types';

type File = Extract<Subject, { file: string }>;

/** As numbers, 007 and +7 would be one value. */
const CODE = String.raw`^\s*(\+|-?0\d)`;

/** A file without a format has the types of its first rows. A column that a later row does not fit is read as text. */
export async function fitted(given: File, open: Open, onWarning: (message: string) => void): Promise<Subject> {
  const types: Record<string, string> = {};
  const subject = (): File =>
    Object.keys(types).length > 0 ? { ...given, answers: { ...given.answers, types: { ...types } } } : given;
  const typed = (await open(given)).columns.filter(({ type }) => !type.startsWith('varchar'));
  const asText = await open({ ...given, isTyped: false });
  for (const { name } of typed.filter(({ isNumber }) => isNumber)) {
    const at = asText.find(name);
    if (asText.columns[at]?.isNumber) continue;
    const [[code] = []] = await asText.counting([], [at], ({ table, connection }) =>
      connection.rows(`SELECT min(c1) FROM ${table} WHERE regexp_matches(c1, '${CODE}')`),
    );
    if (!code) continue;
    types[name] = 'varchar';
    onWarning(`${given.file}: ${name} has '${code}', and so is read as text.`);
  }
  for (;;) {
    try {
      await (await open(subject())).page({ filters: [], sort: [] }, 0, true);
      return subject();
    } catch (error) {
      const failure = failureOf(error);
      const column = typed.find(({ name }) => !Object.hasOwn(types, name) && failure?.reason.includes(`: ${name}: `));
      if (!column || failure?.failureClass !== 'file_format') throw error;
      types[column.name] = 'varchar';
      onWarning(`${failure.reason.replace(/ \d+ rows? (is|are) bad\..*/s, '')} So that column is read as text.`);
    }
  }
}
