import { type DeclaredKind, declaredKind, type Site } from '../../policy/settings/site';
import type { Conversations } from '../conversations/conversations';
import type { SettingsStore } from '../settings/settings-store';
import { type RejudgeNeeds, rejudge } from './rejudge';

interface Declaration {
  origin: string;
  tool: string;
  kind: DeclaredKind | null;
}

/** Saves what the person says that a tool is, and judges again what waits because it was unknown. */
export async function saveDeclaration(
  { origin, tool, kind }: Declaration,
  needs: RejudgeNeeds & { settings: SettingsStore },
): Promise<void> {
  const { settings, conversations } = needs;
  if (!settings.site(origin)) throw new Error(`${origin} is not protected.`);
  if (settings.effective.restrictions.sites.includes(origin)) {
    throw new Error(`Your organisation manages ${origin}, so you cannot declare its tools.`);
  }
  const declare = (site: Site): Site => {
    const others = Object.entries(site.tools ?? {}).filter(([name]) => name !== tool);
    const tools = kind ? [...others, [tool, kind]] : others;
    return { ...site, tools: tools.length > 0 ? Object.fromEntries(tools) : undefined };
  };
  await settings.update((stored) => ({
    ...stored,
    sites: stored.sites.map((site) => (site.origin === origin ? declare(site) : site)),
  }));
  if (!kind) return;
  conversations.declareTool(origin, tool, kind);
  await rejudge(needs, ({ item }) => item.site === origin);
}

/** Applies what a newly saved or chosen profile says of its tools to the results that they have given so far. */
export function followProfiles({
  settings,
  conversations,
}: {
  settings: SettingsStore;
  conversations: Conversations;
}): void {
  const declared = (): string[] =>
    settings.effective.sites.flatMap((site) =>
      Object.entries(settings.profileOf(site)?.tools ?? {})
        .filter(([tool]) => !declaredKind(site.tools, tool))
        .map(([tool, kind]) => JSON.stringify([site.origin, tool, kind])),
    );
  let known = new Set<string>();
  settings.changed.add(() => {
    const before = known;
    known = new Set(declared());
    for (const each of known) {
      if (!before.has(each))
        conversations.declareTool(...(JSON.parse(each) as [string, string, DeclaredKind]));
    }
  });
}
