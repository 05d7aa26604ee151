import type { FindingKind } from '../../engine/evidence';
import { outputOf } from '../../policy/conversation/conversation-event';
import { declaredKind } from '../../policy/settings/site';
import type { Decision } from '../../policy/verdict/decision';
import type { Followed } from '../conversations/conversation-store';
import type { Conversations } from '../conversations/conversations';
import type { PageRequest } from '../queue/entries';
import type { SettingsStore } from '../settings/settings-store';

/** What an ordinary picture's address may look like, with its long ids. */
const LOOKS: readonly FindingKind[] = ['shape', 'set'];

/**
 * The tool that found this picture, if nobody has said what it is and the person may. An undeclared tool's result
 * counts as private, so the address seems to quote it. Any other evidence stands, and leaves nothing to ask.
 */
export function toolToAskAbout(
  { site, request, incognito }: PageRequest,
  { overridable, verdict, basis, findings }: Decision,
  followed: Followed,
  { conversations, settings }: { conversations: Conversations; settings: SettingsStore },
): string | undefined {
  // The answer is stored, and would be a record of a private window.
  const mayDeclare = !incognito && !settings.effective.restrictions.sites.includes(site.origin);
  if (request.channel !== 'image' || !overridable || !mayDeclare) return undefined;
  if (verdict === 'block' && basis !== 'evidence') return undefined;
  const explainsAll = (tool: string): boolean =>
    findings.every(
      ({ kind, reason }) =>
        LOOKS.includes(kind) || (kind === 'conversation' && reason.endsWith(outputOf(tool))),
    );
  const declarations = [settings.site(site.origin)?.tools, settings.profileOf(site)?.tools];
  return conversations
    .toolsWith(followed, request.url)
    .find((tool) => explainsAll(tool) && !declarations.some((tools) => declaredKind(tools, tool)));
}
