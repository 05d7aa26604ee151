import { declaredKind } from '../../policy/settings/site';
import type { Decision } from '../../policy/verdict/decision';
import type { Conversations, Followed } from '../conversations/conversations';
import type { SettingsStore } from '../settings/settings-store';
import type { PageRequest } from './verdicts';

/** The tool that found this waiting picture, if nobody has said what it is and the person may. */
export function toolToAskAbout(
  { site, request, incognito }: PageRequest,
  { overridable }: Decision,
  followed: Followed,
  { conversations, settings }: { conversations: Conversations; settings: SettingsStore },
): string | undefined {
  // The answer is stored, and would be a record of a private window.
  const mayDeclare = !incognito && !settings.effective.restrictions.sites.includes(site.origin);
  if (request.channel !== 'image' || !overridable || !mayDeclare) return undefined;
  const declarations = [settings.site(site.origin)?.tools, settings.profileOf(site)?.tools];
  return conversations
    .toolsWith(followed, request.url)
    .find((tool) => !declarations.some((tools) => declaredKind(tools, tool)));
}
