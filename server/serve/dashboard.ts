import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { historyCalls } from '../../engine/workspace/run-detail';
import { json, refusing, Refusal, requireJson, requireMethod, type Answer } from './http';

const FILES: ReadonlyMap<string, string> = new Map([
  ['served-dashboard.js', 'text/javascript; charset=utf-8'],
  ['served-dashboard.css', 'text/css; charset=utf-8'],
]);

const PAGE = `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>Rowline</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="dashboard/served-dashboard.css">
<body><div id="page"></div><script src="dashboard/served-dashboard.js"></script></body>
</html>
`;
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'";

/** A browser cannot send a token for the page itself, which holds nothing of the project. */
export function isPublic({ url = '' }: IncomingMessage): boolean {
  return url === '/' || FILES.has(url.replace('/dashboard/', ''));
}

/** `/`, and under `/dashboard` what that page loads and asks. */
export async function dashboard(name: string, request: IncomingMessage, folder: string): Promise<Answer> {
  const [calls, { searchParams }] = [historyCalls(folder), new URL(request.url ?? '', 'http://localhost')];
  const run = Number(searchParams.get('run'));
  if (name === 'abort') {
    requireJson(request);
    return json(202, await refusing(409, () => (calls.abort(run), { run })));
  }
  requireMethod(request, 'GET');
  if (name === '')
    return {
      status: 200,
      type: 'text/html; charset=utf-8',
      body: PAGE,
      headers: { 'content-security-policy': POLICY },
    };
  if (name === 'runs') return json(200, calls.runs(searchParams.get('object')));
  if (name === 'detail') return json(200, await refusing(404, () => calls.detail(run)));
  const type = FILES.get(name);
  if (!type) throw new Refusal(404, 'There is nothing here.');
  return { status: 200, type, body: readFileSync(join(__dirname, 'pages', name), 'utf8') };
}
