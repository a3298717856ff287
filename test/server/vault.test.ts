import assert from 'node:assert/strict';
import type { CompletionItem } from 'vscode-languageserver/node';
import { dedent } from '../support/folders';
import { SHOP } from '../support/vaults';
import { fixture } from './editor';
import { renames } from './renaming';

const VAULT = dedent(SHOP['Shop.vault.yaml']);
const BUSINESS = 'datastore: DWH\nuses: Shop\nsources: { S: { file: a.csv, format: Home, keys: { Club: town } } }';

describe('a vault in the editor', () => {
  for (const word of ['Club', 'Members', 'Details', 'Belongs']) {
    const marked = (text: string) => text.replace(new RegExp(`\\b${word}\\b`, 'g'), '«$&»');
    renames(
      `renames ${word}`,
      { ...SHOP, 'Shop.vault.yaml': marked(VAULT).replace('«', '«‸'), 'More.vault.yaml': marked(BUSINESS) },
      'Other',
    );
  }

  for (const [old, typed, label] of [
    ['keys: { Member: id } }', 'keys: { ‸ } }', 'Club'],
    ['keys: { Member: id } }', 'keys: { Member: ‸ } }', 'since'],
    ['hubs: [Member, Club]', 'hubs: [Member, ‸]', 'Club'],
    ['of: Belongs', 'of: ‸', 'Belongs'],
    ['from: Homes', 'from: ‸', 'Members'],
    ['columns: town', 'columns: [‸]', 'town'],
    ['known_by: Details', 'known_by: ‸', 'Homes'],
    ['tracking: true', 'tr‸', 'tracking'],
    ['+ $g_Day', '+ $‸', '$g_Day'],
  ])
    fixture(
      `completes ${label} in ${typed}`,
      { ...SHOP, 'Shop.vault.yaml': VAULT.replace(old, () => typed) },
      async (editor) => {
        const labels = (await editor.ask<CompletionItem[]>('completion')).map((item) => item.label);
        assert.ok(labels.includes(label), labels.join());
      },
    );
});
