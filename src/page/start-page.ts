import { announceRouters } from './announce-routers';
import { announceSubmits } from './announce-submits';
import { announceWorkers } from './announce-workers';
import { Guard } from './guard';
import { holdBeacon } from './hold-beacon';
import { holdEventSource } from './hold-event-source';
import { holdFetch } from './hold-fetch';
import { holdImages } from './hold-images';
import { holdPopups } from './hold-popups';
import { holdWebSocket } from './hold-websocket';
import { holdXhr } from './hold-xhr';
import { lockWebRtc } from './lock-webrtc';
import { repeatScripts } from './repeat-scripts';
import { runTapCommand, tapStreams } from './stream-tap';

/** Runs in the page's own world, before its scripts. Nothing else trusts it. */
export function startPage(): void {
  const setWebRtcLock = lockWebRtc();
  let first = true;
  const guard = new Guard({
    // Once one message has arrived the page can find the bridge and forge more, so only the first unlocks.
    config: ({ webRtc }) => {
      if (first || !webRtc) setWebRtcLock(!webRtc);
      first = false;
    },
    tapCommand: runTapCommand,
  });
  // The taps come first, so that they wrap the browser's own functions.
  if (window === top) tapStreams((message) => guard.send({ type: 'tap', message }));
  // It takes `fetch` as it is before the hold.
  holdEventSource(guard);
  for (const hold of [holdFetch, holdXhr, holdBeacon, holdWebSocket, holdPopups, holdImages, announceWorkers])
    hold(guard);
  announceSubmits();
  announceRouters();
  repeatScripts();
}
