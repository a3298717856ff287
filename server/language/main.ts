import { join } from 'node:path';
import { createConnection } from 'vscode-languageserver/node';
import { CONNECTION, serve } from './server';

// The manual is shipped beside the folder of the bundles.
serve(createConnection(process.stdin, process.stdout, CONNECTION), join(__dirname, '..', 'docs'));
