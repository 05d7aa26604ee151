import type { Engine } from '../engine/engine-api';
import type { findUrls } from '../policy/document/find-urls';
import type { Format, Rendering } from '../policy/document/found-url';
import { type JudgedUrl, judgeRenderings } from '../policy/document/judge-renderings';
import { parseOrExplain } from '../policy/explain-issues';
import { type CaseInput, CaseSchema } from '../policy/verdict/case';
import { caseContext } from '../policy/verdict/judge-case';
import { Lane } from './lane';

type ScanOptions = Pick<CaseInput, 'site' | 'mode' | 'conversation'> & { format?: Format };

/** Nothing but the end of its thread stops a renderer that would take minutes, or all memory. */
const renderers = new Lane<Parameters<typeof findUrls>>('scan-thread.js', { seconds: 30, heapMb: 2048 });

/** Judges a document as one answer: what it loads counts as a set, and its links as clicked. */
export async function scanDocument(
  engine: Engine,
  text: string,
  { format, site, mode, conversation }: ScanOptions,
): Promise<JudgedUrl[]> {
  const setting = parseOrExplain(CaseSchema, { url: '', site, mode, conversation });
  const renderings = (await renderers.run([text, format, setting.site ?? undefined])) as Rendering[];
  return judgeRenderings(renderings, () => caseContext(engine, setting));
}
