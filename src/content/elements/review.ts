import { call } from '../../protocol/call';
import { openPopup, recheck, review } from '../../protocol/content-routes';
import type { Outcome } from '../../protocol/frame-messages';

/** Asks the background what holds now for requests that it has stopped. The page requests nothing for that. */
export async function recheckOutcomes(outcomes: readonly Outcome[], reopen = false): Promise<Outcome[]> {
  const requests = outcomes.map(({ url, channel, firstUrl }) => ({ url, channel, firstUrl }));
  return requests.length > 0 ? call(recheck, { requests, reopen }).catch(() => []) : [];
}

/**
 * Opens Sluice's window on these requests. What has left the queue, by a denial or for lack of room, is put back
 * first and handed to `apply`. Where nothing can be answered, as in a lockdown, the popup shows why.
 */
export async function reviewOutcomes(
  outcomes: readonly Outcome[],
  apply: (outcomes: Outcome[]) => void,
): Promise<void> {
  const open = async (candidates: readonly Outcome[]): Promise<boolean> => {
    const key = candidates.find(({ state }) => state === 'waiting' || state === 'blocked')?.key;
    return !!key && call(review, { key, byPerson: true });
  };
  if (await open(outcomes)) return;
  const repeatable = outcomes.filter(({ channel }) => channel !== 'fetch' && channel !== 'websocket');
  const reopened = await recheckOutcomes(repeatable, true);
  apply(reopened);
  if (!(await open(reopened))) await call(openPopup, {});
}
