import type { ReactNode } from 'react';
import type { Control, ListControl } from '../../../engine/designer/form';
import { Tool } from '../../shared/widgets';
import { useDesk } from '../desk';
import { Field } from './form';

/** A row for each join of a query. Its kind is the key that names the joined step. */
export function Joins({ joins }: { joins: ListControl }): ReactNode {
  const { perform } = useDesk();
  const rows = joins.members.flatMap((join) => (join.kind === 'record' ? [join] : []));
  const isLink = (field: Control): boolean => field.kind === 'text' && field.names === 'link';
  const box = (field: Control | undefined, label: string): ReactNode =>
    field && <Field control={{ ...field, help: label }} label={label} />;
  return (
    <div className="joins members">
      {rows.map(({ key: position, path, fields }) => {
        const kinds = fields.filter(isLink);
        const joined = kinds.find(({ isGiven }) => isGiven) ?? kinds[0];
        const number = Number(position) + 1;
        return (
          <div key={position} className="member">
            <select
              aria-label={`Kind of join ${number}`}
              title={joined?.help}
              value={joined?.key}
              onChange={({ target }) =>
                joined && void perform({ kind: 'rename', path: joined.path, name: target.value })
              }
            >
              {kinds.map(({ key }) => (
                <option key={key} value={key}>
                  {key} join
                </option>
              ))}
            </select>
            {box(joined, `Step of join ${number}`)}
            <span className="muted">as</span>
            {box(
              fields.find(({ key }) => key === 'as'),
              `Alias of join ${number}`,
            )}
            <span className="muted">on</span>
            <div className="condition">
              {box(
                fields.find(({ key }) => key === 'on'),
                `Condition of join ${number}`,
              )}
            </div>
            <Tool icon="close" label={`Remove join ${number}`} onClick={() => perform({ kind: 'remove', path })} />
          </div>
        );
      })}
      {rows.length === 0 && <p className="muted">To join another step, draw a link from it to this query.</p>}
      <Tool icon="add" label="Add a Join" isLabelled onClick={() => perform({ kind: 'append', path: joins.path })} />
    </div>
  );
}
