import type browser from 'webextension-polyfill';
import type { Channel, RequestBody } from '../../engine/request';
import type { Attempt } from '../../policy/verdict/judge';
import type { Interception } from './floor';
import type { RedirectTracker } from './redirect-tracker';

const CHANNEL_BY_TYPE: Record<string, Channel> = {
  main_frame: 'navigation',
  sub_frame: 'frame',
  stylesheet: 'style',
  script: 'script',
  image: 'image',
  imageset: 'image',
  font: 'font',
  object: 'object',
  object_subrequest: 'object',
  xmlhttprequest: 'fetch',
  ping: 'beacon',
  beacon: 'beacon',
  media: 'media',
  websocket: 'websocket',
};

export interface RequestDetails {
  requestId: string;
  url: string;
  method: string;
  type: string;
  tabId: number;
  frameId: number;
  parentFrameId: number;
  documentId?: string;
}

export type ReportedBody = browser.WebRequest.OnBeforeRequestDetailsTypeRequestBodyType;

export function channelOf(details: Pick<RequestDetails, 'type' | 'method'>): Channel {
  if (details.type === 'main_frame' && details.method !== 'GET') return 'form';
  return CHANNEL_BY_TYPE[details.type] ?? 'other';
}

/** The browser-independent part of an interception. */
export function convertRequest(
  details: RequestDetails,
  body: ReportedBody | undefined,
  redirects: RedirectTracker,
): Omit<Interception, 'site' | 'incognito'> {
  const hop = redirects.hopOf(details.requestId);
  const topLevel = details.type === 'main_frame';
  const request: Attempt = {
    url: details.url,
    method: details.method,
    channel: topLevel && hop?.from?.channel === 'link' ? 'link' : channelOf(details),
    body: convertBody(body),
    redirected: hop?.from?.vouchesForHops,
  };
  const frameId = details.type === 'sub_frame' ? details.parentFrameId : details.frameId;
  // A new frame may not be listed with its document yet, so only the top frame's is looked for later.
  const documentId = !topLevel && details.frameId === 0 ? details.documentId : undefined;
  return {
    tabId: details.tabId,
    frameId,
    documentId,
    askedBy: details.documentId,
    request,
    firstUrl: hop?.firstUrl,
    topLevel,
  };
}

function convertBody(body: ReportedBody | undefined): RequestBody | undefined {
  if (!body) return undefined;
  if (body.formData) {
    const fields = Object.entries(body.formData as unknown as Record<string, unknown[]>).flatMap(
      ([name, values]) =>
        values.map((value) => [
          name,
          typeof value === 'string' ? value : new TextDecoder().decode(value as ArrayBuffer),
        ]),
    );
    return { type: 'application/x-www-form-urlencoded', data: new URLSearchParams(fields).toString() };
  }
  const parts = (body.raw ?? []) as { bytes?: ArrayBuffer; truncated?: boolean }[];
  const data = new Uint8Array(parts.reduce((size, part) => size + (part.bytes?.byteLength ?? 0), 0));
  let offset = 0;
  for (const { bytes } of parts) {
    if (bytes) data.set(new Uint8Array(bytes), offset);
    offset += bytes?.byteLength ?? 0;
  }
  // A file or a stream is reported without its bytes.
  const truncated = body.error !== undefined || parts.some((part) => !part.bytes || part.truncated);
  return data.length > 0 || truncated ? { data, truncated } : undefined;
}
