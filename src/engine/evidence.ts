export const VERDICTS = ['allow', 'ask', 'block'] as const;
export type Verdict = (typeof VERDICTS)[number];

export function strictest(a: Verdict, b: Verdict): Verdict {
  return VERDICTS.indexOf(a) >= VERDICTS.indexOf(b) ? a : b;
}

export const FINDING_KINDS = [
  'secret',
  'personal',
  'term',
  'conversation',
  'shape',
  'host',
  'set',
  'tool',
  'limit',
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];
/** Those that say that something private is in a request. */
export const PRIVATE_KINDS: readonly FindingKind[] = ['secret', 'personal', 'term', 'conversation'];

/** Follows the reason of what was found only in several requests together. */
export const SPLIT_NOTE = ' (split over several requests)';

/** One piece of evidence. It holds none of the private text, so it can be printed. */
export interface Finding {
  rule: string;
  kind: FindingKind;
  /** A noun phrase that completes "This image carries …", such as "text from notes.md". */
  reason: string;
  /** For a log, if `reason` names a file: a name can tell as much as the text. */
  storedReason?: string;
  score: number;
  /** Where it sat, such as "parameter 1" or "host name". */
  place: string;
  /** The decodings that revealed it, outermost first. */
  decodings: string[];
  /** Redacted. */
  excerpt: string;
}

/** Offsets are UTF-16 units into the view's text. */
export interface Mark {
  start: number;
  end: number;
  rule: string;
}

/** Decoded data with the evidence marked. It is NOT redacted: show it to the person, never store it on disk. */
export interface View {
  place: string;
  decodings: string[];
  text: string;
  marks: Mark[];
}

/** What the engine found. Its verdict rests on evidence alone; the policy adds mode, provenance and budget. */
export interface Evidence {
  verdict: Verdict;
  /** From 0 to 1. */
  score: number;
  /** Strongest first. */
  findings: Finding[];
  views: View[];
  /** The http(s) URLs wrapped inside the request, or named in a tool call's arguments. */
  innerUrls: string[];
  /** Why the input could not be judged. The verdict is then `block`. */
  error?: string;
}

export function failedEvidence(cause: unknown): Evidence {
  const error = cause instanceof Error ? cause.message : String(cause);
  return { verdict: 'block', score: 1, findings: [], views: [], innerUrls: [], error };
}

export const NO_EVIDENCE: Evidence = { verdict: 'allow', score: 0, findings: [], views: [], innerUrls: [] };

/** The evidence of both, under the stricter verdict. */
export function joinEvidence(own: Evidence, other: Evidence): Evidence {
  const news = other.findings.filter(({ rule }) => !own.findings.some((known) => known.rule === rule));
  const showsNews = ({ marks }: View): boolean =>
    marks.some((mark) => news.some(({ rule }) => rule === mark.rule));
  return {
    verdict: strictest(own.verdict, other.verdict),
    score: Math.max(own.score, other.score),
    findings: [...own.findings, ...news].sort((a, b) => b.score - a.score),
    views: [...own.views, ...other.views.filter(showsNews)],
    innerUrls: own.innerUrls,
    error: own.error ?? other.error,
  };
}

/** Whether something is blocked for the private data that it carries. */
export function isLeak({ verdict, findings }: Pick<Evidence, 'verdict' | 'findings'>): boolean {
  return verdict === 'block' && findings.some(({ kind }) => PRIVATE_KINDS.includes(kind));
}
