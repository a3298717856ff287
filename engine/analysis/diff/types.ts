import type { Path } from '../../designer/rewrite/paths';
import type { Spot } from '../lineage/types';

export interface Alteration {
  readonly change: 'added' | 'removed' | 'changed' | 'renamed' | 'reordered';
  readonly what: 'object' | 'step' | 'link' | 'mapping' | 'column' | 'setting';
  /** Its keys and positions in the later file, or in the earlier if it is removed. */
  readonly path: Path;
  /** The same for people, such as `Facts.amount`. */
  readonly name: string;
  readonly before?: string;
  readonly after?: string;
}

export interface ProjectDiff {
  readonly objects: readonly {
    readonly name: string;
    readonly kind: string;
    readonly alterations: readonly Alteration[];
  }[];
  /** The columns of tables and files that may get other values. One that is `isDirect` is loaded otherwise itself. */
  readonly affected: readonly (Spot & { readonly isDirect: boolean })[];
  /** The dataflows that have errors in either revision. Their targets are not among the affected. */
  readonly skipped: readonly string[];
}
