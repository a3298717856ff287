import { isError, type Diagnostic } from '../../syntax/diagnostics';
import type { Span } from '../../syntax/place';
import { editing } from '../changes';
import type { Drafts } from '../drafts';
import { edited, type Edit } from '../edits';
import { tokensOf } from '../spelling';
import { isCode, spotAt } from '../spots';
import { columnOf, endOfLine, inScalar } from '../yaml-edits';
import type { Fix } from './action';

const MOST_TRIED = 24;

interface Attempt {
  readonly title: string;
  readonly edit: Edit;
}

/** YAML cannot tell where a value was meant to start and end. So the likely places are tried, and the best is offered. */
export const mendQuoting: Fix = (drafts, problem) => {
  const { file, code, message } = problem;
  if ((code === 'syntax' || code === 'bad-value') && !message.includes('quotes')) return [];
  const text = drafts.text(file);
  const line = {
    start: problem.span.start - columnOf(text, problem.span.start),
    end: endOfLine(text, problem.span.start),
  };
  const troubleWith = (edits: readonly Edit[]): number => {
    const changed = edited(text, edits);
    const problems = drafts.trying([[file, changed]], () => drafts.project.diagnosticsOf(file), { checked: true });
    const end = endOfLine(changed, line.start);
    const own = problems.filter(({ span }) => span.start >= line.start && span.start <= end);
    const isLeft = own.some((each) => each.code === code || /^(yaml-|syntax)/.test(each.code));
    return isLeft ? Infinity : problems.filter(isError).length;
  };
  const tried = attempts(drafts, problem, line)
    .slice(0, MOST_TRIED)
    .map((attempt) => ({ ...attempt, trouble: troubleWith([attempt.edit]) }));
  const [best] = tried.filter(({ trouble }) => trouble < Infinity).sort((a, b) => a.trouble - b.trouble);
  return best ? [{ title: best.title, isPreferred: true, change: editing(file, best.edit) }] : [];
};

/** In double quotes it is the name of a column, and text was probably meant. */
export const quoteAsText: Fix = (drafts, { file, span }) => {
  const spot = spotAt(drafts, file, span.start);
  const token = spot && isCode(spot) ? tokensOf(spot).find((each) => each.span.start === span.start) : undefined;
  if (!spot || token?.kind !== 'quoted-name') return [];
  const text = `'${token.text.slice(1, -1).replaceAll('""', '"').replace(/['\\]/g, '$&$&')}'`;
  return [{ title: `Write the text ${text}`, change: editing(file, ...inScalar(spot, [{ span, text }])) }];
};

function attempts(drafts: Drafts, { file, span, code }: Diagnostic, line: Span): Attempt[] {
  const text = drafts.text(file);
  const source = text.slice(line.start, line.end);
  const scalar = spotAt(drafts, file, span.start)?.scalar;
  const quoted = (at: Span, value = text.slice(at.start, at.end)): Attempt => ({
    title: `Write ${shortened(JSON.stringify(value))}`,
    edit: { span: at, text: JSON.stringify(value) },
  });
  const isWellFormed = drafts.sources.tree(file).wellFormed;
  if (scalar && (code === 'lost-quotes' || (isWellFormed && scalar.style === 'single'))) {
    return [quoted(scalar.span, `'${scalar.value.replaceAll("'", "''")}'`)];
  }
  if (source.includes('\u00a0'))
    return [{ title: 'Replace the no-break spaces', edit: { span: line, text: source.replaceAll('\u00a0', ' ') } }];
  if (scalar?.source.startsWith('>')) {
    return [
      {
        title: 'Keep the line ends, with |',
        edit: { span: { start: scalar.span.start, end: scalar.span.start + 1 }, text: '|' },
      },
    ];
  }
  if (code === 'yaml-syntax') {
    if (scalar?.style !== 'double') return [];
    return [
      {
        title: 'Double the backslashes',
        edit: { span: scalar.span, text: scalar.source.replace(/\\\\?(?!"[^])/g, '\\\\') },
      },
    ];
  }
  const offsets = (pattern: RegExp, atEnd: boolean): number[] =>
    [...source.matchAll(pattern)].map(({ 0: match, index }) => line.start + index + (atEnd ? match.length : 0));
  const starts = offsets(/(?:^\s*-|:)\s+|[[,]\s*/g, true)
    .filter((start) => start <= span.start)
    .reverse();
  const ends = [...offsets(/\s*(?:[,}\]]|\s#)/g, false), line.start + source.trimEnd().length].filter(
    (end) => end > span.start,
  );
  return [span, ...starts.flatMap((start) => ends.map((end) => ({ start, end })))]
    .filter(({ start }) => starts.includes(start))
    .map((at) => quoted(at));
}

function shortened(text: string): string {
  return text.length > 50 ? `${text.slice(0, 48)}…"` : text;
}
