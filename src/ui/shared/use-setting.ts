import { useEffect, useState } from 'preact/hooks';
import { useAction } from './use-action';

/** How long after saving the overview may take to catch up, before the control shows its value again. */
const CATCH_UP_MS = 1000;

export interface Setting<Value> {
  shown: Value;
  set(value: Value): void;
  error?: string;
}

/** Lets a checkbox or radio button show the person's choice at once, and the truth again if saving fails. */
export function useSetting<Value>(value: Value, save: (value: Value) => Promise<unknown>): Setting<Value> {
  const [chosen, setChosen] = useState<Value>();
  const { run, busy, error } = useAction();
  useEffect(() => {
    if (busy || chosen === undefined) return undefined;
    const timer = setTimeout(() => setChosen(undefined), error || chosen === value ? 0 : CATCH_UP_MS);
    return () => clearTimeout(timer);
  }, [busy, chosen, error, value]);
  const set = (next: Value): void => {
    setChosen(next);
    void run(() => save(next));
  };
  return { shown: chosen ?? value, set, error };
}
