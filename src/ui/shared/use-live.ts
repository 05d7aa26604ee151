import { useEffect, useMemo, useState } from 'preact/hooks';
import type * as v from 'valibot';
import { call, onChanged } from '../../protocol/call';
import type { Route } from '../../protocol/route';
import { errorText } from './words';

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
    let isQueued = false;
    let isStopped = false;
    let reads = Promise.resolve();
    const refresh = async (): Promise<void> => {
      const turn = ++latest;
      const next = await call(route, JSON.parse(json)).then(
        (value) => ({ value, error: undefined }),
        (cause) => ({ error: errorText(cause) }),
      );
      if (isStopped || turn < shown) return;
      shown = turn;
      setState((last) => {
        // Keeping an unchanged value spares all that is computed from it.
        const same = !('value' in next) || JSON.stringify(next.value) === JSON.stringify(last.value);
        return { value: same ? last.value : next.value, error: next.error, from: refresh };
      });
      if (next.error) later(RETRY_MS);
    };
    // One read at a time, so that a storm of changes cannot pile them up on a slow background.
    const later = (delay: number): void => {
      if (isQueued) return;
      isQueued = true;
      reads = reads.then(async () => {
        await new Promise((resolve) => setTimeout(resolve, delay));
        isQueued = false;
        if (!isStopped) await refresh();
      });
    };
    const stop = (): void => {
      isStopped = true;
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
