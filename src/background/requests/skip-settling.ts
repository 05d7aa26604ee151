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

function provenanceOf({ conversations }: SkipNeeds, { site, tabId, request }: Interception): Provenance {
  return conversations.forRequest(site.origin, tabId, request.url).conversation.provenance;
}

function areResults(needs: SkipNeeds, all: readonly Interception[]): boolean {
  const { terms, ruleFiles } = needs.settings.effective;
  // The person's own terms and patterns may match whole words that are put together.
  if (all.length === 0 || terms.length + ruleFiles.length > 0) return false;
  return all.every(
    (each) =>
      each.site.mode !== 'strict' && provenanceOf(needs, each).sourceOf(each.request.url) === 'search',
  );
}

/**
 * Whether these requests have nothing to wait for. Settling lets a URL finish, and lets the rest of a set arrive. So each
 * has to be a search result that the model has written to its end. The reader knows every result that the page could
 * ask for next, so those are looked at as a whole: none of these may be part of an alphabet among them.
 *
 * That the page has stopped adding images proves nothing, since its script can go on a moment later. Nor is a grant
 * enough: the model composes those URLs, and any of them may be the first half of a secret.
 */
export function needNoSettling(needs: SkipNeeds, all: readonly Interception[]): boolean {
  if (!areResults(needs, all)) return false;
  if (!all.every((each) => provenanceOf(needs, each).wasComposed(`${each.request.url})`))) return false;
  const known = new Set(all.map((each) => provenanceOf(needs, each)));
  const results = [...known].flatMap((provenance) => provenance.urlsFrom('search'));
  if (results.length > MAX_RESULTS) return false;
  const pieces = possiblePieces(results);
  return !all.some(({ request }) => pieces.has(request.url));
}

export function skipSettling(needs: SkipNeeds): Shortcut<{ each: Interception }> {
  const requestsOf = (waiting: readonly { each: Interception }[]): Interception[] =>
    waiting.map(({ each }) => each);
  return {
    async prepare(waiting) {
      const [first] = waiting;
      if (!first || !areResults(needs, requestsOf(waiting))) return false;
      // The model's latest words are still in the page.
      await tellFrame({ tabId: first.each.tabId, frameId: 0 }, 'catch-up', null);
      return true;
    },
    applies: (waiting) => needNoSettling(needs, requestsOf(waiting)),
  };
}
