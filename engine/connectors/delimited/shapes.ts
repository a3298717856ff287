import type { Format } from '../../algebra/storage';
import type { Shapes } from '../files/survey/grammar';
import { shapeOf } from '../files/survey/shapes';
import { ANY_TEXT } from '../files/survey/sprinter';
import type { Layout } from './layout';

/** A field has no shape unless it has `plainFields`. */
export function shapesOf(format: Format, layout: Layout, plainFields: readonly unknown[]): Shapes | undefined {
  const { delimiter, quote, positions } = layout;
  const fields = plainFields.map((plain, position) => {
    const column = format.columns[positions.indexOf(position)];
    return plain === undefined ? undefined : column ? shapeOf(column, format, delimiter) : ANY_TEXT;
  });
  return format.nullText === ''
    ? { loop: 'delimited', delimiter, quote, fields, doubtfulFields: fields.map(() => ANY_TEXT) }
    : undefined;
}
