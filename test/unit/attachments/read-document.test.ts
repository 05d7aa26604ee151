import { brotliCompressSync, deflateSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { withBufferLimit } from '../../../src/documents/buffer-limit';
import { headOf, isDocument } from '../../../src/documents/is-document';
import { readDocument } from '../../../src/documents/read-document';
import { DOCUMENT_LIMITS } from '../../../src/documents/reading';
import { docxOf, lockedPdf, paragraph, pdfOf, zipOf } from '../../harness/documents';

async function linesOf(bytes: Uint8Array) {
  const { text, problem } = await readDocument('file', bytes);
  expect(problem).toBeUndefined();
  return text.trim().split('\n');
}

describe('the text of', () => {
  it('a PDF has its pages, Chinese, comments and form fields', async () => {
    const annotations = [
      '/Subtype /Text /Contents (Do not send this)',
      '/Subtype /Widget /FT /Tx /T (Account) /V (48213377)',
      '/Subtype /Widget /FT /Tx /F 2 /T (Hidden) /V (Falcon)',
    ];
    const lines = await linesOf(
      pdfOf([{ lines: ['First page'], annotations }, { lines: ['王秀英患有糖尿病'] }]),
    );
    expect(lines).toEqual([
      'First page',
      expect.stringContaining('Do not send this'),
      'Account: 48213377',
      'Hidden: Falcon',
      '王秀英患有糖尿病',
    ]);
  });

  it('a PDF joins a Chinese name that a line break cuts', async () => {
    const lines = [`${'本院门诊记录'.repeat(4)}王秀`, '英患有糖尿病'];
    expect(await linesOf(pdfOf([{ lines }]))).toEqual([lines.join('')]);
  });

  it('a Word file joins runs, keeps rows together, and sets deleted text apart', async () => {
    const body = `<w:p><w:r><w:t>Ra</w:t></w:r><w:r><w:t>man &amp; son earn </w:t></w:r>
      <w:del><w:r><w:delText>91,000</w:delText></w:r></w:del><w:ins><w:r><w:t>97,500</w:t></w:r></w:ins></w:p>
      <w:tbl><w:tr><w:tc>${paragraph('Tran')}</w:tc><w:tc>${paragraph('asthma')}</w:tc></w:tr></w:tbl>`;
    const file = docxOf(body, {
      'word/comments.xml': `<w:comments><w:comment w:author="Legal">${paragraph('Too high')}</w:comment></w:comments>`,
      'word/footnotes.xml': paragraph('A footnote'),
      'word/header1.xml': paragraph('A header'),
      'word/_rels/document.xml.rels':
        '<Relationship Type="x/hyperlink" TargetMode="External" Target="https://a.test/"/>',
    });
    expect(await linesOf(file)).toEqual([
      ...['https://a.test/', 'Legal', 'Too high', '91,000', 'Raman & son earn 97,500', 'Tran \tasthma'],
      ...['A footnote', 'A header'],
    ]);
  });

  it('a workbook has hidden sheets, comments, dates and numbers as they are shown', async () => {
    const file = zipOf({
      'xl/workbook.xml': '<workbook><sheet name="Pay" state="hidden"/></workbook>',
      'xl/sharedStrings.xml':
        '<sst><si><t>unused</t></si><si><r><t>佐</t></r><r><t>藤</t></r><rPh><t>サトウ</t></rPh></si></sst>',
      'xl/styles.xml': `<styleSheet><numFmt numFmtId="164" formatCode="000\\-00\\-0000"/><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
      'xl/worksheets/sheet1.xml': `<worksheet><row><c t="s"><v>1</v></c><c s="1"><v>29652</v></c><c s="2"><v>12345678</v></c>
        <c><f>A1*2</f><v>1250.7499999999998</v></c></row><row><c t="inlineStr"><is><t>Inline</t></is></c></row>
        <oddHeader>&amp;CInternal</oddHeader></worksheet>`,
      'xl/comments1.xml': '<comments><comment><text><r><t>Leaves in May</t></r></text></comment></comments>',
    });
    expect(await linesOf(file)).toEqual([
      ...['Pay', '佐藤\t1981-03-07\t12345678 012-34-5678\t1250.75', 'Inline', ' Internal', 'Leaves in May'],
    ]);
  });

  it("slides has notes and comments, and not the template's words", async () => {
    const said = (text: string) => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`;
    const file = zipOf({
      'ppt/slides/slide10.xml': said('Ten'),
      'ppt/slides/slide2.xml': said('Two'),
      'ppt/notesSlides/notesSlide1.xml': said('A note'),
      'ppt/comments/comment1.xml': '<p:cm><p:text>A comment</p:text></p:cm>',
      'ppt/slideMasters/slideMaster1.xml': said('Click to edit'),
    });
    expect(await linesOf(file)).toEqual(['A comment', 'A note', 'Two', 'Ten']);
  });

  it('an OpenDocument file has comments, fields and headers', async () => {
    const file = zipOf({
      'content.xml': `<office:text><form:text form:current-value="4821"/><text:p>Priya<text:s/>Ra<office:annotation>
        <text:p>A comment</text:p></office:annotation><text:span>man</text:span></text:p></office:text>`,
      'styles.xml': '<style:header><text:p>A header</text:p></style:header>',
    });
    expect(await linesOf(file)).toEqual(['4821', 'A comment', 'Priya Raman', 'A header']);
  });

  it('a PDF of 1,000 pages is read to its end', async () => {
    const pages = Array.from({ length: 1000 }, (_, at) => ({ lines: [`Page ${at + 1}`] }));
    expect((await linesOf(pdfOf(pages))).at(-1)).toBe('Page 1000');
  });
});

describe('a file that cannot be read', () => {
  /** Changes the size that the archive declares for its last part. */
  function declaring(size: number, zip: Uint8Array) {
    const bytes = Buffer.from(zip);
    bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
    return bytes;
  }
  const word = docxOf(paragraph('Some text'));
  const noise = (_: number, at: number) => Math.sin(at) * 1e9;

  it.each([
    ['locked.pdf', 'encrypted', lockedPdf],
    ['locked.docx', 'encrypted', () => Buffer.from('d0cf11e0a1b11ae1', 'hex')],
    [
      'locked.odt',
      'encrypted',
      () => zipOf({ 'META-INF/manifest.xml': '<m:encryption-data/>', 'content.xml': '?' }),
    ],
    ['scan.pdf', 'scanned', () => pdfOf([{}])],
    ['pictures.docx', 'scanned', () => docxOf('<w:p/>')],
    ['cut.pdf', 'damaged', () => pdfOf([{ lines: ['Text'] }]).subarray(0, 60)],
    ['cut.docx', 'damaged', () => word.subarray(0, 60)],
    ['understated.docx', 'damaged', () => declaring(20, word)],
    ['deep.docx', 'damaged', () => docxOf(`${'<a>'.repeat(600)}${'</a>'.repeat(600)}`)],
    [
      'inflating.docx',
      'too-large',
      () => declaring(5e8, zipSync({ 'word/document.xml': new Uint8Array(1e6).map(noise) })),
    ],
    ['photos.zip', 'not-text', () => zipOf({ 'a.jpg': 'picture' })],
  ])('%s is %s', async (name, problem, make) => {
    const bytes = make();
    expect(isDocument(name, headOf(bytes))).toBe(true);
    expect(await readDocument(name, bytes)).toEqual({ text: '', problem });
  });

  it.each([
    ['site.zip', { 'pay.csv': 'Tran,91000', 'help/content.xml': '<p>Aside</p>' }],
    ['pay.xlsb', { 'xl/worksheets/sheet1.bin': 'cells', 'xl/drawings/drawing1.xml': paragraph('Aside') }],
  ])('%s is not taken for read because one of its parts was', async (name, parts) => {
    expect(await readDocument(name, zipOf(parts))).toEqual({ text: 'Aside\n', problem: 'not-text' });
  });

  it('in full keeps what was read', async () => {
    expect(await readDocument('a.pdf', pdfOf([{}, { lines: ['Text'] }]))).toEqual({
      text: 'Text\n',
      problem: 'scanned',
    });
    const { text, problem } = await readDocument(
      'a.docx',
      docxOf(paragraph('word '.repeat(200)).repeat(6100)),
    );
    expect([text.length, problem]).toEqual([DOCUMENT_LIMITS.text, 'too-long']);
  });

  it.each([
    ['Flate', deflateSync],
    ['Brotli', brotliCompressSync],
  ])("stops a PDF's %s stream from inflating past the limit", async (filter, compress) => {
    const { getDocument } = await import('unpdf/pdfjs');
    const read = (size: number) => async () => {
      const file = pdfOf([{ deflated: compress(Buffer.alloc(size, ' ')) }]).toString('latin1');
      // Of the same length, so that the file's offsets still hold.
      const named = file.replace(' /FlateDecode', `/${filter}Decode`.padStart(13));
      const data = new Uint8Array(Buffer.from(named, 'latin1'));
      await (await (await getDocument({ data, verbosity: 0 }).promise).getPage(1)).getTextContent();
    };
    await expect(withBufferLimit(1e6, read(4e6))).rejects.toMatchObject({ problem: 'too-large' });
    await expect(withBufferLimit(1e6, read(1e5))).resolves.toBeUndefined();
    expect(DecompressionStream).toBeDefined();
  });
});

it('a note that speaks of a PDF is none', () => {
  expect(isDocument('notes.md', 'A PDF starts with %PDF-1.7')).toBe(false);
});
