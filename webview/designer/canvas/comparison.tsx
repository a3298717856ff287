import type { ReactNode } from 'react';
import type { Alteration } from '../../../engine/analysis/diff/types';
import type { Path } from '../../../engine/designer/rewrite/paths';
import type { Comparison } from '../../messages';
import { counted, Notice } from '../../shared/widgets';
import { client } from '../desk';
import './comparison.css';

function isWithin(inner: Path, outer: Path): boolean {
  return outer.every((key, at) => key === inner[at]);
}

/** The class of a step or a link that differs from the revision. */
export function alterationAt(path: Path, comparison: Comparison | null): 'is-added' | 'is-altered' | undefined {
  // The path of a step that is removed is that of the earlier file.
  const own = comparison?.alterations.filter(({ change, what }) => change !== 'removed' || what !== 'step') ?? [];
  if (own.some((each) => each.change === 'added' && isWithin(path, each.path))) return 'is-added';
  return own.some((each) => isWithin(each.path, path)) ? 'is-altered' : undefined;
}

export function ComparisonBanner({ revision, alterations }: Comparison): ReactNode {
  return (
    <Notice severity="info">
      {alterations.length === 0 ? 'Nothing has changed in meaning' : counted(alterations.length, 'change')} since{' '}
      {revision}.{' '}
      <button className="link" onClick={() => void client.endComparison()}>
        End the comparison
      </button>
      <ul className="alterations" aria-label="Changes" tabIndex={0}>
        {alterations.map((each, at) => (
          <Line key={at} {...each} />
        ))}
      </ul>
    </Notice>
  );
}

function Line({ change, what, name, before, after }: Alteration): ReactNode {
  return (
    <li className="clipped" title={[before, after].filter(Boolean).join('\n→\n')}>
      <span className={`change ${change}`}>{change}</span> {what} <strong>{name}</strong>{' '}
      {before !== undefined && <del>{before}</del>} {after !== undefined && <ins>{after}</ins>}
    </li>
  );
}
