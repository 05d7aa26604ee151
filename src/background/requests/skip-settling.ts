import type { Provenance } from '../../policy/conversation/provenance';
import { possiblePieces } from '../../policy/verdict/set-pieces';
import type { Conversations } from '../conversations/conversations';
import type { Interception } from '../floor/floor';
import type { SettingsStore } from '../settings/settings-store';
import { tellFrame } from '../tabs/tell-frame';
import type { Shortcut } from './request-batcher';

/** With more, looking through them would take much of the time that is saved. */
const MAX_RESULTS = 1000;

export interface SkipNeeds {
  conversations: Conversations;
  settings: SettingsStore;
}

/**
 * Tells which requests have nothing to wait for. Settling lets a URL finish, and lets the rest of a set arrive. So each
 * has to be a search result that the model has written to its end. The reader knows every result that the page could
 * ask for next, so those are looked at as a whole: none that waits may be part of an alphabet among them.
 *
 * That the page has stopped adding images proves nothing, since its script can go on a moment later. Nor is a grant
 * enough: the model composes those URLs, and any of them may be the first half of a secret.
 */
export function skipSettling({ conversations, settings }: SkipNeeds): Shortcut<{ each: Interception }> {
  const provenanceOf = ({ site, tabId, request }: Interception): Provenance =>
    conversations.forRequest(site.origin, tabId, request.url).conversation.provenance;
  const isResult = (each: Interception): boolean =>
    provenanceOf(each).sourceOf(each.request.url) === 'search';
  // The person's own terms and patterns may match whole words that are put together.
  const hasOwnRules = (): boolean =>
    settings.effective.terms.length + settings.effective.ruleFiles.length > 0;

  return {
    async prepare(waiting) {
      const first = waiting[0]?.each;
      if (!first || first.site.mode === 'strict' || hasOwnRules()) return false;
      if (!waiting.every(({ each }) => isResult(each))) return false;
      // The model's latest words are still in the page.
      await tellFrame({ tabId: first.tabId, frameId: 0 }, 'catch-up', null);
      return true;
    },
    applies(waiting) {
      const all = waiting.map(({ each }) => each);
      const isFinished = (each: Interception): boolean =>
        provenanceOf(each).wasComposed(`${each.request.url})`);
      if (!all.every((each) => isResult(each) && isFinished(each))) return false;
      const results = [...new Set(all.map(provenanceOf))].flatMap((known) => known.urlsFrom('search'));
      if (results.length > MAX_RESULTS) return false;
      const pieces = possiblePieces(results);
      return !all.some(({ request }) => pieces.has(request.url));
    },
  };
}
