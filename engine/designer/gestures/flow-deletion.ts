import { linkParts } from '../../syntax/links';
import { nameKey } from '../../syntax/names';
import type { Input } from '../inputs';
import type { Rewrite } from '../rewrite';
import { idOf, type Path } from '../rewrite/paths';
import { allInputs, disconnect, inputsAt, setLink, stepNamed } from './flow-links';

/**
 * Deletes steps and links. The readers of a step that has one input, and is read by its plain name alone, go on with that
 * input. Others lose their link. All that is settled before the first edit, so the order of the steps makes no difference.
 */
export function deleteFrom(flow: Rewrite, steps: readonly Path[], links: readonly Path[]): void {
  const going = new Map(
    steps.filter(([holder]) => holder !== 'outputs').map((path) => [nameKey(String(path[1])), path]),
  );
  const [goingIds, cut] = [new Set(steps.map(idOf)), new Set(links.map(idOf))];
  const inputs = allInputs(flow);
  const giverOf = ({ written }: Input): string => nameKey(linkParts(written?.value ?? '').step);
  const branching = new Set(inputs.filter(({ written }) => written?.value.includes('.')).map(giverOf));
  const bridged = (input: Input | undefined): string | undefined => {
    for (const seen = new Set<string>(); input?.written && !cut.has(idOf(input.path));) {
      const giver = giverOf(input);
      const step = going.get(giver);
      if (!step) return stepNamed(flow, giver) && input.written.value;
      const [only, other] = inputsAt(flow, step);
      input = other || branching.has(giver) || seen.has(giver) ? undefined : only;
      seen.add(giver);
    }
    return undefined;
  };
  const changes = inputs
    .filter(
      (input) =>
        !goingIds.has(idOf(input.path.slice(0, 2))) && (cut.has(idOf(input.path)) || going.has(giverOf(input))),
    )
    .map((input) => ({ path: input.path, link: bridged(input) }));
  // A list's later items first, so that the earlier ones keep their positions.
  for (const { path, link } of changes.toReversed()) {
    if (link === undefined) disconnect(flow, path);
    else setLink(flow, path, link);
  }
  for (const step of steps) flow.remove(step);
}
