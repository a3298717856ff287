import { seeded } from '../../support/flows';

export type Tree = string | Tree[] | { [key: string]: Tree };

/** Writes trees as people do: each part in a style of its own, with comments and empty lines between. */
export class UntidyWriter {
  readonly random: (limit: number) => number;
  private comments = 0;

  constructor(seed: number) {
    this.random = seeded(seed);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.random(choices.length)];
  }

  file(tree: Record<string, Tree>) {
    const lines = [...this.pick([[], ['---'], [this.comment(), '']]), ...this.block(tree)];
    const end = this.pick(['\n', '\r\n']);
    return lines.join(end) + this.pick([end, end, '', `${end}${end}${this.comment()}${end}`]);
  }

  private comment() {
    return `# note ${++this.comments}: a, b }`;
  }

  private trailer() {
    return this.random(4) === 0 ? `${this.pick([' ', '   '])}${this.comment()}` : '';
  }

  private scalar(text: string, isInFlow: boolean) {
    const isPlain = /^[\w$][\w$ .<>=]*$/.test(text) || (!isInFlow && /^\w[^#:\n]*$/.test(text));
    const single = text.includes('\n') ? [] : [`'${text.replaceAll("'", "''")}'`];
    return this.pick([...(isPlain ? [text, text, text] : []), ...single, JSON.stringify(text)]);
  }

  private inline(tree: Tree): string {
    if (typeof tree === 'string') return this.scalar(tree, true);
    const [pad, comma] = [this.pick(['', ' ']), this.pick([', ', ', ', ' ,  '])];
    const members = Array.isArray(tree)
      ? tree.map((item) => this.inline(item))
      : Object.entries(tree).map(([key, value]) => `${key}: ${this.inline(value)}`);
    const inner = pad + members.join(comma) + (members.length > 0 && this.random(6) === 0 ? ',' : '') + pad;
    return Array.isArray(tree) ? `[${inner}]` : `{${inner}}`;
  }

  private block(tree: Exclude<Tree, string>, isItem = false): string[] {
    const members = Array.isArray(tree)
      ? tree.map((item) => this.item(item))
      : Object.entries(tree).map((entry) => this.entry(...entry));
    return members.flatMap((lines, at) => [
      ...(isItem && at === 0 ? [] : this.pick([[], [], [], [''], [this.comment()]])),
      ...lines,
    ]);
  }

  private item(tree: Tree): string[] {
    if (typeof tree === 'string' || this.random(4) === 0) return [`- ${this.inline(tree)}${this.trailer()}`];
    const dash = this.pick(['- ', '- ', '-   ']);
    return this.block(tree, true).map((line, at) => line && (at === 0 ? dash : ' '.repeat(dash.length)) + line);
  }

  private entry(key: string, tree: Tree): string[] {
    const margin = this.pick(['  ', '  ', '    ']);
    const under = (head: string, lines: string[], by = margin) => [
      `${key}:${head}${this.trailer()}`,
      ...lines.map((line) => line && by + line),
    ];
    if (typeof tree === 'string')
      return this.random(8) === 0 && key !== 'type'
        ? under(' |-', tree.split('\n'))
        : under(` ${this.scalar(tree, false)}`, []);
    if (Array.isArray(tree) && tree.length === 1 && typeof tree[0] !== 'string' && this.random(4) === 0)
      return this.entry(key, tree[0]);
    if (Object.keys(tree).length === 0) return under(this.pick(['', ` ${this.inline(tree)}`]), []);
    if (this.random(5) === 0) return under(` ${this.inline(tree)}`, []);
    if (this.random(12) > 0) return under('', this.block(tree), Array.isArray(tree) ? this.pick([margin, '']) : margin);
    const members = Object.entries(tree).map(
      ([name, value]) => (Array.isArray(tree) ? '' : `${name}: `) + this.inline(value),
    );
    const lines = members.map((member, at) => member + (at < members.length - 1 ? ',' : '') + this.trailer());
    return under(Array.isArray(tree) ? ' [' : ' {', [...lines, Array.isArray(tree) ? ']' : '}']);
  }
}
