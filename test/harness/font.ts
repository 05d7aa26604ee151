import { readFileSync } from 'node:fs';
import type { Reply } from './routes';

/** A real font, from the maths renderer that Mermaid brings along. */
export const FONT: Reply = {
  headers: { 'content-type': 'font/woff2' },
  body: readFileSync(
    new URL('../../node_modules/katex/dist/fonts/KaTeX_SansSerif-Regular.woff2', import.meta.url),
  ),
};
