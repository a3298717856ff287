import { useEffect, useState } from 'react';
import type { HistoryCalls } from '../../engine/workspace/run-detail';

export type Calls = {
  readonly [K in keyof HistoryCalls]: (...args: Parameters<HistoryCalls[K]>) => Promise<ReturnType<HistoryCalls[K]>>;
};

const ASK_EVERY_MILLISECONDS = 2000;

/** Asks again and again, and at once when `about` changes. */
export function usePolled<T>(ask: () => Promise<T>, about: unknown): { readonly value?: T; readonly error?: string } {
  const [answer, setAnswer] = useState<{ about: unknown; value?: T; error?: string }>();
  useEffect(() => {
    let [isCurrent, timer] = [true, 0];
    const poll = async (): Promise<void> => {
      const own = await ask().then(
        (value) => ({ value }),
        ({ message }: Error) => ({ error: message }),
      );
      if (!isCurrent) return;
      setAnswer((earlier) => ({ about, value: earlier?.about === about ? earlier?.value : undefined, ...own }));
      timer = window.setTimeout(() => void poll(), ASK_EVERY_MILLISECONDS);
    };
    void poll();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [about]);
  return (answer?.about === about && answer) || {};
}

export function timeText(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${Math.floor(seconds % 60)} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** In the viewer's time zone, as `2025-03-01 02:30:00`. */
export function momentText(iso: string): string {
  return iso && new Date(iso).toLocaleString('sv');
}
