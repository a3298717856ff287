import type { Report } from '../../syntax/diagnostics';
import { sameName } from '../../syntax/names';
import type { Unit } from '../unit';
import type { Link, Vault } from './model';

/** A tracking satellite knows the links of one source, so each source needs its own. */
export function checkTracked(link: Link, { satellites }: Vault, report: Report): void {
  if (link.driving.length === 0) return;
  const trackers = satellites.filter((each) => each.of === link && each.isTracking);
  // A source that does not fit has its own message.
  if (trackers.some(({ source }) => !link.sources.includes(source))) return;
  for (const source of link.sources.filter(({ keys }) =>
    link.roles.every((role) => keys.some((key) => key.role === role)),
  )) {
    if (!trackers.some((each) => each.source === source))
      report(
        'missing-key',
        link.span,
        `The driving key of ${link.name} needs a satellite with \`tracking: true\` from ${source.name}, which says what link holds.`,
      );
  }
}

/** Those that the generated files need for themselves. */
export function checkNames({ options, sources, satellites, references }: Vault, { report }: Unit): void {
  const own = ['$g_Load_Date', '$g_Last_Date', ...sources.map(({ name }) => `$g_Has_${name}`)];
  for (const { name, span } of options.variables.filter((each) => own.some((one) => sameName(one, each.name))))
    report('duplicate-name', span, `The vault's job has ${name} for itself. Choose another name.`);

  const versioned = [...satellites, ...references];
  for (const { name, span, table } of versioned) {
    const viewed = versioned.find((other) => ['_current', '_history'].some((end) => other.table + end === table));
    if (viewed && options.views)
      report(
        'duplicate-name',
        span,
        `The table of ${name} would have the name of a view of ${viewed.name}. Choose another.`,
      );
  }
}
