import type { Answers, Question } from '../types';

/** What services call the list of their rows. */
const USUAL = /^(value|data|items|results?|records|rows)$/i;

/** Whether the rows are the items of a document's first list of objects, or it is one row itself. */
export function rowsAt(
  { path, isAlone }: { path: string[]; isAlone: boolean },
  answers: Answers,
): { path: string[]; questions: Question[] } {
  if (answers.path !== undefined) return { path: answers.path.split('/').filter(Boolean), questions: [] };
  if (path.length === 0 || isAlone || USUAL.test(path.at(-1) ?? '')) return { path, questions: [] };
  const choices = [
    { label: 'the whole document', answers: { path: '/' } },
    { label: `each of ${path.join('/')}`, answers: { path: path.join('/') } },
  ];
  return { path: [], questions: [{ text: 'What is one row?', choices }] };
}
