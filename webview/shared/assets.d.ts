/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

declare module '*.css';

declare module '*.svg' {
  const text: string;
  export default text;
}

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};
