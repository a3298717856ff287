import { useEffect, useMemo, useRef, useState } from 'react';
import type { Diagram } from '../../engine/designer/diagram';
import type { Slot } from '../../engine/designer/gestures/gesture';
import type { DesignerState } from '../messages';
import { slotAfter } from './commands';
import { client, nodeAtOffset, nodesOf, type Desk, type Lit } from './desk';
import type { MenuProps } from './menu';

const REFUSAL_MILLISECONDS = 10_000;

interface DeskState {
  readonly desk: Desk;
  readonly refusal?: string;
  readonly menu?: MenuProps;
  /** Set while the palette is to be chosen from. */
  readonly offered?: { readonly slot?: Slot };
  readonly withdraw: () => void;
}

/** All that the designer knows beside the text: what is selected, lit and being asked. */
export function useDeskState(
  { version, cursor, run, marks, comparison }: DesignerState,
  diagram: Diagram,
  search: string,
): DeskState {
  const [chosen, setSelection] = useState<readonly string[]>([]);
  // An undo, or an edit of the text, may have taken them away.
  const selection = useMemo(() => {
    const drawn = new Set([...nodesOf(diagram), ...(diagram.kind === 'flow' ? diagram.links : [])].map(({ id }) => id));
    return chosen.filter((id) => drawn.has(id));
  }, [chosen, diagram]);
  const [picked, light] = useState<Pick<Lit, 'link' | 'column'>>();
  const [lit, setLit] = useState<Lit>();
  const [renaming, setRenaming] = useState<string>();
  const [refusal, setRefusal] = useState<{ readonly text: string }>();
  const [menu, setMenu] = useState<MenuProps>();
  const [offered, setOffered] = useState<DeskState['offered']>();
  const queue = useRef<Promise<unknown>>(Promise.resolve());

  useEffect(() => {
    const node = cursor && nodeAtOffset(diagram, cursor.offset);
    if (cursor) setSelection((ids) => (ids.length === 1 && ids[0] === node?.id ? ids : node ? [node.id] : []));
  }, [cursor]);
  useEffect(() => {
    const timer = refusal && setTimeout(() => setRefusal(undefined), REFUSAL_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [refusal]);
  useEffect(() => {
    let isCurrent = true;
    if (!picked) setLit(undefined);
    else
      void client
        .columnPath(picked.link, picked.column)
        .then((stretches) => isCurrent && setLit({ ...picked, stretches: stretches ?? [] }));
    return () => void (isCurrent = false);
  }, [picked, diagram]);

  // A column's path stands in the place of the links' labels, so it goes with the step that it was picked in.
  useEffect(() => light(undefined), [selection.join(), run?.run]);

  const desk = useMemo((): Desk => {
    const nodes = nodesOf(diagram);
    const wanted = search.trim().toLowerCase();
    const matches = nodes.filter(({ name, detail, type, description }) =>
      [name, detail, type, description].join('\n').toLowerCase().includes(wanted),
    );
    const act: Desk['act'] = (call) => {
      const done = queue.current.then(call).then(
        (outcome) => {
          setRefusal(outcome?.refusal === undefined ? undefined : { text: outcome.refusal });
          if (outcome?.select) setSelection(outcome.select);
          return outcome?.refusal === undefined;
        },
        (error: Error) => {
          setRefusal({ text: error.message });
          return false;
        },
      );
      return (queue.current = done);
    };
    const perform: Desk['perform'] = (gesture) => act(() => client.perform(gesture, version));
    const openMenu: Desk['openMenu'] = (items, at) => setMenu({ items, at, onClose: () => setMenu(undefined) });
    return {
      diagram,
      version,
      run,
      marks,
      comparison,
      selection,
      lit,
      renaming,
      found: wanted === '' ? undefined : new Set(matches.map(({ id }) => id)),
      setRenaming,
      light,
      act,
      perform,
      openMenu,
      offer: (slot) => setOffered({ slot }),
      select(ids) {
        setSelection(ids);
        const head = ids.length === 1 ? nodes.find(({ id }) => id === ids[0])?.head : undefined;
        if (head) void client.reveal(head, false);
      },
      add(addition, slot, at) {
        const place = slot === 'anywhere' ? undefined : (slot ?? offered?.slot ?? slotAfter(diagram, selection));
        setOffered(undefined);
        if (diagram.kind !== 'flow' || (addition.kind !== 'table' && addition.kind !== 'file'))
          return void perform({ kind: 'add', addition, at: place });
        const as = (role: 'source' | 'target') => () =>
          perform({ kind: 'add', addition: { ...addition, role }, at: place });
        openMenu(
          [
            { label: 'Read It', icon: 'export', run: as('source') },
            { label: 'Load It', icon: 'download', run: as('target') },
          ],
          at,
        );
      },
    };
  }, [diagram, version, run, marks, selection, lit, renaming, search, offered]);
  return { desk, refusal: refusal?.text, menu, offered, withdraw: () => setOffered(undefined) };
}
