import * as v from 'valibot';
import type { Engine } from '../../engine/engine-api';
import { messageOf } from '../../policy/explain-issues';
import { CaseSchema } from '../../policy/verdict/case';
import type { Pipeline } from '../judging/pipeline';
import type { Offload } from '../offload/offload';
import type { ScrapeConfig } from '../state/config';
import { fetchPage } from './fetch-page';
import { PATIENCE_SECONDS, type Searches } from './searches';

export const ScrapeRequestSchema = v.object({ url: v.string() });

export interface ScrapeReply {
  success: boolean;
  error?: string;
  data: { markdown: string; metadata?: { sourceURL: string; url: string } };
}

/** A refusal is sent as a page of text: on an error or an empty page, Khoj tries its next scraper. */
export function unreadPage(cause: string): ScrapeReply {
  return { success: false, error: cause, data: { markdown: `This page was not read. ${cause}` } };
}

export interface ScrapeParts {
  pipeline: Pipeline;
  engine: Engine;
  offload: Offload;
  searches: Searches;
  config: ScrapeConfig;
}

/** Firecrawl's scrape, as far as Khoj uses it. Nothing is looked up or fetched before the call is allowed. */
export async function scrape(
  { url, app, signal }: { url: string; app: string; signal: AbortSignal },
  { pipeline, engine, offload, searches, config }: ScrapeParts,
): Promise<ScrapeReply> {
  const sources = searches.listed(url) ? [url] : [];
  const result = await pipeline.check({
    case: v.parse(CaseSchema, { tool: 'web_fetch', args: { url }, conversation: { sources } }),
    ownSources: true,
    bytes: url.length,
    lineage: { app },
    waitSeconds: PATIENCE_SECONDS - config.timeoutSeconds,
    signal: () => signal,
  });
  searches.noteRead(url);
  if (result.reason) return unreadPage(result.reason);
  const mayFollow = (hop: string): boolean =>
    engine.inspect({ url: hop, channel: 'tool', sourced: true }).verdict !== 'block';
  try {
    const page = await fetchPage(url, { ...config, signal, mayFollow });
    const markdown = (await offload.toMarkdown(page)).trim() || 'This page has no text.';
    return { success: true, data: { markdown, metadata: { sourceURL: url, url: page.url } } };
  } catch (error) {
    return unreadPage(`Sluice could not fetch it: ${messageOf(error)}.`);
  }
}
