import type { Subject } from '../engine-api';
import type { Evidence } from '../evidence';
import { LIMITS, LimitError } from '../limits';
import { bodyPieces, headerPieces } from '../web/body-pieces';
import { parseTarget, type Target } from '../web/target';
import { allowWorkFor } from '../work';
import { Inspection } from './inspection';
import { report } from './report';
import type { Knowledge } from './scanner';

export interface ReadRequest {
  target: Target;
  inspection: Inspection;
}

/** A `data:` URL's content stays in the browser, so its length is no concern and its type says all. */
const DATA_HEAD = 256;

export function readRequest(subject: Subject, knowledge: Knowledge): ReadRequest {
  const { channel, headers, body } = subject;
  if (typeof subject.url !== 'string') throw new Error('the URL is not text');
  const isLong = subject.url.length > DATA_HEAD;
  const url = isLong && /^data:/i.test(subject.url) ? subject.url.slice(0, DATA_HEAD) : subject.url;
  if (url.length > LIMITS.urlLength) throw new LimitError('urlLength');
  allowWorkFor(url.length + Math.min(body?.data.length ?? 0, LIMITS.bodyLength));
  const facts = {
    channel,
    sourced: subject.sourced === true,
    isWrapped: false,
    isSupplied: subject.sourced && knowledge.sources?.hasUrl(url),
    takesOwnWords: subject.takesOwnWords,
  };
  const target = parseTarget(url, facts, knowledge.site);
  // The URL is not quoted, since errors are stored.
  if (!target) throw new Error('the URL is not valid');
  const inspection = new Inspection(knowledge, { channel });
  inspection.readTarget(target);
  if (headers || body) {
    // No source vouches for what a script adds.
    const composed = { ...target, sourced: false, isSupplied: false };
    if (headers) inspection.readPieces(headerPieces(headers, composed));
    if (body) inspection.readPieces(bodyPieces(body, composed));
  }
  return { target, inspection };
}

export function evidenceOf({ scanner, readable, inner }: Inspection): Evidence {
  return report(
    scanner.hits,
    readable,
    inner.map(({ url }) => url.href),
  );
}
