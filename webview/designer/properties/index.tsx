import { useEffect, useState, type ReactNode } from 'react';
import type { DiagramNode } from '../../../engine/designer/diagram';
import type { LinkColumns, Properties } from '../../../engine/designer/properties';
import { useKept } from '../../shared/page';
import { classes, followPointer, Icon, Notice, Tabs, Tool } from '../../shared/widgets';
import { client, isSameName, nodesOf, useDesk } from '../desk';
import { Fields } from './form';
import { Joins } from './joins';
import { MappingEditor } from './mapping';
import './properties.css';

const LOWEST = 90;

/** The properties of the selected step, or else of the object itself. */
export function PropertiesPanel(): ReactNode {
  const { diagram, selection } = useDesk();
  const node = selection.length === 1 ? nodesOf(diagram).find(({ id }) => id === selection[0]) : undefined;
  const { properties, owner } = useProperties(node) ?? {};
  const [height, setHeight] = useKept<number | undefined>('height', undefined);
  const [isOpen, setOpen] = useKept('properties', true);
  const [wanted, setTab] = useState('Mapping');
  const pages = properties ? pagesOf(properties) : {};
  const tab = Object.hasOwn(pages, wanted) ? wanted : (Object.keys(pages)[0] ?? '');
  const isDocked = diagram.kind !== 'form';
  return (
    <section
      className={classes('properties', !isOpen && 'shut')}
      aria-label="Properties"
      style={isDocked && isOpen ? { height } : undefined}
    >
      {isDocked && (
        <>
          <div
            className="sash"
            onPointerDown={(event) => {
              const { offsetHeight = 0 } = event.currentTarget.parentElement ?? {};
              followPointer(event, (_, y) => setHeight(Math.max(LOWEST, offsetHeight - y)));
            }}
          />
          <div className="bar">
            {owner && <Icon name={owner.icon} />}
            <strong className="clipped">{owner?.name ?? diagram.name}</strong>
            <Tabs tabs={Object.keys(pages)} current={tab} onChoose={(chosen) => [setTab(chosen), setOpen(true)]} />
            <span className="spacer muted clipped help" title={properties?.help}>
              {properties?.help?.replaceAll('`', '')}
            </span>
            <Tool
              icon={isOpen ? 'chevron-down' : 'chevron-up'}
              label={isOpen ? 'Hide Properties' : 'Show Properties'}
              onClick={() => setOpen(!isOpen)}
            />
          </div>
        </>
      )}
      {isOpen && properties && (
        <>
          <ProblemList problems={properties.problems} />
          <div className="page" key={JSON.stringify([properties.path, tab])}>
            {pages[tab]}
          </div>
        </>
      )}
    </section>
  );
}

/** The earlier ones stay until the next have come. */
function useProperties(
  node: DiagramNode | undefined,
): { properties: Properties | null; owner?: DiagramNode } | undefined {
  const { diagram } = useDesk();
  const [loaded, setLoaded] = useState<ReturnType<typeof useProperties>>();
  useEffect(() => {
    let isCurrent = true;
    void client
      .properties(node?.path ?? [], (node ?? diagram).problems)
      .then((properties) => isCurrent && setLoaded({ properties, owner: node }));
    return () => void (isCurrent = false);
  }, [diagram, node]);
  return loaded;
}

function pagesOf({ controls, mappings, links, path }: Properties): Record<string, ReactNode> {
  const joins = mappings.length > 0 ? controls.find(({ key }) => key === 'join') : undefined;
  const isMapped = mappings.some((mapping) => mapping.path.length === path.length);
  const others = controls.filter(
    (control) => control !== joins && !(isMapped && ['select', 'add', 'drop', 'rename'].includes(control.key)),
  );
  const titleOf = (own: Properties['path']): string =>
    own.length === path.length ? 'Mapping' : `Mapping of ${own.at(-1)}`;
  return {
    ...Object.fromEntries(mappings.map((mapping) => [titleOf(mapping.path), <MappingEditor mapping={mapping} />])),
    ...(joins?.kind === 'list' && { Joins: <Joins joins={joins} /> }),
    Properties: <Fields controls={others} />,
    ...(links.length > 0 && { Columns: <Columns links={links} /> }),
  };
}

function ProblemList({ problems }: Pick<Properties, 'problems'>): ReactNode {
  const { perform } = useDesk();
  return (
    <div className="problems">
      {problems.map(({ severity, message, span, fixes }, at) => (
        <Notice key={at} severity={severity}>
          {message}
          {fixes.map((title) => (
            <button
              key={title}
              className="link"
              onClick={() => void perform({ kind: 'fix', offset: span.start, title })}
            >
              {title}
            </button>
          ))}
        </Notice>
      ))}
    </div>
  );
}

function Columns({ links }: { links: readonly LinkColumns[] }): ReactNode {
  const { lit, light } = useDesk();
  return links.map(({ link, columns }) => (
    <div key={link}>
      <div className="heading">{link}</div>
      <div className="columns">
        {columns.map(({ name, type, isRequired }) => {
          const isPicked = isSameName(lit?.link, link) && lit?.column === name;
          return (
            <button
              key={name}
              className="row"
              aria-selected={isPicked}
              title="Show its path through the flow"
              onClick={() => light(isPicked ? undefined : { link, column: name })}
            >
              <span className="clipped spacer">{name}</span>
              <span className="type clipped">{type + (isRequired ? ', never NULL' : '')}</span>
            </button>
          );
        })}
      </div>
    </div>
  ));
}
