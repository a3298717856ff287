import { version } from '../../../package.json';

export const PRODUCER = `urn:rowline:${version}`;

/** The versions of the specification's schemas that events follow. */
const VERSIONS = {
  ParentRunFacet: '1-2-0',
  ErrorMessageRunFacet: '1-0-1',
  JobTypeJobFacet: '2-0-4',
  SchemaDatasetFacet: '1-2-0',
  ColumnLineageDatasetFacet: '1-2-0',
  OutputStatisticsOutputDatasetFacet: '1-0-2',
};

export function facet(name: keyof typeof VERSIONS, fields: object): object {
  return {
    _producer: PRODUCER,
    _schemaURL: `https://openlineage.io/spec/facets/${VERSIONS[name]}/${name}.json#/$defs/${name}`,
    ...fields,
  };
}
