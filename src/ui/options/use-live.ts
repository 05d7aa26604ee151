import { useEffect, useMemo, useState } from 'preact/hooks';
import type * as v from 'valibot';
import { call, onChanged } from '../../protocol/call';
import type { Route } from '../../protocol/route';
import { errorText } from '../shared/words';

const RETRY_MS = 1000;

export interface Live<Value> {
  value?: Value;
  error?: string;
  /** True while `value` still belongs to an earlier payload. */
  stale: boolean;
  /** Resolves once a read that began after this call has been shown. Never rejects. */
  refresh(): Promise<void>;
}

/** Reads something from the background, and again after each change there, at most once in `gapMs`. */
export function useLive<Schema extends v.GenericSchema, Value>(
  route: Route<Schema, Value>,
  payload: v.InferInput<Schema>,
  gapMs = 200,
): Live<Value> {
  const json = JSON.stringify(payload);
  const [state, setState] = useState<{ value?: Value; error?: string; from?: unknown }>({});
  const reader = useMemo(() => {
    let latest = 0;
    let shown = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const refresh = async (): Promise<void> => {
      const turn = ++latest;
      const next = await call(route, JSON.parse(json)).then(
        (value) => ({ value, error: undefined }),
        (cause) => ({ error: errorText(cause) }),
      );
      if (turn < shown) return;
      shown = turn;
      setState((last) => {
        // Keeping an unchanged value spares all that is computed from it.
        const same = !('value' in next) || JSON.stringify(next.value) === JSON.stringify(last.value);
        return { value: same ? last.value : next.value, error: next.error, from: refresh };
      });
      if (next.error) later(RETRY_MS);
    };
    const later = (delay: number): void => {
      timer ??= setTimeout(() => {
        timer = undefined;
        void refresh();
      }, delay);
    };
    const stop = (): void => {
      clearTimeout(timer);
      shown = Number.POSITIVE_INFINITY;
    };
    return { refresh, changed: () => later(gapMs), stop };
  }, [route, json, gapMs]);

  useEffect(() => {
    const stopListening = onChanged(reader.changed);
    window.addEventListener('focus', reader.changed);
    void reader.refresh();
    return () => {
      reader.stop();
      stopListening();
      window.removeEventListener('focus', reader.changed);
    };
  }, [reader]);
  return {
    value: state.value,
    error: state.error,
    stale: state.from !== reader.refresh,
    refresh: reader.refresh,
  };
}
