import { caseStep } from './case';
import { changeCapture } from './changes/change-capture';
import { historyPreserving } from './changes/history-preserving';
import { keyGeneration } from './changes/key-generation';
import { mapCdcOperation } from './changes/map-cdc-operation';
import { mapOperation } from './changes/map-operation';
import { tableComparison } from './changes/table-comparison';
import { container } from './container';
import { dataCleanse } from './data-cleanse';
import { dataTransfer } from './data-transfer';
import { dateGeneration } from './date-generation';
import { hierarchyFlattening } from './hierarchy';
import { lookup } from './lookup';
import { match } from './match';
import { merge } from './merge';
import { nest } from './nest';
import { peek } from './peek';
import { pivot } from './pivot';
import { query } from './query';
import { removeDuplicates } from './remove-duplicates';
import { reversePivot } from './reverse-pivot';
import { rowGeneration } from './row-generation';
import { sortStep } from './sort';
import { source } from './source';
import type { StepType } from './step';
import { target } from './target';
import { transformer } from './transformer';
import { unnestStep } from './unnest';
import { untranslated } from './untranslated';
import { validation } from './validation';

export const STEP_TYPES: readonly StepType[] = [
  source,
  rowGeneration,
  dateGeneration,
  query,
  lookup,
  caseStep,
  merge,
  sortStep,
  removeDuplicates,
  transformer,
  peek,
  validation,
  dataCleanse,
  match,
  mapOperation,
  tableComparison,
  historyPreserving,
  keyGeneration,
  changeCapture,
  mapCdcOperation,
  pivot,
  reversePivot,
  hierarchyFlattening,
  nest,
  unnestStep,
  dataTransfer,
  container,
  untranslated,
  target,
];
