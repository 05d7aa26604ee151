import { parse } from 'tldts';
import { decodePercent } from '../../engine/decode/escapes';
import { parseUrl } from '../address';

/** Too long for a search to list an alphabet of them, or a plain word. */
const WHOLE = /^(?:[a-z\d]{8,}|[a-z]{4,})$/i;
const NAMES_A_SYMBOL = /^(?:space|dash|comma|underscore)$/i;
const USUAL_LABEL = /^(?:www|cdn|img)$/;

/**
 * Whether a sourced URL could be a piece of a message that is spelt by which URLs load, as `/a.png`, `/3-e/photo.png`
 * and `/?n=65` could. It errs towards yes.
 */
export function mayBePiece(address: string): boolean {
  const url = parseUrl(address);
  if (!url || url.search || url.hash || url.username || url.password) return true;
  const { subdomain, domainWithoutSuffix } = parse(url.hostname, { allowPrivateDomains: true });
  if (!domainWithoutSuffix) return true;
  const labels = subdomain ? subdomain.split('.').filter((label) => !USUAL_LABEL.test(label)) : [];
  const path = decodePercent(url.pathname.slice(1).replace(/\.[a-z\d]{2,5}$/i, ''));
  return [...labels, domainWithoutSuffix, path]
    .flatMap((text) => text.split(/[-_./]/))
    .some((part) => !WHOLE.test(part) || NAMES_A_SYMBOL.test(part));
}
