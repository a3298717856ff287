import { useMemo, useState, type ReactNode } from 'react';
import type { Lineage } from '../../engine/analysis/lineage/types';
import type { LineageCalls, LineageState } from '../messages';
import { clientOf, showPage } from '../shared/page';
import { Notice, Tabs, Tool } from '../shared/widgets';
import { LineageGraph } from './graph';
import { shortened } from './layout';
import './lineage.css';

const client = clientOf<LineageCalls>();

showPage<LineageState>((state) => state.name !== undefined && <View {...(state as LineageState)} />);

function View({ name, isImpact, withConditions, lineage }: LineageState): ReactNode {
  const [hasEveryStep, setEveryStep] = useState(false);
  return (
    <main>
      <div className="bar">
        <button className="link clipped" title="Choose another column" onClick={() => void client.choose()}>
          {name}
        </button>
        <Tabs
          tabs={['Lineage', 'Impact']}
          current={isImpact ? 'Impact' : 'Lineage'}
          onChoose={(tab) => void client.show({ isImpact: tab === 'Impact' })}
        />
        <span className="spacer" />
        <Tool
          icon="list-flat"
          label="Every Step"
          isLabelled
          isOn={hasEveryStep}
          onClick={() => setEveryStep(!hasEveryStep)}
        />
        {!isImpact && (
          <Tool
            icon="filter"
            label="Conditions"
            isLabelled
            isOn={withConditions}
            onClick={() => client.show({ withConditions: !withConditions })}
          />
        )}
        <Tool icon="export" label="Export" isLabelled onClick={() => client.save()} />
      </div>
      {lineage &&
        ('refusal' in lineage ? (
          <Notice severity="error">{lineage.refusal}</Notice>
        ) : (
          <Found lineage={lineage} hasEveryStep={hasEveryStep} />
        ))}
    </main>
  );
}

function Found({
  lineage: { hops, start, skipped, isImpact, terms },
  hasEveryStep,
}: {
  lineage: Lineage;
  hasEveryStep: boolean;
}): ReactNode {
  const edges = useMemo(() => (hasEveryStep ? hops : shortened(hops, start)), [hops, start, hasEveryStep]);
  return (
    <>
      {skipped.length > 0 && <Notice severity="warning">Left out, because of errors: {skipped.join(', ')}.</Notice>}
      {hops.length === 0 && <Notice severity="info">No dataflow {isImpact ? 'reads' : 'loads'} it.</Notice>}
      <LineageGraph
        edges={edges}
        start={start}
        terms={terms}
        onPick={({ kind, holder, column, position }) =>
          void (kind === 'link' && position
            ? client.goTo(position)
            : client.show({ name: column === '*' ? holder : `${holder}.${column}` }))
        }
      />
    </>
  );
}
