import { prefixed } from '../../expressions/declarations';
import {
  again,
  defaulted,
  mapOf,
  mapped,
  optional,
  record,
  required,
  type Schema,
  type Values,
} from '../../syntax/schema';
import { description, name, text, wholeNumber } from '../../syntax/values';
import { historyKeys, openLineage } from './monitoring';
import { smtpKeys } from './smtp';
import { standardsKeys } from './standards';

/** The version of the project files' format that this release reads and writes. */
export const PROJECT_VERSION = 1;

const version = mapped(wholeNumber, (number, span, report) => {
  if (number === PROJECT_VERSION) return number;
  const advice = number > PROJECT_VERSION ? 'Update Rowline to open it.' : `Write ${PROJECT_VERSION}.`;
  report('bad-value', span, `This Rowline reads projects of version ${PROJECT_VERSION}, not ${number}. ${advice}`);
  return undefined;
});

const smtp = record(smtpKeys);

const configuration = record({
  parameters: defaulted(prefixed('$$', text), [], 'Other values for substitution parameters.'),
  datastores: defaulted(
    mapOf(name),
    [],
    'The configuration that each datastore uses. By default it is the one of the same name, or else its base settings.',
  ),
  smtp: optional(
    again('as `smtp`', () => smtp),
    'Another mail server.',
  ),
  openlineage: optional(
    again('as `openlineage`', () => openLineage),
    'Another place for lineage events.',
  ),
  description,
});

export const settingsKeys = {
  version: required(version, `The version of the file format: ${PROJECT_VERSION}.`),
  parameters: defaulted(
    prefixed('$$', text),
    [],
    'Substitution parameters, such as `$$Inbox`, with their values as plain text.',
  ),
  smtp: optional(smtp, 'The server for `smtp_to` and for the mails of audit rules.'),
  history: optional(record(historyKeys), 'What is kept of runs.'),
  openlineage: optional(openLineage, 'Where runs send OpenLineage events.'),
  standards: optional(record(standardsKeys), 'The rules for names, and the severity of warnings.'),
  configurations: defaulted(mapOf(configuration), [], 'Environments, one of which `--config` chooses.'),
  description,
};

export type Settings = Values<typeof settingsKeys>;

export const SETTINGS: Schema<Settings> = record(settingsKeys);
