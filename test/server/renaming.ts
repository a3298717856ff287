import assert from 'node:assert/strict';
import { fixture, plainly, type Texts } from './editor';

/** Each «old» becomes the new name, and nothing else changes but for the `others`. */
export function renames(title: string, texts: Texts, newName: string, others: Record<string, string | null> = {}) {
  fixture(title, texts, async (editor) => {
    const errors = editor.errors().length;
    const marked = Object.entries(texts).filter(([, text]) => text.includes('«'));
    const expected = Object.fromEntries(marked.map(([file, text]) => [file, text.replace(/«[^»]*»/g, () => newName)]));
    assert.deepEqual(editor.apply(await editor.ask('rename', { newName })), plainly({ ...expected, ...others }));
    assert.ok(editor.errors().length <= errors, editor.errors().join('\n'));
  });
}

export function refuses(title: string, texts: Texts, newName: string, message: RegExp) {
  fixture(`refuses ${title}`, texts, (editor) => assert.rejects(editor.ask('rename', { newName }), message));
}
