import { Failure } from '../../algebra/failure';
import type { DataFile } from './connector';

export const MOST_ROW_CHARACTERS = 16_000_000;
export const MOST_LEVELS = 100;

/** What is wrong with a file as a whole, so that none of its rows can be trusted. */
export function fault({ name }: Pick<DataFile, 'name'>, line: number | undefined, message: string): Failure {
  return new Failure('file_format', `${name}${line === undefined ? '' : `:${line}`}: ${message}`);
}

export function tooLong(file: Pick<DataFile, 'name'>, line: number | undefined): Failure {
  return fault(
    file,
    line,
    `A row may have ${MOST_ROW_CHARACTERS.toLocaleString('en')} characters, and this one has more.`,
  );
}

export const TOO_DEEP = `Values may be nested ${MOST_LEVELS} levels deep, and these are deeper.`;
export const CUT_OFF = 'It seems to be cut off. Have it sent again.';
/** A line may lack its last blanks, so only its line end shows that it is whole. */
export const SHORT_LAST_LINE = 'the last line is short and has no line end, so the file may be cut off';
