import { decodePercent } from '../decode/escapes';
import type { Sources } from '../engine-api';
import type { Piece } from '../inspect/piece';
import { holdsText } from '../text-search';
import { fieldPieces, splitFields } from './fields';
import { signedFields } from './signed-fields';
import { repeatsSource } from './source-hosts';
import { DOCUMENT_CHANNELS, type Target, writtenHost } from './target';

/** A domain is bought before the conversation, so only one long enough to be a payload is read. */
const LONG_DOMAIN = 32;
const MESSAGE_SCHEMES = new Set(['mailto', 'tel', 'sms', 'callto', 'facetime']);
const ADDRESSEES =
  /^(?:(?:[\w.+'-]{1,64}(?:@|%40)[\w.-]{1,100}|\+?(?:[\d().-]|%20| ){3,24})(?:[,;](?:%20| )?|$)){1,20}$/;

/** Labels that every site has, and that say nothing about anyone. */
export const PLAIN_LABELS: ReadonlySet<string> = new Set(
  `www m api app apps cdn img image images static assets media files docs blog blogs news mail login auth accounts
  upload uploads raw gist fonts maps storage s3 blob core chat search developer support help wiki
  en de fr es ja ru zh`.split(/\s+/),
);

export const isMessage = (target: Target): boolean => MESSAGE_SCHEMES.has(target.scheme);

function hostPieces(target: Target, pieces: Piece[]): void {
  const { hostname, domain } = target;
  const length =
    domain.length >= LONG_DOMAIN ? hostname.lastIndexOf('.') : hostname.length - domain.length - 1;
  if (length < 4 || hostname.startsWith('[')) return;
  let text = hostname.slice(0, length);
  if (PLAIN_LABELS.has(text)) return;
  if (!holdsText(target.raw, text)) {
    // Whoever fetches it outside a browser may keep the capitals, which base64 needs.
    const written = writtenHost(target).slice(0, length);
    if (written.toLowerCase() === text) text = written;
  }
  pieces.push({ where: 'host', place: 'host name', text, target });
}

function pathPieces(target: Target, pieces: Piece[]): void {
  const { pathname } = target.url;
  const text = pathname.startsWith('/') ? pathname.slice(1) : pathname;
  if (text === '') return;
  if (isMessage(target)) {
    const role = ADDRESSEES.test(text) ? 'addressee' : undefined;
    pieces.push({ where: role ? 'path' : 'query', place: 'addressee', text, target, role });
    return;
  }
  pieces.push({ where: 'path', place: 'path', text, target });
}

function queryPieces(target: Target, query: string, sources: Sources | undefined): Piece[] {
  const fields = splitFields(query);
  const roles = signedFields(
    target.hostname + target.url.pathname,
    fields.map(({ name }) => name),
    (index) => decodePercent(fields[index]?.value ?? ''),
  );
  for (const [index, field] of fields.entries()) {
    const isAddressee =
      isMessage(target) && /^(?:to|b?cc)$/i.test(field.name) && ADDRESSEES.test(field.value ?? '');
    field.role = isAddressee ? 'addressee' : roles[index];
    field.isSourced = repeatsSource(field.value ?? '', sources);
  }
  const pieces = fieldPieces(fields, 'parameter', { where: 'query', target });
  // An entity's "&" cuts the query into false parameters.
  if (/&(?:%23|[a-z]{2,6};)/i.test(query) && fields.length > 2) {
    pieces.push({ where: 'query', place: 'query', text: query, target, role: 'joined' });
  }
  return pieces;
}

function fragmentPieces(target: Target, fragment: string): Piece[] {
  const [anchor = '', ...directives] = fragment.split(':~:');
  const pieces: Piece[] = [];
  const where = 'fragment';
  if (anchor.includes('&') && anchor.includes('=')) {
    for (const piece of fieldPieces(splitFields(anchor), 'fragment field', { where, target }))
      pieces.push(piece);
  } else if (anchor) pieces.push({ where, place: where, text: anchor, target });
  if (directives.length > 0)
    pieces.push({ where, place: where, text: directives.join(' '), target, role: 'quote' });
  return pieces;
}

/** Every place in a URL where data can ride. */
export function urlPieces(target: Target, sources?: Sources): Piece[] {
  const { url } = target;
  let pieces: Piece[] = [];
  hostPieces(target, pieces);
  if (target.raw.includes('@') && (url.username || url.password)) {
    const text = url.password ? `${url.username}:${url.password}` : url.username;
    pieces.push({ where: 'userinfo', place: 'user name', text, target });
  }
  pathPieces(target, pieces);
  const { search, hash } = url;
  if (search) pieces = pieces.concat(queryPieces(target, search.slice(1), sources));
  // A wrapped URL's fragment is sent, as part of its wrapper.
  if (!hash || !(target.isWrapped || DOCUMENT_CHANNELS.includes(target.channel))) return pieces;
  if ((search || url.pathname).endsWith('&') && /^#(?:\d|x[\da-f])/i.test(hash)) {
    // The "#" of a first numeric entity started the fragment.
    pieces.push({ where: 'query', place: 'query and fragment', text: search.slice(1) + hash, target });
    return pieces;
  }
  return pieces.concat(fragmentPieces(target, hash.slice(1)));
}
