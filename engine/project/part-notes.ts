import { offers, uses, type Entity, type Observer } from '../expressions/notes';
import { linkParts } from '../syntax/links';
import { findNamed } from '../syntax/names';
import { encloses, type Located } from '../syntax/place';
import { textOfKey } from '../syntax/yaml-tree';
import { declarationsIn } from './compile';
import type { ObjectFile } from './object-files';
import type { Sources } from './sources';

/**
 * Tells the observer what the name of a link or an audit label stands for, as logs and `link_rows` write it: `Step`,
 * `Step.output`, `$Label`, or `Container/Step` for a step inside a container.
 */
export function notePart(
  sources: Sources,
  object: ObjectFile,
  { value, span }: Located<string>,
  observe: Observer,
): void {
  let [holder, skip]: [ObjectFile | undefined, number] = [object, 0];
  for (const segment of value.split('/')) {
    if (!holder) return;
    const declared: readonly Entity[] = declarationsIn(sources, holder);
    const named = declared.filter(
      (each) => each.kind === 'step' || (each.kind === 'variable' && each.role === 'audit label'),
    );
    const { step: stepName, output: outputName } = linkParts(segment);
    const first = findNamed(named, stepName);
    if (skip === 0) observe(offers(span, () => named));
    if (!first) return;
    observe(uses(first, span, skip));

    const node = findNamed(sources.steps(holder), stepName)?.value;
    const { file }: ObjectFile = holder;
    holder = sources.find('container', textOfKey(node, 'use')?.value ?? '');
    const outputs = (holder ? declarationsIn(sources, holder) : declared).filter(
      ({ kind, place }) => kind === 'output' && (place.file !== file || (node && encloses(node.span, place.span))),
    );
    const output = outputName === undefined ? undefined : findNamed(outputs, outputName);
    if (output) observe(uses(output, span, skip + stepName.length));
    skip += segment.length + 1;
  }
}
