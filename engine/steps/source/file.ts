import type { SourceOptions } from '.';
import { concat, text } from '../../algebra/build';
import { Nulls, sourceColumn, type Column } from '../../algebra/column';
import { messageFormat } from '../../algebra/message';
import { ending, filter, type FileScan } from '../../algebra/relation';
import { columnValue, constant, operation } from '../../algebra/scalar';
import type { Format } from '../../algebra/storage';
import { BIGINT, VARCHAR, type Type } from '../../algebra/types';
import { bindPath, bindUrl } from '../../expressions/bind';
import { declaresColumn } from '../../expressions/notes';
import { streamOf } from '../../idioms/stream';
import { findNamed } from '../../syntax/names';
import type { Located } from '../../syntax/place';
import { formatOfFile } from '../file-format';
import { placeIn, refuseKeys, siteIn, type Result, type Step } from '../step';
import { endpointOf } from './endpoint';

export function fileSource(options: SourceOptions, step: Step): Result | undefined {
  const { url, file = url, format: reference } = options;
  const path = file && constant((url ? bindUrl : bindPath)(file.value, step.scope));
  if (!file || !path || !reference) {
    const message = file
      ? "'format' is missing. It names the format that declares the columns."
      : "A source needs 'table'; 'file' or 'url', and 'format'; 'message'; or 'datastore', 'sql' and 'columns'.";
    step.report('missing-key', step.site.span, message);
    return undefined;
  }
  const format = readable(url ? step.format(reference) : formatOfFile(file, reference, step), reference, step);
  const endpoint = url && format && endpointOf(options, format, step);
  return (
    format && scanned({ path, format, endpoint, site: siteIn(step, url ? 'url' : 'file', file.span) }, options, step)
  );
}

export function messageSource(reference: Located<string>, options: SourceOptions, step: Step): Result | undefined {
  const { sample } = options;
  const [format, path] = [
    readable(step.format(reference), reference, step),
    sample ? constant(bindPath(sample.value, step.scope)) : text(''),
  ];
  const site = sample ? siteIn(step, 'sample', sample.span) : siteIn(step, 'message', reference.span);
  return format && scanned({ path, format: messageFormat(format), isMessage: true, site }, options, step);
}

function readable(format: Format | undefined, { value, span }: Located<string>, step: Step): Format | undefined {
  if (format?.columns.length !== 0) return format;
  step.report('missing-key', span, `The format ${value} has no 'columns', so it can only be written.`);
  return undefined;
}

function scanned(
  given: Pick<FileScan, 'path' | 'format' | 'site' | 'endpoint' | 'isMessage'>,
  options: SourceOptions,
  step: Step,
): Result {
  const [{ format }, nameColumn] = [given, options.file_name_column];
  if (nameColumn && findNamed(format.columns, nameColumn.value)) {
    step.report('duplicate-name', nameColumn.span, `The format already has a column '${nameColumn.value}'.`);
  }
  if (options.on_error === 'fail') refuseKeys(options, ['max_errors'], 'needs `on_error: reject`', step);

  const added = (name: string, type: Type): Column => sourceColumn({ name, type, origin: step.site });
  const fileName = nameColumn && { ...added(nameColumn.value, VARCHAR), origin: placeIn(step, nameColumn.span) };
  if (fileName) step.scope.observe?.(declaresColumn(fileName));
  const columns = [...format.columns.map(sourceColumn), ...(fileName ? [fileName] : [])];
  const scan: FileScan = { ...given, kind: 'file', fileName, columns, inputs: [], ordered: true };
  if (options.on_error === 'fail') return { output: streamOf(scan) };

  const rejects = {
    file: added('file', VARCHAR),
    line: added('line', BIGINT),
    error: { ...added('error', VARCHAR), nulls: Nulls.Unproven },
    text: added('text', VARCHAR),
  };
  const all: FileScan = {
    ...scan,
    rejects,
    maxErrors: options.max_errors,
    columns: [...columns, ...Object.values(rejects)],
  };
  const good = operation('is null', [columnValue(rejects.error)]);
  const bad = filter(all, operation('not', [good]), step.site);
  return {
    output: streamOf(
      filter(
        all,
        good,
        ending(step.site, () => concat('It is a bad row. ', columnValue(rejects.error), '.')),
      ),
      columns,
    ),
    named: [{ name: 'rejects', stream: streamOf(bad, Object.values(rejects)), turnedAway: 'bad' }],
  };
}
