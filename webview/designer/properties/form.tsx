import { Fragment, type ReactNode } from 'react';
import type { Control, ListControl, TextControl } from '../../../engine/designer/form';
import type { Gesture } from '../../../engine/designer/gestures/gesture';
import { classes, Tool } from '../../shared/widgets';
import { client, useDesk } from '../desk';
import { focusIfNamed, TextBox } from './text-box';

/** A form with a row for each key. */
export function Fields({ controls }: { controls: readonly Control[] }): ReactNode {
  return (
    <div className="fields">
      {controls.map((control) => (
        <Fragment key={control.key}>
          <span className={classes('key clipped', control.isGiven && 'given')} title={helpOf(control)}>
            {control.key}
            {control.isRequired && !control.isGiven && <span className="needed"> *</span>}
          </span>
          <Field control={control} label={control.key} />
        </Fragment>
      ))}
    </div>
  );
}

export function Field({ control, label }: { control: Control; label: string }): ReactNode {
  if (control.kind === 'text') return <TextField control={control} label={label} />;
  if (control.kind !== 'record') return <Members control={control} label={label} />;
  // One that is not there yet takes no room until it is wanted.
  return (
    <details open={control.isGiven || undefined}>
      <summary className="muted clipped">{helpOf(control) ?? label}</summary>
      <Fields controls={control.fields} />
    </details>
  );
}

function TextField({ control, label, hint }: { control: TextControl; label: string; hint?: string }): ReactNode {
  const { path, value, choices, fallback, syntax, names, problems } = control;
  const { perform } = useDesk();
  const setTo = (text: string): Gesture => ({ kind: 'set', path, value: text });
  if (choices) {
    const known = choices.find((choice) => choice === value.toLowerCase());
    return (
      <select
        aria-label={label}
        title={helpOf(control)}
        className={classes(value === '' && 'unset')}
        value={known ?? value}
        onChange={({ target }) => void perform(setTo(target.value))}
      >
        <option value="">{fallback && hint !== '' ? `${fallback} (default)` : (fallback ?? hint)}</option>
        {[...choices, ...((known ?? value === '') ? [] : [value])].map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  const box = (
    <TextBox
      label={label}
      value={value}
      placeholder={hint ?? (fallback ? `${fallback} (default)` : helpOf(control))}
      place={{ path }}
      problems={problems}
      isCode={syntax !== undefined}
      hasLines={syntax === 'script' || syntax === 'SQL'}
      gestureOf={setTo}
    />
  );
  if (names !== 'secret' || value === '') return box;
  return (
    <div className="member">
      {box}
      <Tool icon="key" label="Store Its Value" isLabelled onClick={() => client.storeSecret(value)} />
    </div>
  );
}

/** A list, or names with their values. Records of plain values stand in one row each, as the columns of a table do. */
function Members({ control, label }: { control: ListControl; label: string }): ReactNode {
  const { kind, path, members, next } = control;
  const { perform } = useDesk();
  const [first] = members;
  const isTable = members.every(
    (each) =>
      each.kind === 'record' &&
      each.fields.every((field) => field.kind === 'text') &&
      each.fields.filter((field) => !isChoice(field)).length <= 4,
  );
  const valueOf = (member: Control, own: string): ReactNode => {
    if (member.kind === 'text') return <TextField control={member} label={own} />;
    if (member.kind !== 'record') return <Members control={member} label={own} />;
    if (!isTable) return <Fields controls={member.fields} />;
    return member.fields.map(
      (field) =>
        field.kind === 'text' && (
          <TextField key={field.key} control={field} label={`${field.key} of ${member.key}`} hint="" />
        ),
    );
  };
  return (
    <div className="members" role="group" aria-label={label}>
      {isTable && first?.kind === 'record' && (
        <div className="member heads">
          {kind === 'map' && <span>name</span>}
          {first.fields.map((field) => (
            <span key={field.key} className={classes('clipped', isChoice(field) && 'choice')} title={helpOf(field)}>
              {field.key}
            </span>
          ))}
        </div>
      )}
      {[...members, ...(next ? [next] : [])].map((member) => (
        <div
          key={member.key}
          ref={kind === 'map' ? focusIfNamed : undefined}
          className={classes('member', !isTable && member.kind !== 'text' && 'card')}
        >
          {kind === 'map' && (
            <TextBox
              label={`Name of ${member.key}`}
              value={member.key}
              isCode
              gestureOf={(name) => ({ kind: 'rename', path: member.path, name })}
            />
          )}
          {member === next ? (
            <TextField
              control={next}
              label={`Add to ${label}`}
              hint={members.length > 0 ? 'Another…' : helpOf(control)}
            />
          ) : (
            <>
              {valueOf(member, `${label} ${member.key}`)}
              <Tool
                icon="close"
                className="remove"
                label={`Remove ${label} ${member.key}`}
                onClick={() => perform({ kind: 'remove', path: member.path })}
              />
            </>
          )}
        </div>
      ))}
      {kind === 'map' && (
        <TextBox
          label={`Add to ${label}`}
          value=""
          placeholder={members.length > 0 ? 'Type a name to add another' : 'Type a name to add one'}
          gestureOf={(name) => ({ kind: 'append', path, name })}
        />
      )}
      {kind === 'list' && !next && (
        <Tool icon="add" label={`Add to ${label}`} isLabelled onClick={() => perform({ kind: 'append', path })} />
      )}
    </div>
  );
}

function isChoice(control: Control): boolean {
  return control.kind === 'text' && control.choices !== undefined;
}

function helpOf({ help }: Control): string | undefined {
  return help?.replaceAll('`', '');
}
