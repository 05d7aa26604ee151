import { strToU8, zipSync, zlibSync } from 'fflate';

export const zipOf = (parts: Record<string, string | Uint8Array>) =>
  zipSync(
    Object.fromEntries(
      Object.entries(parts).map(([name, part]) => [name, typeof part === 'string' ? strToU8(part) : part]),
    ),
  );

export const paragraph = (text: string) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

export const docxOf = (body: string, more: Record<string, string | Uint8Array> = {}) =>
  zipOf({ 'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`, ...more });

interface Page {
  lines?: string[];
  /** Dictionaries, as they are written in the file. */
  annotations?: string[];
  /** A compressed content stream, in place of the lines. */
  deflated?: Uint8Array;
}

const FONTS = `/Latin << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>
/Han << /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [
<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /FontDescriptor << /FontName /STSong-Light /Flags 6 >>
/CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 4 >> >> ] >>`;

const shown = (line: string) =>
  /[\u4e00-\u9fff]/.test(line)
    ? `/Han 10 Tf <${Buffer.from(line, 'utf16le').swap16().toString('hex')}> Tj T*`
    : `/Latin 10 Tf (${line}) Tj T*`;

/** Chinese lines use a font that is only named, so they cannot be read without Adobe's character maps. */
export function pdfOf(pages: Page[], trailer = '') {
  const objects = ['<< /Type /Catalog /Pages 2 0 R >>', '', `<< /Font << ${FONTS} >> >>`];
  const add = (object: string) => `${objects.push(object)} 0 R`;
  const kids = pages.map(({ lines = [], annotations = [], deflated }) => {
    const stream = deflated ?? zlibSync(strToU8(`BT 12 TL 20 800 Td ${lines.map(shown).join('\n')} ET`));
    const data = Buffer.from(stream).toString('latin1');
    const contents = add(`<< /Length ${data.length} /Filter /FlateDecode >>\nstream\n${data}\nendstream`);
    const annots = annotations.map((each) => add(`<< /Type /Annot /Rect [0 0 90 20] ${each} >>`)).join(' ');
    return add(
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources 3 0 R /Contents ${contents} /Annots [${annots}] >>`,
    );
  });
  objects[1] = `<< /Type /Pages /Count ${kids.length} /Kids [${kids.join(' ')}] >>`;
  let file = '%PDF-1.7\n';
  const offsets = objects.map((object, at) => {
    const offset = file.length;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(offset).padStart(10, '0')} 00000 n \n`;
  });
  const size = objects.length + 1;
  const table = `xref\n0 ${size}\n0000000000 65535 f \n${offsets.join('')}`;
  const end = `trailer\n<< /Size ${size} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, 'latin1');
}

const noise = (digit: string) => `<${digit.repeat(64)}>`;

export const lockedPdf = () =>
  pdfOf(
    [{ lines: ['Locked'] }],
    `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${noise('a')} /U ${noise('b')} >>`,
  );
