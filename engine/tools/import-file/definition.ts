import { CSV } from '../../algebra/storage';
import type { DataFile } from '../../connectors/files/connector';
import { fault } from '../../connectors/files/faults';
import { TextReader } from '../../connectors/files/text-reader';
import { MOST_COLUMNS } from './sample';
import type { Answers, Proposal } from './types';

const MOST_CHARACTERS = 20_000_000;
/** A format's YAML takes two levels for each of its own. */
const MOST_LEVELS = 40;

/** All of a schema or a copybook. */
export function definitionText(file: DataFile, { encoding = CSV.encoding }: Answers): Promise<string> {
  return TextReader.use(file, { ...CSV, encoding }, async (reader) => {
    while (reader.hasMore && reader.text.length <= MOST_CHARACTERS) await reader.fill();
    if (reader.hasMore)
      throw fault(file, undefined, `A definition may have ${MOST_CHARACTERS.toLocaleString('en')} characters.`);
    return reader.text;
  });
}

/** Gathers what an import has to tell, and stops one that would make too many columns. */
export class Tally {
  private readonly said = new Set<string>();
  private columns = 0;

  constructor(private readonly file: DataFile) {}

  get notes(): Proposal['notes'] {
    return [...this.said].slice(0, 20).map((text) => ({ text }));
  }

  note(text: string): void {
    this.said.add(text);
  }

  addColumn(level: number): void {
    if (++this.columns > MOST_COLUMNS || level > MOST_LEVELS)
      throw fault(
        this.file,
        undefined,
        `It has over ${MOST_COLUMNS} columns or ${MOST_LEVELS} levels, which is more than can be imported.`,
      );
  }
}

/** For a number of which a schema does not say how many digits it has. */
export const ANY_DECIMAL = 'decimal(38,10)';
export const ANY_DECIMAL_NOTE = `A number whose digits are not stated is a ${ANY_DECIMAL}. One with more decimals makes a bad row.`;
export const NO_DEFAULTS_NOTE = 'A value that a file leaves out is NULL, and not the default of the schema.';
