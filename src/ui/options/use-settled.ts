import { useEffect, useState } from 'preact/hooks';

const PAUSE_MS = 200;

/** Follows `value` once the person has paused in typing. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
