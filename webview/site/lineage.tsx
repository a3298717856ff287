import { useMemo, useSyncExternalStore, type ReactNode } from 'react';
import type { Spot, TargetMapping, TermNames } from '../../engine/analysis/lineage/types';
import { LineageGraph } from '../lineage/graph';
import { keyOf, type Edge } from '../lineage/layout';

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

/** The column that the address names, with the tables and files that it comes from and goes to. */
export function SiteLineage({ mappings, terms }: { mappings: readonly TargetMapping[]; terms: TermNames }): ReactNode {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const spots = useMemo(
    () => new Map(mappings.flatMap(({ sources, target }) => [...sources, target]).map((spot) => [keyOf(spot), spot])),
    [mappings],
  );
  const chosen = spots.get((new URLSearchParams(`name=${hash.slice(1)}`).get('name') ?? '').toLowerCase());
  const graph = useMemo(() => chosen && { start: [chosen], edges: edgesAround(chosen, mappings) }, [chosen, mappings]);
  const show = (name: string): void => location.assign(`#${encodeURIComponent(name)}`);
  const nameOf = ({ holder, column }: Spot): string => `${holder}.${column}`;
  return (
    <>
      <input
        key={hash}
        list="columns"
        aria-label="Column"
        placeholder="Column"
        defaultValue={chosen && nameOf(chosen)}
        onChange={({ target }) => spots.has(target.value.toLowerCase()) && show(target.value)}
      />
      <datalist id="columns">
        {[...spots].map(([key, spot]) => (
          <option key={key}>{nameOf(spot)}</option>
        ))}
      </datalist>
      {graph ? (
        <LineageGraph {...graph} terms={terms} onPick={(row) => show(nameOf(row))} />
      ) : (
        hash && <p>No dataflow takes a value from this column, or gives it one.</p>
      )}
    </>
  );
}

function edgesAround(start: Spot, mappings: readonly TargetMapping[]): Edge[] {
  const all = mappings.flatMap(({ sources, target, rules }) =>
    (sources.length > 0 ? sources : [undefined]).map((from) => ({ from, to: target, expression: rules.join('\n') })),
  );
  const followed = (near: 'from' | 'to', far: 'from' | 'to'): Edge[] => {
    const byEnd = new Map<string, Edge[]>();
    for (const edge of all)
      if (edge[near] && !byEnd.get(keyOf(edge[near]))?.push(edge)) byEnd.set(keyOf(edge[near]), [edge]);
    const reached = new Set([keyOf(start)]);
    for (const key of reached) for (const edge of byEnd.get(key) ?? []) if (edge[far]) reached.add(keyOf(edge[far]));
    return [...reached].flatMap((key) => byEnd.get(key) ?? []);
  };
  return [...new Set([...followed('to', 'from'), ...followed('from', 'to')])];
}
