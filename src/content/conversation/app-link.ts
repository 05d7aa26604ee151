import { type AppLink, NOTHING_RUNNING } from '../../apps/common/stream-reader';
import type { TapCommand } from '../../protocol/tap-message';

const PATIENCE_MS = 8000;
const NO_ANSWER = "The app did not confirm that the run has stopped. Use the app's own Stop button.";

/** Reaches the app as its page would. Requests are made here, where no script of the page can fake a reply. */
export function appLink(command: (command: TapCommand) => void): AppLink {
  const order = (given: TapCommand, confirmed: Promise<void>): Promise<void> =>
    new Promise((resolve, reject) => {
      confirmed.then(resolve);
      setTimeout(() => reject(new Error(NO_ANSWER)), PATIENCE_MS);
      command(given);
    });
  return {
    async post(path, own, body, { origin = location.origin, auth } = {}) {
      const headers = { ...auth, ...own };
      // Joined as text: a path that starts with "//" must not name another host.
      const url = `${origin}/${path.replace(/^\//, '')}`;
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'error' }).catch(
        () => {
          throw new Error(NO_ANSWER);
        },
      );
      if (response.status === 409) throw new Error(NOTHING_RUNNING);
      if (!response.ok) throw new Error(`The app refused to stop the run (HTTP ${response.status}).`);
      return response.text();
    },
    send: (id, text, confirmed) => order({ type: 'send', id, text }, confirmed),
    abort: (id, confirmed) => order({ type: 'abort', id }, confirmed),
    cookie(name) {
      const pair = document.cookie.split('; ').find((each) => each.startsWith(`${name}=`));
      return pair && decodeURIComponent(pair.slice(name.length + 1));
    },
  };
}
