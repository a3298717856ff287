import { Failure } from '../../algebra/failure';
import type { FileScan } from '../../algebra/relation';
import type { DataFile } from '../../connectors/files/connector';
import { countRows, extractFiles, type Extraction } from '../../connectors/files/file-source';
import { filesOf } from '../../connectors/files/mask';
import { passwordOf } from '../password';
import type { Workplace } from './inputs';

/** The rows of a source that has a format: from the files at its path, the pages at its URL, or a service's request. */
export async function openScan(scan: FileScan, path: string, place: Workplace): Promise<Extraction> {
  const { bench, frame, heads } = place;
  const { standIns } = place.session.launch;
  const request =
    (scan.isMessage && frame.circumstances.exchange?.request) || standIns?.rowsOf(scan, frame.object.name);
  if (request)
    return {
      ...request,
      rejected: 0,
      confirm: () => undefined,
      placeOf: (row) => Promise.resolve(`SELECT '${standIns ? 'test' : 'message'}', ${row + 1}`),
    };
  if (standIns && scan.endpoint)
    throw new Failure('execution', "A test asks no server. Give these rows under 'sources'.");
  if (scan.isMessage && path === '')
    throw new Failure(
      'execution',
      "Outside a service there is no request. Save one as a JSON file, and name it with 'sample'.",
    );
  const files = scan.endpoint
    ? await pagesOf(scan, scan.endpoint, path, place)
    : await filesOf(path, bench.projectFolder);
  return extractFiles(scan, files, bench, heads?.get(scan));
}

async function pagesOf(
  scan: FileScan,
  endpoint: NonNullable<FileScan['endpoint']>,
  url: string,
  place: Workplace,
): Promise<DataFile[]> {
  const { bench, frame, session, heads } = place;
  const { fetchPages } = await import('../../connectors/endpoint');
  return fetchPages(
    url,
    {
      endpoint,
      format: scan.format,
      most: heads?.get(scan),
      valueOf: (password, what) => passwordOf(password, what, frame.environment),
      rowsIn: (page) => countRows(scan, page, bench),
      onRetry: (message) => session.say('note', frame, message),
    },
    bench,
  );
}
