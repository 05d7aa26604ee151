import type { Guard } from '../guard';
import { wrapMethod } from '../wrap';

/** `open` has to return a window at once, so it opens an empty one, which loads when its address is released. */
export function holdPopups(guard: Guard): void {
  wrapMethod(window, 'open', (open, self, args: Parameters<typeof window.open>): Window | null => {
    const [address, target = '_blank'] = args;
    const features = String(args[2] ?? '');
    const url = address ? guard.guardedUrl(address, 'navigation') : undefined;
    if (!url || target === '_self') return Reflect.apply(open, self, args);
    const detached = /\bno(opener|referrer)\b(?!=(no|0|false))/i.test(features);
    const isNew = !['_top', '_parent'].includes(target);
    // The app expects no window back, so no blank one need hide the chat while the link waits.
    if (detached && isNew && navigator.userActivation.isActive) {
      void guard
        .ask({ url, channel: 'navigation' }, { intent: 'new-tab' })
        .then((released) => released && Reflect.apply(open, self, [url, target, features]));
      return null;
    }
    const opened: Window | null = Reflect.apply(open, self, [
      '',
      target,
      features.replace(/\bno(opener|referrer)\b(=\w*)?/gi, ''),
    ]);
    if (!opened) return null;
    if (detached && isNew) opened.opener = null;
    void guard.ask({ url, channel: 'navigation' }).then((released) => {
      if (released) navigate(opened, url, /\bnoreferrer\b/i.test(features));
      else if (isNew) opened.close();
    });
    return detached ? null : opened;
  });
}

function navigate(opened: Window, url: string, withoutReferrer: boolean): void {
  // A confirmation has brought the chat to the front.
  opened.focus();
  try {
    if (withoutReferrer)
      Object.assign(opened.document.createElement('a'), { href: url, rel: 'noreferrer' }).click();
    else opened.location.href = url;
  } catch {
    // A sandboxed frame cannot reach into its window, and sends no referrer anyway.
    opened.location.href = url;
  }
}
