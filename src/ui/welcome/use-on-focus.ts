import { useEffect, useState } from 'preact/hooks';

/** Reads something that the person can change elsewhere in the browser, and again whenever they come back. */
export function useOnFocus<Value>(read: () => Promise<Value>): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    const refresh = (): void => void read().then(setValue);
    refresh();
    window.addEventListener('focus', refresh);
    return () => window.removeEventListener('focus', refresh);
  }, [read]);
  return value;
}
