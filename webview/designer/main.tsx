import { ReactFlowProvider } from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import type { DesignerState } from '../messages';
import { showPage } from '../shared/page';
import { Designer } from './designer';
import './designer.css';

showPage<DesignerState>((state) => {
  if (state.diagram === undefined) return null;
  if (state.diagram === null)
    return <p className="empty">This file is in no Rowline project, whose folder has a rowline.yaml.</p>;
  return (
    <ReactFlowProvider>
      <Designer state={state as DesignerState} diagram={state.diagram} />
    </ReactFlowProvider>
  );
});
