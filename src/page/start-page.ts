import type { Site } from '../policy/settings/site';
import { announceRouters } from './announce-routers';
import { announceSubmits } from './announce-submits';
import { announceWorkers } from './announce-workers';
import { Guard } from './guard';
import { holdBeacon } from './holds/hold-beacon';
import { holdEventSource } from './holds/hold-event-source';
import { holdFetch } from './holds/hold-fetch';
import { holdImages } from './holds/hold-images';
import { holdPopups } from './holds/hold-popups';
import { holdWebSocket } from './holds/hold-websocket';
import { holdXhr } from './holds/hold-xhr';
import { lockWebRtc } from './lock-webrtc';
import { Previews } from './narrow-previews';
import { relayPreviewLinks } from './relay-preview-links';
import { repeatScripts } from './repeat-scripts';
import { tapStreams } from './taps/stream-tap';
import { tapFileChoosers } from './taps/tap-file-choosers';
import { observeDocument } from './wrap-insertions';

/** Runs in the page's own world, before its scripts. Nothing else trusts it. */
export function startPage(): void {
  const setWebRtcLock = lockWebRtc();
  const previews = new Previews();
  observeDocument();
  let first = true;
  let site: Site | null | undefined;
  let runTapCommand: ((command: unknown) => void) | undefined;
  const guard = new Guard({
    // Once one message has arrived the page can find the bridge and forge more, so only the first unlocks.
    config: ({ webRtc, site: configured }) => {
      site = configured ?? null;
      if (first || !webRtc) setWebRtcLock(!webRtc);
      previews.setActive(configured !== undefined);
      first = false;
    },
    tapCommand: (command) => runTapCommand?.(command),
  });
  // The taps come first, so that they wrap the browser's own functions.
  if (window === top)
    runTapCommand = tapStreams(
      (message) => guard.send({ type: 'tap', message }),
      () => site,
    );
  tapFileChoosers();
  // It takes `fetch` as it is before the hold.
  holdEventSource(guard);
  for (const hold of [holdFetch, holdXhr, holdBeacon, holdWebSocket, holdPopups, holdImages, announceWorkers])
    hold(guard);
  relayPreviewLinks(previews);
  announceSubmits();
  announceRouters();
  repeatScripts();
}
