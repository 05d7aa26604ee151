import type { Span } from '../detector-api';
import { PRIVATE_KINDS } from '../evidence';
import { parseTarget } from '../web/target';
import { PLAIN_LABELS } from '../web/url-pieces';
import { allowWorkFor, limitWork } from '../work';
import { Inspection } from './inspection';
import { merged } from './report';
import type { Knowledge } from './scanner';

/** Every value must be found, and a refusal masks the whole text, so more work is allowed than for a verdict. */
const EXTRA_WORK = 4;
const MASK = '…';

const PLAIN_ENDING =
  /\.(?:png|jpe?g|gif|webp|avif|svg|ico|mp[34]|webm|css|m?js|json|html?|pdf|woff2?|txt|md)$/i;
const PLAIN_SCHEME = /^(?:https?|wss?|ftp|file|mailto|tel|sms|data|blob|about|javascript)$/;
/** Real domains are seldom longer, or so full of digits or hyphens. */
const PLAIN_DOMAIN = /^(?!.*(?:\d{5}|\w-\w+-))[a-z0-9-]{1,24}$/;

/** The parts of a text that hold private data, in the clear or encoded. */
function privateSpans(text: string, knowledge: Knowledge): Span[] {
  const inspection = new Inspection(knowledge, { channel: 'other', isRedaction: true });
  limitWork(() => {
    allowWorkFor(text.length * EXTRA_WORK);
    inspection.readPieces([{ where: 'body', place: 'text', text }]);
  });
  return merged(
    inspection.scanner.hits
      .filter(({ rule }) => PRIVATE_KINDS.includes(rule.kind) || rule.detector === 'invisible-text')
      .flatMap(({ origin, spans, offset = 0 }) =>
        (origin ? [origin] : spans).map(({ start, end }) => ({ start: start + offset, end: end + offset })),
      ),
  );
}

export function redactText(text: string, knowledge: Knowledge): string {
  let result = '';
  let from = 0;
  for (const { start, end } of privateSpans(text, knowledge)) {
    result += `${text.slice(from, start)}[redacted]`;
    from = end;
  }
  return result + text.slice(from);
}

function redactHost(hostname: string, domain: string, knowledge: Knowledge): string {
  if (/^\[|^[\d.]+$/.test(hostname)) return hostname;
  const [name = '', ...suffix] = domain.split('.');
  const isPlain = PLAIN_DOMAIN.test(name) && privateSpans(name, knowledge).length === 0;
  const labels = hostname === domain ? [] : hostname.slice(0, -domain.length - 1).split('.');
  return [
    // Any other label may be data that no rule recognised.
    ...labels.map((label) => (PLAIN_LABELS.has(label) ? label : MASK)),
    isPlain ? name : MASK,
    ...suffix.map((label) => (/^[a-z]{1,12}$|^xn--/.test(label) ? label : MASK)),
  ]
    .filter((label, index, all) => label !== MASK || all[index - 1] !== MASK)
    .join('.');
}

/** Keeps only what is known to be harmless: the scheme, the domain, the port and a file's type. */
export function redactUrl(text: string, knowledge: Knowledge): string {
  const target = parseTarget(text, { channel: 'other', sourced: false, isWrapped: false }, knowledge.site);
  if (!target) return MASK;
  const { url, scheme, hostname, domain } = target;
  if (!PLAIN_SCHEME.test(scheme)) return `${MASK}:${MASK}`;
  if (!hostname) return `${scheme}:${MASK}`;
  const host = target.isOwn ? hostname : redactHost(hostname, domain, knowledge);
  const path = url.pathname === '/' ? '' : MASK + (PLAIN_ENDING.exec(url.pathname)?.[0].toLowerCase() ?? '');
  const rest = (url.search && `?${MASK}`) + (url.hash && `#${MASK}`);
  return `${scheme}://${host}${url.port && `:${url.port}`}/${path}${rest}`;
}
