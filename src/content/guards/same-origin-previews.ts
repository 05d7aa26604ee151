import { withoutUrls } from '../../apps/traffic';
import type { ConversationEvent } from '../../policy/conversation/conversation-event';

const STARTED = 'sluice-same-origin-preview';

/** Whether this frame shows markup that the page handed it, and runs its scripts with the page's origin. */
function isSameOriginPreview(): boolean {
  const isGiven =
    location.href === 'about:srcdoc' ||
    (location.protocol === 'blob:' && document.contentType === 'text/html');
  // Only a frame of its parent's origin can see its own element.
  const element = isGiven && self.origin !== 'null' ? frameElement : null;
  return !!element && /allow-scripts/i.test(element.getAttribute('sandbox') ?? 'allow-scripts');
}

/**
 * Such a preview's script can do all that the page's own can, such as forge a search result. The function that this
 * returns tells whether one has started since the page loaded. The preview's copy of this script says so before
 * the preview's first script runs.
 */
export function watchSameOriginPreviews(): () => boolean {
  let hasStarted = false;
  addEventListener(
    STARTED,
    () => {
      hasStarted = true;
      if (self.origin !== 'null' && frameElement) parent.dispatchEvent(new Event(STARTED));
    },
    true,
  );
  if (isSameOriginPreview()) dispatchEvent(new Event(STARTED));
  return () => hasStarted;
}

/** What is reported of an event that such a preview may have forged. Nobody may then say that no search had a URL. */
export function disbelieved(event: ConversationEvent): ConversationEvent[] {
  const kept = withoutUrls(event);
  if (kept === event) return [event];
  return [kept, { type: 'coverage', thread: event.thread, part: 'after a preview', seen: false }];
}
