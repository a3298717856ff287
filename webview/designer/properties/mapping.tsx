import { useState, type DragEvent, type ReactNode } from 'react';
import type { InputColumn, Mapping, MappingInput } from '../../../engine/designer/mapping';
import type { OutputColumn } from '../../../engine/designer/output-columns';
import { classes, Tool } from '../../shared/widgets';
import { isSameName, useDesk } from '../desk';
import './mapping.css';
import { focusIfNamed, TextBox } from './text-box';

const ROW = 24;
const INDENT = 12;
const GUTTER = 40;
const DRAGGED_COLUMNS = 'application/x-rowline-columns';

type Dragged = readonly (InputColumn & { readonly input: string })[];

/** The input columns on the left, the output on the right, and a line from each to where it is read. */
export function MappingEditor({ mapping }: { mapping: Mapping }): ReactNode {
  const { path, link, inputs, outputs, wanted } = mapping;
  const { perform, lit, light } = useDesk();
  const [scrolled, setScrolled] = useState({ left: 0, right: 0 });
  const [aimed, setAimed] = useState<string>();
  const has = (name: string): OutputColumn | undefined => outputs.find((column) => isSameName(column.name, name));
  const map = (...columns: (readonly [string, string])[]): Promise<boolean> => perform({ kind: 'map', path, columns });
  const addAll = (dragged: Dragged): Promise<boolean> =>
    map(
      ...dragged
        .filter(({ name, expression }) => dragged.length === 1 || !has(name)?.reads.includes(expression))
        .map(({ name, input, expression }) => [has(name) ? `${input}_${name}` : name, expression] as const),
    );
  const taking = (name: string): object => ({
    onDragOver: (event: DragEvent) => {
      if (!event.dataTransfer.types.includes(DRAGGED_COLUMNS)) return;
      event.preventDefault();
      event.stopPropagation();
      setAimed(name);
    },
    onDragLeave: () => setAimed(undefined),
    onDrop: (event: DragEvent) => {
      event.preventDefault();
      event.stopPropagation();
      setAimed(undefined);
      const dragged = JSON.parse(event.dataTransfer.getData(DRAGGED_COLUMNS) || '[]') as Dragged;
      void (name !== '' && dragged[0] && dragged.length === 1 ? map([name, dragged[0].expression]) : addAll(dragged));
    },
  });

  const left = inputs.flatMap(({ columns }) => [undefined, ...columns.map(({ expression }) => expression)]);
  const pickedOutput = isSameName(lit?.link, link) ? lit?.column : undefined;
  const pickedInput = inputs
    .find((input) => isSameName(input.link, lit?.link))
    ?.columns.find(({ name, depth }) => !depth && name === lit?.column)?.expression;
  const missing = wanted.filter(({ name }) => !has(name));
  return (
    <div className="mapping">
      <div
        className="side"
        role="group"
        aria-label="Input columns"
        onScroll={({ currentTarget }) => setScrolled({ ...scrolled, left: currentTarget.scrollTop })}
      >
        {inputs.map((input, at) => (
          <InputColumns key={at} input={input} picked={pickedInput} onAdd={addAll} />
        ))}
        {inputs.length === 0 && <p className="empty">Draw a link to this step.</p>}
      </div>
      <svg width={GUTTER} aria-hidden>
        {outputs.flatMap(({ name, reads }, row) =>
          [...new Set(reads)].map((read) => {
            const [from, to] = [(left.indexOf(read) + 0.5) * ROW - scrolled.left, (row + 1.5) * ROW - scrolled.right];
            const isLit = name === pickedOutput || read === pickedInput;
            return (
              <path
                key={`${name} ${read}`}
                className={classes(isLit && 'lit')}
                d={`M0 ${from}C${GUTTER / 2} ${from} ${GUTTER / 2} ${to} ${GUTTER} ${to}`}
              />
            );
          }),
        )}
      </svg>
      <div
        className={classes('side output', aimed === '' && 'aimed')}
        role="group"
        aria-label="Output columns"
        onScroll={({ currentTarget }) => setScrolled({ ...scrolled, right: currentTarget.scrollTop })}
        {...taking('')}
      >
        <div className="row title">
          <span className="spacer clipped">Output</span>
          <Tool icon="sparkle" label="Map by Name" isLabelled onClick={() => perform({ kind: 'map by name', path })} />
          <Tool
            icon="clear-all"
            label="Remove All Columns"
            onClick={() => perform({ kind: 'unmap', path, columns: outputs.map(({ name }) => name) })}
          />
        </div>
        {[...outputs, ...missing].map(({ name, type }) => {
          const own = has(name);
          const isSpare = wanted.length > 0 && !wanted.some((each) => isSameName(each.name, name));
          return (
            <div
              key={name}
              ref={focusIfNamed}
              role="group"
              aria-label={name}
              className={classes(
                'row',
                !own && 'missing',
                isSpare && 'spare',
                aimed === name && 'aimed',
                name === pickedOutput && 'picked',
              )}
              title={isSpare ? 'The target has no such column.' : undefined}
              onFocus={() => own && light({ link, column: name })}
              {...taking(name)}
            >
              {own ? (
                <TextBox
                  label={`Name of ${name}`}
                  value={name}
                  gestureOf={(typed) => ({ kind: 'rename column', path, column: name, name: typed })}
                />
              ) : (
                <span className="wanted clipped">{name}</span>
              )}
              <span className="type clipped">{type}</span>
              <TextBox
                label={`Expression of ${name}`}
                value={own?.expression ?? ''}
                placeholder={own ? (own.reads[0] ?? 'Type an expression') : 'The target has it. Drop a column here.'}
                place={{ path, column: name }}
                problems={own?.problems}
                isCode
                gestureOf={(expression) => ({ kind: 'map', path, columns: [[name, expression]] })}
              />
              <Tool
                icon="close"
                label={`Remove ${name}`}
                className="remove"
                isDisabled={!own}
                onClick={() => perform({ kind: 'unmap', path, columns: [name] })}
              />
            </div>
          );
        })}
        <div className="row adder">
          <TextBox
            label="New column"
            value=""
            placeholder="Drop columns here, or type a new name"
            gestureOf={(name) => (has(name.trim()) ? undefined : { kind: 'map', path, columns: [[name.trim(), '']] })}
          />
        </div>
      </div>
    </div>
  );
}

interface InputProps {
  readonly input: MappingInput;
  readonly picked: string | undefined;
  readonly onAdd: (dragged: Dragged) => unknown;
}

function InputColumns({ input: { name: input, link, columns }, picked, onAdd }: InputProps): ReactNode {
  const { light } = useDesk();
  const handle = (own: readonly InputColumn[]): object => {
    const dragged: Dragged = own.map((column) => ({ ...column, input }));
    return {
      draggable: true,
      tabIndex: 0,
      role: 'button',
      title: 'Drag it to the output, or add it with a double click or Enter',
      onDragStart: ({ dataTransfer }: DragEvent) => dataTransfer.setData(DRAGGED_COLUMNS, JSON.stringify(dragged)),
      onDoubleClick: () => onAdd(dragged),
      onKeyDown: ({ key }: { key: string }) => key === 'Enter' && onAdd(dragged),
    };
  };
  return (
    <>
      <div className="row title" {...handle(columns.filter(({ depth }) => !depth))}>
        <span className="clipped spacer">{input}</span>
        {!isSameName(input, link) && <span className="type clipped">{link}</span>}
      </div>
      {columns.map((column) => (
        <div
          key={column.expression}
          aria-label={`${input}.${column.name}`}
          className={classes('row', column.expression === picked && 'picked')}
          onFocus={() => column.depth ?? light({ link, column: column.name })}
          {...handle([column])}
        >
          <span className="clipped spacer" style={{ paddingLeft: (column.depth ?? 0) * INDENT }}>
            {column.name}
          </span>
          <span className="type clipped">{column.type}</span>
        </div>
      ))}
    </>
  );
}
