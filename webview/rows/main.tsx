import type { RowsState } from '../messages';
import { showPage } from '../shared/page';
import '../view-data/view-data.css';
import { Passed } from './passed';
import './rows.css';
import { Tracing } from './tracing';

showPage<RowsState>(({ stop, tracing }) => (
  <main>
    {stop && !tracing && stop.before.length > 0 && <Passed key={stop.after.link} side="Before" links={stop.before} />}
    {stop && <Passed side="After" links={[stop.after]} />}
    {tracing && <Tracing tracing={tracing} />}
    {!stop && !tracing && (
      <div className="empty">
        <p>When the debugger stops at a row, the rows before and after its step show here. So does Trace Row.</p>
      </div>
    )}
  </main>
));
