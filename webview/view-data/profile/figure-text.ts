import type { Figure } from '../../../engine/tools/profile/types';

/** Says which rows are shown. */
export function figureText(figure: Figure): string {
  return `The rows ${clauseOf(figure, figure.columns.join(', '))}.`;
}

function clauseOf(figure: Figure, names: string): string {
  const span = 'from' in figure && (figure.from === figure.to ? figure.from : `from ${figure.from} to ${figure.to}`);
  switch (figure.kind) {
    case 'nulls':
      return `with a NULL in ${names}`;
    case 'blanks':
      return `where ${names} is blank`;
    case 'zeros':
      return `where ${names} is 0`;
    case 'distinct':
      return `that are the first with their ${names}`;
    case 'repeated':
      return `that share their ${names} with another`;
    case 'contradicting':
      return `whose ${figure.columns.slice(0, -1).join(', ')} goes with more than one ${figure.columns.at(-1)}`;
    case 'value':
      return `where ${names} is '${figure.text}'`;
    case 'pattern':
    case 'word':
      return `where ${names} has the ${figure.kind} '${figure.text}'`;
    case 'symptom':
      return `of the finding on ${names}`;
    case 'range':
      return `where ${names} is ${span}`;
    case 'length':
      return `where the length of ${names} is ${span}`;
    default:
      return `whose ${names} the other side ${figure.kind === 'matched' ? 'has too' : 'lacks'}`;
  }
}
