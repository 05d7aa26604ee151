import { parse as parseHost } from 'tldts';

/** Scripts without spaces run straight on after an address, and many languages put quotes of their own around one. */
const ASCII_ADDRESS =
  /(?<![\w@./:%=&?#+-])(https?:\/\/)?((?:[a-z\d][a-z\d-]{0,62}\.){1,10}[a-z]{2,24})(?![\w@-]|\.\w)((?::\d{1,5})?(?:[/?#][!#-&(-;=?-[\]_a-z~]{0,2000})?)/gi;
/** Real suffixes, but more often the end of a file's name, which anyone may register. */
const FILE_ENDING =
  /\.(?:md|py|rs|sh|pl|pm|so|zip|mov|cc|ai|ps|in|java|tf|ml|mk|am|ac|id|name|map|app|run|data|new)$/i;

function isHost(name: string, hasPath: boolean): boolean {
  const { isIcann, domain, publicSuffix } = parseHost(name);
  if (!domain || !(isIcann || publicSuffix === 'example' || publicSuffix === 'test')) return false;
  return /^www\./i.test(name) || hasPath || !FILE_ENDING.test(name);
}

/** The addresses that a person means although they left out the scheme, or the space after one. */
export function looseUrlsIn(text: string): string[] {
  return [...text.matchAll(ASCII_ADDRESS)].flatMap(([, scheme, host = '', rest = '']) => {
    const address = host + rest.replace(/[.,;:!?)\]*_]{1,5}$/, '');
    if (scheme) return [scheme + address];
    return isHost(host, rest.startsWith('/')) ? [`https://${address}`, `http://${address}`] : [];
  });
}
