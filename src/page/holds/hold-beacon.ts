import type { Guard } from '../guard';
import { wrapMethod } from '../wrap';
import { describeBody } from './describe-body';

/** A beacon promises only to be queued, so it can wait. One that still waits when the page closes is lost. */
export function holdBeacon(guard: Guard): void {
  wrapMethod(
    Navigator.prototype,
    'sendBeacon',
    (sendBeacon, self, args: Parameters<Navigator['sendBeacon']>): boolean => {
      const url = guard.guardedUrl(args[0], 'beacon');
      if (!url) return Reflect.apply(sendBeacon, self, args);
      void describeBody(new Response(args[1]))
        .then((body) => guard.ask({ url, body, method: 'POST', channel: 'beacon' }))
        .then((released) => released && Reflect.apply(sendBeacon, self, [url, args[1]]));
      return true;
    },
  );
}
