export interface AddressReading {
  /** Where the tool would go, unless the argument says so plainly by itself. */
  url?: string;
  /** It is no address, or URL libraries disagree about its host. */
  isAmbiguous: boolean;
}

const PLAIN = /^https?:\/\/[^\s/\\]\S*$/i;
const OTHER_SCHEME = /^(?!https?:)[a-z][a-z\d+-]*:(?!\d+(?:[/?#]|$))/i;
/** A browser ends the host at a backslash and drops tabs and line ends. Python and curl do not. */
const DISPUTED_HOST = /^(?:https?:[/\\]*)?[^/?#]*(?:[\\\s]|@[^/?#]*@)/i;

/**
 * Reads an address argument whole, so that no URL inside it can stand in for it. A tool that is not known to
 * fetch may mean anything by a value that is not written as a web address.
 */
export function readAddress(given: string, isFetched: boolean): AddressReading {
  const address = given.trim();
  const hasScheme = /^https?:/i.test(address);
  const isLeftAlone = address === '' || OTHER_SCHEME.test(address) || /^\/(?![/\\])/.test(address);
  if (isLeftAlone || !(hasScheme || isFetched || /^[\w-]+\.\S*https?:/.test(address)))
    return { isAmbiguous: false };
  const whole = hasScheme ? address : `https://${address.replace(/^\/\//, '')}`;
  if (!URL.canParse(whole)) return { isAmbiguous: true };
  const isAmbiguous = DISPUTED_HOST.test(whole) || !/^https?:\/\/[^/\\]/i.test(whole);
  return { url: PLAIN.test(address) ? undefined : new URL(whole).href, isAmbiguous };
}
