import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { createConnection } from 'vscode-languageserver/node';
import { CONNECTION, serve } from './server';

// The binder is many small functions, and V8 is long at inlining them all. With less of that, a first check ends sooner.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');

// The manual is shipped beside the folder of the bundles.
serve(createConnection(process.stdin, process.stdout, CONNECTION), join(__dirname, '..', 'docs'));
