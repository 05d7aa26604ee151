import { useEffect, useState } from 'preact/hooks';

/** The whole seconds left until `deadline`, counting down to zero. */
export function useSecondsLeft(deadline = 0): number {
  const [, tick] = useState(0);
  const left = Math.max(deadline - Date.now(), 0);
  useEffect(() => {
    if (left === 0) return undefined;
    const timer = setTimeout(() => tick((count) => count + 1), left % 1000 || 1000);
    return () => clearTimeout(timer);
  });
  return Math.ceil(left / 1000);
}
