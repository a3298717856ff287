import { STEP_TYPES } from '../../steps';
import { DIAGNOSTICS, type Code } from '../../syntax/diagnostics';
import { namePattern, type NamePattern } from '../../syntax/name-patterns';
import { namesOf } from '../../syntax/names';
import { defaulted, keyedBy, mapped, optional, type Values } from '../../syntax/schema';
import { choice, description, text } from '../../syntax/values';
import { KINDS } from '../object-files';

const VARIABLE_KINDS = ['global', 'parameter', 'local', 'substitution'] as const;
export type NamedThing = (typeof KINDS)[number] | (typeof VARIABLE_KINDS)[number];

const pattern = mapped(text, (written, span, report): NamePattern | undefined => {
  const made = namePattern(written);
  if (!made)
    report('bad-value', span, 'A pattern is text with a few of `*`, `<word>` and `(a|b)`, with text between them.');
  return made;
});

const WARNINGS = (Object.keys(DIAGNOSTICS) as Code[]).filter((code) => DIAGNOSTICS[code] === 'warning');

export const standardsKeys = {
  preset: optional(choice('data_services', 'datastage'), 'The patterns to start from.'),
  names: defaulted(
    keyedBy([...KINDS, ...VARIABLE_KINDS], pattern),
    [],
    'A pattern for each kind of object, and for a `global`, `parameter`, `local` and `substitution` parameter.',
  ),
  steps: defaulted(keyedBy(namesOf(STEP_TYPES), pattern), [], 'A pattern for the steps of each type.'),
  severity: defaulted(
    keyedBy(WARNINGS, choice('error', 'warning', 'off')),
    [],
    'Another severity for warnings, by their codes.',
  ),
  description,
};

export type StandardsOptions = Values<typeof standardsKeys>;

type Preset = Readonly<Record<'names' | 'steps', Readonly<Record<string, string>>>>;

export const PRESETS: Readonly<Record<NonNullable<StandardsOptions['preset']>, Preset>> = {
  data_services: {
    names: { job: 'Job_*', workflow: 'WF_*', dataflow: 'DF_*', global: '$g_*', parameter: '$p_*', local: '$l_*' },
    steps: {},
  },
  datastage: {
    names: {
      job: 'Seq_<system>_<entity>_<action>',
      workflow: 'Seq_<system>_<entity>_<action>',
      dataflow: 'Px_<source>_<target>_<entity>_<action>',
      container: 'Sc_*',
    },
    steps: {
      ...{ source: 'Src_*', target: 'Tgt_*', query: '(Qry|Jn|Agg|Flt|Cpy)_*', transformer: 'Xfm_*', lookup: 'Lkp_*' },
      ...{ case: 'Sw_*', merge: 'Fnl_*', sort: 'Srt_*', remove_duplicates: 'Rdp_*', peek: 'Pk_*', validation: 'Val_*' },
      ...{ row_generation: 'Gen_*', date_generation: 'Gen_*', key_generation: 'Key_*', container: 'Sc_*' },
      ...{ pivot: 'Pvt_*', reverse_pivot: 'Pvt_*', change_capture: 'Cdc_*', map_cdc_operation: 'Cdc_*' },
      ...{ table_comparison: 'Cmp_*', history_preserving: 'Scd_*', map_operation: 'Op_*' },
      ...{ hierarchy_flattening: 'Hie_*', data_transfer: 'Dt_*', nest: 'Nst_*', unnest: 'Nst_*' },
    },
  },
};
