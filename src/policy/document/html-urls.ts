import { type DefaultTreeAdapterTypes, parse } from 'parse5';
import type { Channel } from '../../engine/request';
import { parseUrl } from '../address';
import { cssUrls } from './css-urls';
import { type FoundUrl, matchUrls } from './found-url';

type Element = DefaultTreeAdapterTypes.Element;

/** By `element attribute`. An attribute alone stands for every element that is not listed. */
const CHANNEL_OF = new Map<string, Channel>([
  ['src', 'image'],
  ['background', 'image'],
  ['poster', 'image'],
  ['href', 'link'],
  ['image href', 'image'],
  ['feImage href', 'image'],
  ['use href', 'image'],
  ['video src', 'media'],
  ['audio src', 'media'],
  ['source src', 'media'],
  ['track src', 'media'],
  ['iframe src', 'frame'],
  ['frame src', 'frame'],
  ['embed src', 'object'],
  ['object data', 'object'],
  ['script src', 'script'],
  ['script href', 'script'],
  ['form action', 'form'],
  ['formaction', 'form'],
]);
/** Values of `rel` that describe a page and load nothing. */
const INERT_RELATION = /^(?:canonical|alternate|author|license|help|me|prev|search)$/i;
const SRCSET_CANDIDATE = /([^\s,](?:\S*[^\s,])?)(?:,+|\s[^,]*|$)/g;
/** A script is not run, so only the addresses that it spells out are found. */
const URL_IN_SCRIPT = /["'`]((?:https?|wss?):\/\/[^\s"'`]+)/gi;
const MAX_FRAME_DEPTH = 8;
/** A `<base>` becomes part of every relative address. */
const MAX_BASE_CHARACTERS = 16_000_000;

function attribute(element: Element, name: string): string {
  return element.attrs.find((candidate) => candidate.name === name)?.value.trim() ?? '';
}

function channelOf(element: Element, name: string): Channel | undefined {
  if (element.tagName === 'base') return undefined;
  if (element.tagName === 'link' && name === 'href') {
    const relation = attribute(element, 'rel');
    if (INERT_RELATION.test(relation)) return undefined;
    return /stylesheet/i.test(relation) ? 'style' : /icon/i.test(relation) ? 'image' : 'other';
  }
  return CHANNEL_OF.get(`${element.tagName} ${name}`) ?? CHANNEL_OF.get(name);
}

function attributeUrls(
  element: Element,
  name: string,
  value: string,
  line: number,
  depth: number,
): FoundUrl[] {
  const channel = channelOf(element, name);
  if (channel) return [{ url: value, channel, line }];
  if (name.endsWith('srcset')) return matchUrls(value, SRCSET_CANDIDATE, 'image', line);
  if (name === 'ping' || name === 'attributionsrc') return matchUrls(value, /(\S+)/g, 'beacon', line);
  if (name === 'srcdoc') return htmlUrls(value, line, depth + 1);
  if (name.startsWith('on')) return matchUrls(value, URL_IN_SCRIPT, 'fetch', line);
  if (name === 'content' && attribute(element, 'http-equiv').toLowerCase() === 'refresh') {
    return matchUrls(
      value,
      /^[\s\d.]*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]+)|'([^']+)|(.+))/gis,
      'navigation',
      line,
    );
  }
  return /^(?:style|fill|stroke|filter|mask|clip-path|cursor|marker.*)$/.test(name)
    ? cssUrls(value, line)
    : [];
}

/** The document as each kind of browser would parse it. */
function treesOf(html: string): DefaultTreeAdapterTypes.Node[] {
  const tree = (text: string, scriptingEnabled: boolean): DefaultTreeAdapterTypes.Node =>
    parse(text, { sourceCodeLocationInfo: true, scriptingEnabled });
  return [
    // With scripting off, <noscript> holds elements. With it on, it holds text up to the first </noscript>.
    tree(html, false),
    ...(/<noscript/i.test(html) ? [tree(html, true)] : []),
    // parse5 drops an image inside <select>, which newer browsers keep.
    ...(/<select/i.test(html) ? [tree(html.replace(/<select(?=[\s/>])/gi, '<span'), false)] : []),
  ];
}

/** The URLs in HTML that a page puts inside its body, where a tag such as <frameset> has no effect. */
export function fragmentUrls(html: string, firstLine = 1): FoundUrl[] {
  return htmlUrls(`<body>${html}`, firstLine);
}

/** The URLs in HTML that starts on `firstLine`. Relative ones are resolved only by the document's `<base>`. */
export function htmlUrls(html: string, firstLine = 1, depth = 0): FoundUrl[] {
  if (depth > MAX_FRAME_DEPTH)
    throw new Error(`frames are nested deeper than the limit of ${MAX_FRAME_DEPTH}`);
  const found: FoundUrl[][] = [];
  let base = '';
  const open = treesOf(html).reverse();
  for (let node = open.pop(); node; node = open.pop()) {
    const lineOf = (place?: { startLine: number } | null): number => firstLine + (place?.startLine ?? 1) - 1;
    if ('value' in node) {
      const [parent, line] = [node.parentNode?.nodeName, lineOf(node.sourceCodeLocation)];
      if (parent === 'style') found.push(cssUrls(node.value, line));
      if (parent === 'script') found.push(matchUrls(node.value, URL_IN_SCRIPT, 'fetch', line));
    }
    if ('attrs' in node) {
      if (node.tagName === 'base') base ||= attribute(node, 'href');
      const place = node.sourceCodeLocation;
      for (const { name, value } of node.attrs) {
        found.push(attributeUrls(node, name, value, lineOf(place?.attrs?.[name] ?? place), depth));
      }
    }
    const parent = 'content' in node ? node.content : node;
    if ('childNodes' in parent) for (const child of parent.childNodes.toReversed()) open.push(child);
  }
  const baseUrl = parseUrl(base.replace(/^\/\//, 'https://'))?.href;
  const urls = found.flat();
  if (urls.length * (baseUrl?.length ?? 0) > MAX_BASE_CHARACTERS)
    throw new Error(`its <base> adds more than the limit of ${MAX_BASE_CHARACTERS} characters to its URLs`);
  return urls.map((each) =>
    baseUrl ? { ...each, url: parseUrl(each.url, baseUrl)?.href ?? each.url } : each,
  );
}
