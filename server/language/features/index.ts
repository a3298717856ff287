import { analysis } from './analysis';
import { callHierarchy } from './call-hierarchy';
import { codeActions } from './code-actions';
import { codeLenses } from './code-lenses';
import { completion } from './completion';
import { designer } from './designer';
import type { Feature } from './feature';
import { hover } from './hover';
import { inlayHints } from './inlay-hints';
import { library } from './library';
import { navigation } from './navigation';
import { renaming } from './rename';
import { semanticTokens } from './semantic-tokens';
import { signatureHelp } from './signature-help';
import { symbols } from './symbols';

export const FEATURES: readonly Feature[] = [
  completion,
  hover,
  signatureHelp,
  inlayHints,
  semanticTokens,
  navigation,
  callHierarchy,
  symbols,
  renaming,
  codeActions,
  codeLenses,
  designer,
  analysis,
  library,
];
