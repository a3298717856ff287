import { Failure } from '../../algebra/failure';
import type { Launch } from '../../runtime/launch';
import { scratchFormat } from '../view-data/subject';
import type { Subject } from '../view-data/types';
import { formatText, propose } from './index';

/**
 * A file that has no format is given one that shows it just as it is written, or if it `isTyped`, the one that Import File
 * would propose. It warns of lines that are passed over.
 */
export async function withFormat(
  launch: Launch,
  subject: Subject,
  onWarning: (message: string) => void,
): Promise<Subject> {
  if (!('file' in subject) || subject.format !== undefined) return subject;
  const proposal = await propose(subject.file, launch.folder, subject.answers);
  const { keys, columns, questions, notes } = proposal;
  if (proposal.isDefinition)
    throw new Failure('file_format', `${subject.file} describes other files, and has no rows. Use Import File.`);
  if (columns.length === 0)
    throw new Failure(
      'file_format',
      `${questions[0]?.text} Say so in Import File, or with a flag on the command line.`,
    );
  const { type, encoding, delimiter, header, skip_rows } = keys;
  const texts = columns.map(({ name }) => ({ name, type: 'varchar' }));
  for (const { text, isAboutLines } of notes) if (isAboutLines) onWarning(text);
  if (subject.isTyped) for (const { text } of questions) onWarning(`${subject.file} is read by a guess. ${text}`);
  const own = type || subject.isTyped ? proposal : { keys: { encoding, delimiter, header, skip_rows }, columns: texts };
  return { file: subject.file, format: scratchFormat(launch.project, formatText(own)), only: subject.only };
}
