import type { Provenance } from '../../policy/conversation/provenance';
import { mayBePiece } from '../../policy/verdict/set-pieces';
import type { Conversations } from '../conversations/conversations';
import type { Interception } from '../floor/floor';
import type { SettingsStore } from '../settings/settings-store';
import { tellFrame } from '../tabs/tell-frame';
import type { Shortcut } from './request-batcher';

export interface SkipNeeds {
  conversations: Conversations;
  settings: SettingsStore;
}

/**
 * Tells which requests have nothing to wait for. Settling lets a URL finish, and lets the rest of a set arrive. So each
 * has to be a search result that the model has written to its end, and no possible piece of a message.
 *
 * That the page has stopped adding images proves nothing, since its script can go on a moment later. Nor is a grant
 * enough: the model composes those URLs, and any of them may be the first half of a secret.
 */
export function skipSettling({ conversations, settings }: SkipNeeds): Shortcut<{ each: Interception }> {
  const provenanceOf = ({ site, tabId, request }: Interception): Provenance =>
    conversations.forRequest(site.origin, tabId, request.url).conversation.provenance;
  const isPlainResult = (each: Interception): boolean =>
    provenanceOf(each).sourceOf(each.request.url) === 'search' && !mayBePiece(each.request.url);
  // The person's own terms and patterns may match whole words that are put together.
  const hasOwnRules = (): boolean =>
    settings.effective.terms.length + settings.effective.ruleFiles.length > 0;

  return {
    async prepare(waiting) {
      const first = waiting[0]?.each;
      if (!first || first.site.mode === 'strict' || hasOwnRules()) return false;
      if (!waiting.every(({ each }) => isPlainResult(each))) return false;
      // The model's latest words are still in the page.
      await tellFrame({ tabId: first.tabId, frameId: 0 }, 'catch-up', null);
      return true;
    },
    applies: (waiting) =>
      waiting.every(
        ({ each }) => isPlainResult(each) && provenanceOf(each).wasComposed(`${each.request.url})`),
      ),
  };
}
