import type { DataState } from '../messages';
import { showPage } from '../shared/page';
import { client } from './connection';
import { Pane } from './pane';
import './view-data.css';

showPage<DataState>(({ panes = [] }) => (
  <main>
    {panes.map((pane) => (
      <Pane key={pane.id} pane={pane} isAlone={panes.length === 1} />
    ))}
    {panes.length === 0 && (
      <div className="empty">
        <p>Click a link in a diagram, or View Data above a step, a table or a format.</p>
        <button className="button" onClick={() => void client.addPane()}>
          Choose a Link, Table or File
        </button>
      </div>
    )}
  </main>
));
