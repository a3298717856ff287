import { extensionOf } from '../../../algebra/storage';
import type { DataFile } from '../../../connectors/files/connector';
import { fault } from '../../../connectors/files/faults';
import { namesOf } from '../../../syntax/names';
import { Tally } from '../definition';
import type { Answers, Proposal } from '../types';
import { dtdRoots } from './dtd';
import { proposalOf } from './nodes';
import { sampleRoot } from './sample';
import { xsdRoots } from './xsd';

export async function ofXml(file: DataFile, answers: Answers): Promise<Proposal> {
  const [extension, tally] = [extensionOf(file.name), new Tally(file)];
  const roots =
    extension === '.xsd'
      ? await xsdRoots(file, answers, tally)
      : extension === '.dtd'
        ? await dtdRoots(file, answers, tally)
        : undefined;
  if (!roots) return proposalOf(await sampleRoot(file, answers, tally), file, answers, tally);
  const [wanted] = answers.path?.split('/').filter(Boolean) ?? [];
  const [first, ...others] = roots;
  const root = roots.find(({ name }) => name === wanted) ?? first;
  if (!root) throw fault(file, undefined, 'It declares no element that could be the root of a document.');
  if (wanted === undefined && others.length > 0)
    tally.note(
      `The root is taken to be ${root.name}. The path can name another: ${namesOf(others).slice(0, 10).join(', ')}.`,
    );
  return { ...proposalOf(root.node(), file, answers, tally), isDefinition: true };
}
