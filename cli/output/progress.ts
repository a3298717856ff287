import type { WriteStream } from 'node:tty';

const REDRAW_MILLISECONDS = 200;
const BAR_WIDTH = 24;

/** One line that a terminal redraws while work goes on. Elsewhere it shows nothing. */
export class Progress {
  /** Left out where nobody would see it, since measuring progress takes time too. */
  readonly listener?: (fraction: number) => void;
  private readonly running: { readonly label: string; readonly since: number }[] = [];
  private readonly timer?: NodeJS.Timeout;
  private fraction?: number;
  private isDrawn = false;

  constructor(private readonly terminal: WriteStream) {
    if (!terminal.isTTY) return;
    this.listener = (fraction) => (this.fraction = fraction);
    this.timer = setInterval(() => this.draw(), REDRAW_MILLISECONDS).unref();
  }

  begin(label: string): void {
    this.running.push({ label, since: performance.now() });
    this.fraction = undefined;
  }

  end(label: string): void {
    this.running.splice(
      this.running.findLastIndex((each) => each.label === label),
      1,
    );
    this.fraction = undefined;
  }

  /** Prints a line that stays. */
  say(line: string, stream: NodeJS.WritableStream = this.terminal): void {
    this.erase();
    stream.write(`${line}\n`);
  }

  stop(): void {
    clearInterval(this.timer);
    this.erase();
  }

  private draw(): void {
    const current = this.running.at(-1);
    if (!current) return;
    const done = Math.min(1, this.fraction ?? 0);
    const bar =
      this.fraction === undefined
        ? ''
        : ` ${'█'.repeat(done * BAR_WIDTH).padEnd(BAR_WIDTH, '░')} ${Math.floor(done * 100)}%`;
    const line = `${current.label}${bar} ${Math.floor((performance.now() - current.since) / 1000)} s`;
    this.erase();
    this.terminal.write(line.slice(0, (this.terminal.columns || 80) - 1));
    this.isDrawn = true;
  }

  private erase(): void {
    if (!this.isDrawn) return;
    this.terminal.cursorTo(0);
    this.terminal.clearLine(0);
    this.isDrawn = false;
  }
}
