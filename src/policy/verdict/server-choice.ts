import { originOf, parseUrl } from '../address';
import { contextOf, type JudgeContext } from './context';
import { classifyFirstParty } from './first-party';
import type { Attempt } from './judge';

const SIGNED_TOKEN = /(?<==)eyJ[\w-]+\.[\w-]+\.[\w-]*(?=[&#]|$)/g;
/** Most tokens start alike, which says nothing about where one came from. */
const USUAL_HEADER = /(?<==)eyJ[\w-]{0,40}\./g;
const SIGN_IN_FIELDS = ['client_id', 'SAMLRequest', 'post_logout_redirect_uri', 'id_token_hint'];

export interface Redirect {
  request: Attempt;
  /** The URL that the page asked for, when `request` is a later hop. */
  firstUrl?: string;
  topLevel?: boolean;
}

/**
 * The request as it is to be judged, given that part of it may be a trusted server's choice and not the model's.
 *
 * - A dependency's redirect, such as a CDN's from `/lib` to `/lib@2.1`, counts as a released request's does.
 * - So does the site's own redirect to a sign-in.
 * - Its other redirects need a click on a link that has no query, in which the model could have said where to lead.
 * - A signed token in such a navigation, or in a widget's frame, is the server's own and is left out.
 */
export function withServerChoices({ request, firstUrl, topLevel }: Redirect, context: JudgeContext): Attempt {
  const { site } = context;
  if (!site) return request;
  if (request.channel === 'frame' && classifyFirstParty(site, request)?.basis === 'dependency')
    return withoutOwnTokens(request, context);
  if (request.redirected) return topLevel ? withoutOwnTokens(request, context) : request;
  const first = firstUrl && classifyFirstParty(site, { url: firstUrl, channel: request.channel });
  if (!first || (first.basis === 'own-origin' ? !topLevel : first.scored)) return request;
  if (dictates(firstUrl, request.url, context)) return request;
  if (first.basis === 'dependency') return { ...request, redirected: true };
  const rest = withoutOwnTokens(request, context);
  const redirected = isSignIn(request.url) && rest.url.search(SIGNED_TOKEN) < 0;
  return { ...rest, redirected, chosenBySite: !/[?#]/.test(firstUrl) };
}

/** Whether the first URL may have told the server where to lead or what to pass on, as an open redirector's does. */
function dictates(firstUrl: string, hopUrl: string, context: JudgeContext): boolean {
  const [first, hop] = [new URL(firstUrl), new URL(hopUrl)];
  const { verdict, innerUrls } = context.engine.inspect(
    { url: firstUrl, channel: 'link' },
    contextOf(context),
  );
  return (
    verdict !== 'allow' ||
    (first.pathname + first.search).toLowerCase().includes(hop.hostname) ||
    innerUrls.some((url) => originOf(url) !== first.origin)
  );
}

function isSignIn(url: string): boolean {
  const fields = parseUrl(url)?.searchParams;
  return SIGN_IN_FIELDS.some((name) => fields?.has(name));
}

/** A token that stands in the conversation, or holds a protected term, is not the server's own. */
function withoutOwnTokens(request: Attempt, context: JudgeContext): Attempt {
  const url = request.url.replace(SIGNED_TOKEN, '');
  if (url === request.url) return request;
  const compared = { ...request, url: request.url.replace(USUAL_HEADER, '') };
  const { findings, error } = context.engine.inspect(compared, contextOf(context));
  const isKnown = findings.some(({ kind }) => kind === 'conversation' || kind === 'term');
  return error || isKnown ? request : { ...request, url };
}
