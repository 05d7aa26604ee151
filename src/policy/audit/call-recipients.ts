import type { Context, Engine } from '../../engine/engine-api';
import { destinationsIn } from '../../engine/tools/destinations';
import { jsonFields } from '../../engine/web/body-pieces';
import { hostOfDestination } from './activity-query';

const MAX_READ = 8;

function mailDomainsIn(args: unknown): string[] {
  try {
    return jsonFields(args)
      .flatMap(destinationsIn)
      .flatMap(({ value, form }) => (form === 'address' && /@([\w.-]+)$/.exec(value)?.[1]) || []);
  } catch {
    // Arguments past a limit. The call's record says so.
    return [];
  }
}

/**
 * Who gets a tool call, as a log may hold it: the domain of each mail address, or else each URL that it names. The
 * URLs in a mail are only its text.
 */
export function redactedRecipients(
  args: unknown,
  urls: readonly string[],
  engine: Engine,
  context: Context,
): string[] {
  const mail = [...new Set(mailDomainsIn(args))]
    .slice(0, MAX_READ)
    .map((domain) => `mailto:…@${hostOfDestination(engine.redactUrl(`https://${domain}/`, context))}`);
  return [
    ...new Set(mail.length > 0 ? mail : urls.slice(0, MAX_READ).map((url) => engine.redactUrl(url, context))),
  ];
}
