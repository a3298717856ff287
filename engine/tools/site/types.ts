import type { TargetMapping, TermNames } from '../../analysis/lineage/types';

/** What the site's scripts hand its pages. A page that is opened from a disk can load scripts, but no JSON. */
export interface SiteData {
  readonly searchable?: readonly Searchable[];
  readonly mappings?: readonly TargetMapping[];
  readonly terms?: TermNames;
}

export interface Searchable {
  readonly name: string;
  readonly kind: string;
  readonly href: string;
  /** Its descriptions, and the names of its steps and columns. */
  readonly text: string;
}
