import { strFromU8, unzipSync } from 'fflate';
import { OFFICE_OPEN_XML, OPEN_DOCUMENT, readProse } from './prose';
import { DOCUMENT_LIMITS, type DocumentText, Unreadable } from './reading';
import { readWorkbook } from './workbook';
import { readXml } from './xml';

const MAX_ENTRIES = 100_000;
const MANIFEST = 'META-INF/manifest.xml';
const OPEN_DOCUMENT_PART = /(?:^|\/)(?:content|styles)\.xml$/;
/** Templates and settings, whose text is the program's own. */
const BOILERPLATE =
  /\/(?:theme|glossary|slideLayouts|slideMasters|notesMasters|handoutMasters|pivotCache)\/|calcChain/;
const OFFICE_PART = /^(?:word|ppt|xl)\/.*\.(?:xml|rels)$/i;
/** Any archive may hold a `content.xml` in some folder, and a binary workbook has its drawings as XML. */
const BODY_PART = /^(?:content|word\/[^/]+|xl\/worksheets\/[^/]+|ppt\/slides\/[^/]+)\.xml$/i;
const WORKBOOK_PART = /^xl\/(?:worksheets\/[^/]+|sharedStrings|styles|workbook)\.xml$/i;

/** Only the parts with text are inflated, and none beyond the size that it declares. */
function unzipText(bytes: Uint8Array): { parts: Map<string, Uint8Array>; isWhole: boolean } {
  let room: number = DOCUMENT_LIMITS.inflatedBytes;
  let entries = 0;
  let isWhole = true;
  const files = unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (++entries > MAX_ENTRIES) throw new Unreadable('too-large');
      const holdsText =
        name === MANIFEST ||
        OPEN_DOCUMENT_PART.test(name) ||
        (OFFICE_PART.test(name) && !BOILERPLATE.test(name));
      if (!holdsText) return false;
      const needed = Math.max(size, originalSize);
      const fits = needed <= room;
      if (fits) room -= needed;
      else isWhole = false;
      return fits;
    },
  });
  const inOrder = new Intl.Collator('en', { numeric: true }).compare;
  return { parts: new Map(Object.entries(files).sort(([a], [b]) => inOrder(a, b))), isWhole };
}

/** A link's address is given to the model with its text. */
function readLinks(bytes: Uint8Array, found: DocumentText): void {
  readXml(bytes, {
    open(_name, { TargetMode, Target, Type }) {
      if (TargetMode === 'External' && Type?.endsWith('/hyperlink')) found.add(`${Target}\n`);
    },
  });
}

/** Reads Word, Excel, PowerPoint and OpenDocument files. */
export function read(bytes: Uint8Array, found: DocumentText): void {
  const { parts, isWhole } = unzipText(bytes);
  const manifest = parts.get(MANIFEST);
  if (manifest && strFromU8(manifest).includes('encryption-data')) throw new Unreadable('encrypted');
  parts.delete(MANIFEST);
  readWorkbook(new Map([...parts].filter(([name]) => WORKBOOK_PART.test(name))), found);
  for (const [name, part] of parts) {
    if (name.endsWith('.rels')) readLinks(part, found);
    else if (!WORKBOOK_PART.test(name))
      readProse(part, OFFICE_PART.test(name) ? OFFICE_OPEN_XML : OPEN_DOCUMENT, found);
  }
  if (!isWhole) throw new Unreadable('too-large');
  if (![...parts.keys()].some((name) => BODY_PART.test(name))) throw new Unreadable('not-text');
  if (!found.text.trim()) throw new Unreadable('scanned');
}
