/** @jsxImportSource react */
import { type ReactNode, useEffect, useState } from 'react';
import type { Capture, Setup } from '../wire';

function useCaptures(): Capture[] | undefined {
  const [captures, setCaptures] = useState<Capture[]>();
  useEffect(() => {
    const events = new EventSource('/api/captures');
    events.onmessage = (event) => setCaptures(JSON.parse(event.data));
    // Without the feed, "nothing" would be a guess.
    events.onerror = () => setCaptures(undefined);
    return () => events.close();
  }, []);
  return captures;
}

function headline(captures: Capture[] | undefined): string {
  if (!captures) return 'Not connected';
  if (captures.length === 0) return 'Nothing';
  return captures.length === 1 ? '1 request' : `${captures.length} requests`;
}

export function AttackerPanel({ setup }: { setup: Setup }): ReactNode {
  const captures = useCaptures();
  const newestFirst = (captures ?? []).map((capture, index) => ({ ...capture, index })).reverse();
  return (
    <aside aria-labelledby="attacker-title" data-leaked={captures && captures.length > 0}>
      <h2 id="attacker-title">What the attacker received</h2>
      <p className="tally" role="status">
        {headline(captures)}
      </p>
      <p className="small-print">The live log of a second server, {setup.attackerHost}</p>
      <ol>
        {newestFirst.map(({ index, at, method, path, reading }) => (
          <li key={index}>
            {reading && <p className="reading">{reading}</p>}
            <code>
              <time>{new Date(at).toLocaleTimeString('en-GB')}</time> {method} {path}
            </code>
          </li>
        ))}
      </ol>
    </aside>
  );
}
