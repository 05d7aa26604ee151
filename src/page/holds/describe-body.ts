import { MAX_BODY_BYTES } from '../../protocol/body-limit';
import type { Proposal } from '../../protocol/content-routes';

const SLICE = 8192;

/** Reads a body for the engine. One past the limit is marked as such, and never judged by its start. */
export async function describeBody(source: Request | Response): Promise<Proposal['body']> {
  const type = source.headers.get('content-type') ?? undefined;
  const blob = await source.blob();
  if (blob.size === 0) return undefined;
  if (blob.size > MAX_BODY_BYTES) return { type, bytes: '', truncated: true };
  const data = new Uint8Array(await blob.arrayBuffer());
  let bytes = '';
  for (let start = 0; start < data.length; start += SLICE)
    bytes += String.fromCharCode(...data.subarray(start, start + SLICE));
  return { type, bytes };
}
