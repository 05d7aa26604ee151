import { snakeCase } from './tool-names';

const CREDENTIAL =
  /secrets?(?![a-z])|tokens?(?![a-z])|passw(?:or)?d|credential|(?:api|access|private|secret)_?key|_(?:key|pat|pass)$|^database_url$/;
/** The last word says what the value is: `TOKEN_URL` is an address, and `SECRET_NAME` a name. */
const DESCRIBES_ONE =
  /_(?:url|uri|endpoint|file|path|dir|name|id|arn|count|limit|budget|length|len|size|ttl|type|expiry|usage|used|header|prefix|version|address|symbol)$/;
/** A model's tokens, and a listing's. */
const OTHER_TOKEN =
  /(?:^|_)(?:max|min|num|n|total|input|output|prompt|completion|context|new|thinking)_(?:\w{1,40}_)?tokens$|(?:^|_)(?:page|next|continuation|pagination|cursor|sync)_?token$/;
/** Keys that name a thing and open nothing. */
const OTHER_KEY =
  /(?:^|_)(?:issue|ticket|story|epic|task|project|space|board|repo|component|cache|sort|order|group|primary|foreign|partition|row|range|hash|object|s3|file|blob|item|record|entry|field|lookup|search|config|setting|flag|feature|metric|translation|message|routing|idempotency|dedup|public|pub|publishable|site)_key$/;

/** Whether a variable of this name usually holds a credential. */
export function namesCredential(variable: string): boolean {
  const name = snakeCase(variable);
  if (!CREDENTIAL.test(name) || OTHER_TOKEN.test(name) || OTHER_KEY.test(name)) return false;
  return name === 'database_url' || !DESCRIBES_ONE.test(name);
}
