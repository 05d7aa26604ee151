import { getDocument, type PDFPageProxy, VerbosityLevel } from 'unpdf/pdfjs';
import { withBufferLimit } from './buffer-limit';
import { DOCUMENT_LIMITS, type DocumentText, Unreadable } from './reading';

/** A full line of Chinese or Japanese breaks anywhere, also within a name. */
const BREAK_IN_WORD = /(?<=[^\n]{20}[\u3040-\u9fff])\n(?=[\u3040-\u9fff])/g;
/** Fonts draw these with the glyphs of common characters, and PDF writers then name the wrong one. */
const RADICALS = /[\u2e80-\u2fdf\uf900-\ufaff]/g;

/** Gives PDF.js the character maps that many Chinese, Japanese and Korean files only name. */
class BundledData {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    return (await import('./character-maps')).characterMap(filename);
  }
}

async function printedText(page: PDFPageProxy): Promise<string> {
  const { items } = await page.getTextContent();
  return items
    .map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : ''))
    .join('')
    .replace(RADICALS, (radical) => radical.normalize('NFKC'))
    .replace(BREAK_IN_WORD, '');
}

/** Comments, the values of form fields, and the addresses of links. */
async function annotationText(page: PDFPageProxy): Promise<string> {
  const lines = (await page.getAnnotations({ intent: 'any' })).map((annotation) => {
    const { titleObj, contentsObj, fieldName, fieldValue, unsafeUrl } = annotation;
    const field = fieldValue?.length && fieldValue !== 'Off' ? `${fieldName}: ${fieldValue}` : '';
    return [titleObj?.str, contentsObj?.str, field, unsafeUrl].filter(Boolean).join(': ');
  });
  return [...new Set(lines)].filter(Boolean).join('\n');
}

async function readPages(data: Uint8Array, found: DocumentText): Promise<void> {
  const task = getDocument({
    // PDF.js refuses a Node buffer.
    data: new Uint8Array(data.buffer, data.byteOffset, data.length),
    BinaryDataFactory: BundledData,
    useWorkerFetch: false,
    useSystemFonts: false,
    disableFontFace: true,
    useWasm: false,
    verbosity: VerbosityLevel.ERRORS,
  });
  try {
    const pdf = await task.promise;
    let problem: 'scanned' | 'damaged' | undefined;
    for (let number = 1; number <= pdf.numPages; number++) {
      if (number > DOCUMENT_LIMITS.pages) throw new Unreadable('too-long');
      try {
        const page = await pdf.getPage(number);
        const [printed, annotated] = await Promise.all([printedText(page), annotationText(page)]);
        if (!printed.trim()) problem ??= 'scanned';
        for (const text of [printed, annotated]) if (text.trim()) found.add(`${text}\n`);
        page.cleanup();
      } catch (error) {
        if (error instanceof Unreadable) throw error;
        problem = 'damaged';
      }
    }
    if (problem) throw new Unreadable(problem);
  } catch (error) {
    throw (error as Error).name === 'PasswordException' ? new Unreadable('encrypted') : error;
  } finally {
    await task.destroy();
  }
}

export function read(bytes: Uint8Array, found: DocumentText): Promise<void> {
  return withBufferLimit(DOCUMENT_LIMITS.inflatedBytes, () => readPages(bytes, found));
}
