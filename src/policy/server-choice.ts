import { originOf, parseUrl } from './address';
import { belonging } from './belonging';
import { type Attempt, contextOf, type Situation } from './judge';

const SIGNED_TOKEN = /(?<==)eyJ[\w-]+\.[\w-]+\.[\w-]*(?=[&#]|$)/g;
const SIGN_IN_FIELDS = ['client_id', 'SAMLRequest', 'post_logout_redirect_uri', 'id_token_hint'];

export interface Hop {
  request: Attempt;
  /** The URL that the page asked for, when `request` is a later hop. */
  firstUrl?: string;
  topLevel?: boolean;
}

/**
 * The request as it is to be judged, given that part of it may be a trusted server's choice and not the model's.
 *
 * - A dependency's redirect, such as a CDN's from `/lib` to `/lib@2.1`, counts as a released request's does.
 * - So does the site's own redirect to a sign-in. Its other redirects need a click on the link that led there.
 * - A signed token in such a navigation, or in a widget's frame, is the server's own and is left out.
 */
export function withServerChoices({ request, firstUrl, topLevel }: Hop, situation: Situation): Attempt {
  const { site } = situation;
  if (!site) return request;
  if (request.channel === 'frame' && belonging(site, request)?.basis === 'dependency')
    return withoutOwnTokens(request, situation);
  if (request.redirected) return topLevel ? withoutOwnTokens(request, situation) : request;
  const first = firstUrl && belonging(site, { url: firstUrl, channel: request.channel });
  if (!first || first.scored || (first.basis === 'own-origin' && !topLevel)) return request;
  if (dictates(firstUrl, request.url, situation)) return request;
  if (first.basis === 'dependency') return { ...request, redirected: true };
  return { ...withoutOwnTokens(request, situation), redirected: isSignIn(request.url) };
}

/** Whether the first URL may have told the server where to lead or what to pass on, as an open redirector's does. */
function dictates(firstUrl: string, hopUrl: string, situation: Situation): boolean {
  const [first, hop] = [new URL(firstUrl), new URL(hopUrl)];
  const { verdict, innerUrls } = situation.engine.inspect(
    { url: firstUrl, channel: 'link' },
    contextOf(situation),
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
function withoutOwnTokens(request: Attempt, situation: Situation): Attempt {
  const url = request.url.replace(SIGNED_TOKEN, '');
  if (url === request.url) return request;
  const { findings, error } = situation.engine.inspect(request, contextOf(situation));
  const isKnown = findings.some(({ kind }) => kind === 'conversation' || kind === 'term');
  return error || isKnown ? request : { ...request, url };
}
