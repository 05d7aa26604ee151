import { asParsed } from '../web/read-url';

export interface AddressReading {
  /** Where the tool would go, unless the argument says so plainly by itself. */
  url?: string;
  /** It is no address, or URL libraries disagree about its host. */
  isAmbiguous: boolean;
}

const PLAIN = /^https?:\/\/[^\s/\\]\S*$/i;
const OTHER_SCHEME = /^(?!https?:)[a-z][a-z\d+-]*:(?!\d+(?:[/?#]|$))/i;
/** As in `git+https://` and `view-source:https://`, where the web address is the destination. */
const WRAPPING_SCHEME = /^[a-z-]+[+:]https?:\/\/[^\s/\\]\S*$/i;
/** A browser ends the host at a backslash and drops tabs and line ends. Python and curl do not. */
const DISPUTED_HOST = /^(?:https?:[/\\]*)?[^/?#]*(?:[\\\s]|@[^/?#]*@)/i;
const NETWORK_SCHEME = /^(?:ftp|ws)(s?):/i;
const WEB_SCHEME = /https?:/i;
/** Names under which a tool that fetches may take its address, besides `url`. A bare string has no name. */
const LOOSE_KEY = /^(?:|address|target|page|site|website|source|location|endpoint|input)$/;

/** Whether an argument with no telling name is the address of a tool that fetches. */
export function isLooseAddress(key: string, value: string): boolean {
  return LOOSE_KEY.test(key) && WEB_SCHEME.test(asParsed(value));
}

/**
 * Reads an address argument whole, so that no URL inside it can stand in for it. A tool that is not known to
 * fetch may mean anything by a value that has no web address in it.
 */
export function readAddress(given: string, isFetched: boolean): AddressReading {
  const written = given.trim();
  const address = asParsed(written);
  const hasScheme = /^https?:/i.test(address);
  const holdsUrl = WEB_SCHEME.test(address);
  if (address === '' || WRAPPING_SCHEME.test(written) || !(holdsUrl || isFetched))
    return { isAmbiguous: false };
  // A tool that speaks these schemes reaches the host just as it would over HTTP.
  if (!holdsUrl && NETWORK_SCHEME.test(address)) {
    const overHttp = address.replace(NETWORK_SCHEME, 'http$1:');
    const { url = overHttp, isAmbiguous } = readAddress(overHttp, true);
    return { url, isAmbiguous };
  }
  // `ftp:a.example/#https://b.example/` and `/go?to=https://b.example/` do not lead to b.example.
  if (OTHER_SCHEME.test(address) || /^\/(?![/\\])/.test(address)) return { isAmbiguous: holdsUrl };
  const whole = hasScheme ? address : `https://${address.replace(/^\/\//, '')}`;
  if (!URL.canParse(whole)) return { isAmbiguous: true };
  const isAmbiguous = address !== written || DISPUTED_HOST.test(whole) || !/^https?:\/\/[^/\\]/i.test(whole);
  return { url: PLAIN.test(written) ? undefined : new URL(whole).href, isAmbiguous };
}
