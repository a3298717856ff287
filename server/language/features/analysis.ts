import { failureOf } from '../../../engine/algebra/failure';
import { alterationsOf } from '../../../engine/analysis/diff/alterations';
import { graphOf, lineageOf } from '../../../engine/analysis/lineage';
import { ROWS, spotText } from '../../../engine/analysis/lineage/spots';
import { aboutFile, onRequest, type Feature } from './feature';

/** Lineage, and changes in meaning. */
export const analysis: Feature = (server) => {
  const { connection } = server;
  onRequest(
    connection,
    'rowline/alterations',
    aboutFile(server, ({ drafts, file }, { earlier }) => {
      const schema = drafts.schemaOf(file);
      return schema && alterationsOf(earlier, drafts.text(file), schema);
    }),
  );
  onRequest(
    connection,
    'rowline/columns',
    aboutFile(server, ({ drafts: { project }, file }) => {
      const own = project.sources.objectIn(file)?.name;
      const spots = graphOf(project).hops.flatMap(({ from, to, dataflow }) =>
        [from ?? [], to].flat().filter(({ kind }) => kind !== 'link' || dataflow === own),
      );
      return [...new Set(spots.filter(({ column }) => column !== ROWS).map(spotText))].sort();
    }),
  );
  onRequest(
    connection,
    'rowline/lineage',
    aboutFile(server, ({ drafts }, request) => {
      try {
        return lineageOf(drafts.project, request);
      } catch (error) {
        const failure = failureOf(error);
        if (!failure) throw error;
        return { refusal: failure.message };
      }
    }),
  );
  return {};
};
