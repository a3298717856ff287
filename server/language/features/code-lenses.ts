import type { CodeLens } from 'vscode-languageserver/node';
import { diagramOf } from '../../../engine/designer/draw';
import { sampleMessage } from '../../../engine/designer/sample-message';
import { usageCount } from '../../../engine/editor/references';
import { namespaceOf, START, type ObjectFile } from '../../../engine/project/object-files';
import { counted } from '../../../engine/syntax/counted';
import type { Span } from '../../../engine/syntax/place';
import { textOfKey } from '../../../engine/syntax/yaml-tree';
import type { Member } from '../member';
import type { ServiceTrial } from '../protocol';
import { inFile, type Feature } from './feature';

export const codeLenses: Feature = (server) => {
  server.connection.onCodeLens(inFile(server, lensesOf));
  return { codeLensProvider: {} };
};

function lensesOf(member: Member): CodeLens[] {
  const { drafts, file, uri } = member;
  const object = drafts.sources.objectIn(file);
  if (!object) return [];
  const { kind } = object;
  const lens = (title: string, command: string, span: Span = START, ...more: unknown[]): CodeLens => ({
    range: member.rangeOf(span),
    command: { title, command: `rowline.${command}`, arguments: [uri, ...more] },
  });
  const isRunnable = namespaceOf(kind) === 'runnable';
  const diagram = kind === 'dataflow' ? diagramOf(drafts, file) : undefined;
  const links = (diagram?.kind === 'flow' ? diagram.nodes : []).flatMap(({ name: step, head, outputs }) =>
    (outputs.length > 0 ? outputs : [{ link: step, name: undefined }]).map(({ link, name }) =>
      lens(name === undefined ? 'View Data' : `View ${name}`, 'viewData', head, link),
    ),
  );
  const steps = kind === 'dataflow' || kind === 'container' ? drafts.sources.steps(object) : [];
  const queries = steps.filter(({ value }) => textOfKey(value, 'sql') && textOfKey(value, 'datastore'));
  const trial = kind === 'service' ? trialOf(member, object) : undefined;
  return [
    ...(kind === 'service' ? [lens('Start Server', 'startServer')] : []),
    ...(trial ? [lens('Try', 'tryService', START, trial), lens('Debug', 'debugService', START, trial)] : []),
    ...(isRunnable ? [lens('Execute', 'execute'), lens('Debug', 'debug')] : []),
    ...(isRunnable || kind === 'container' || kind === 'vault' ? [lens('Diagram', 'openDiagram')] : []),
    ...(kind === 'dataflow' ? [lens('SQL', 'displayOptimizedSql')] : []),
    ...(kind === 'datastore' ? [lens('Test Connection', 'testConnection'), lens('Import Tables', 'importTables')] : []),
    ...(kind === 'datastore' || kind === 'table' ? [lens('Reconcile', 'reconcile')] : []),
    ...(kind === 'table' || kind === 'format' ? [lens('View Data', 'viewData')] : []),
    ...(kind === 'table' ? [lens('Lineage', 'showLineage')] : []),
    ...(kind === 'vault' ? [lens('Generate', 'generateVault')] : []),
    ...(kind === 'rule' ? [lens('Try', 'tryRule'), lens('Check Bindings', 'checkRule')] : []),
    ...(kind === 'scorecard' ? [lens('Show Scorecard', 'showScorecard')] : []),
    ...(kind === 'glossary'
      ? [lens('Export to Excel', 'exportGlossary'), lens('Import from Excel', 'importGlossary')]
      : []),
    lens(counted(usageCount(drafts, object), 'usage'), 'showUsages'),
    ...links,
    ...queries.map(({ name, span }) => lens('Fill Columns', 'fillColumns', span, name)),
  ];
}

function trialOf({ drafts: { project } }: Member, object: ObjectFile): ServiceTrial | undefined {
  const { service } = project.compile(object);
  if (!service) return undefined;
  const { dataflow, request, name } = service;
  const source = project.sources
    .steps(dataflow)
    .find(({ value }) => textOfKey(value, 'message') && !textOfKey(value, 'from'));
  const isLacking = source && !textOfKey(source.value, 'sample');
  const sample = isLacking
    ? { step: source.name, file: `samples/${name}.json`, text: sampleMessage(request.format.columns) }
    : undefined;
  return { dataflow: dataflow.file, sample };
}
