import { useEffect, useState } from 'preact/hooks';

/** The parts of an address such as `#rules/edit`. */
export function useHash(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    window.addEventListener('hashchange', follow);
    follow();
    return () => window.removeEventListener('hashchange', follow);
  }, []);
  return hash.slice(1).split('/');
}
