import { createRoot } from 'react-dom/client';
import type { Diagram } from '../../engine/designer/diagram';
import type { SiteData } from '../../engine/tools/site/types';
import { layOutFlow } from '../designer/picture/flow-layout';
import { layOutJob } from '../designer/picture/job-layout';
import { svgOf } from '../designer/picture/svg-file';
import '../shared/browser.css';
import { SiteLineage } from './lineage';
import { Search } from './search';
import './site.css';

const { searchable = [], mappings = [], terms = {} } = (window as { site?: SiteData }).site ?? {};

for (const [id, content] of Object.entries({
  'site-search': <Search all={searchable} />,
  lineage: <SiteLineage mappings={mappings} terms={terms} />,
})) {
  const holder = document.getElementById(id);
  if (holder) createRoot(holder).render(content);
}

// On the page that has them all, and so in its PDF, a link stays within it.
for (const link of document.querySelectorAll('#all a')) {
  const slug = link.getAttribute('href')?.replace(/\.html$/, '') ?? '';
  if (document.getElementById(slug)) link.setAttribute('href', `#${slug}`);
}

async function drawDiagrams(): Promise<void> {
  for (const figure of document.querySelectorAll<HTMLElement>('[data-diagram]')) {
    const diagram = JSON.parse(figure.dataset.diagram ?? '') as Diagram;
    if (diagram.kind === 'form') continue;
    const picture = diagram.kind === 'job' ? layOutJob(diagram.lane) : await layOutFlow(diagram);
    figure.title = 'Click to enlarge it, or to fit it';
    figure.onclick = () => figure.classList.toggle('enlarged');
    figure.append(
      new DOMParser().parseFromString(
        svgOf(picture, () => ''),
        'image/svg+xml',
      ).documentElement,
    );
  }
}

void drawDiagrams();
