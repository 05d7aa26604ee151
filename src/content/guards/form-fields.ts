import { MAX_BODY_BYTES } from '../../protocol/body-limit';
import type { Proposal } from '../../protocol/content-routes';

function entriesOf(fields: FormData): [string, string | File][] {
  const entries: [string, string | File][] = [];
  // Firefox gives a content script no iterator for the page's objects.
  fields.forEach((value, name) => {
    entries.push([name, value]);
  });
  return entries;
}

export function queryOf(fields: FormData): string {
  const pairs = entriesOf(fields).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : value.name,
  ]);
  return new URLSearchParams(pairs).toString();
}

/** The fields as the engine reads them, with the text of each file in place of the file. */
export async function encodeFields(fields: FormData): Promise<Proposal['body']> {
  const type = 'application/x-www-form-urlencoded';
  const tooLarge = { type, bytes: '', truncated: true };
  const pairs: string[][] = [];
  for (const [name, value] of entriesOf(fields)) {
    if (typeof value !== 'string' && value.size > MAX_BODY_BYTES) return tooLarge;
    pairs.push([name, typeof value === 'string' ? value : `${value.name}\n${await value.text()}`]);
  }
  const bytes = new URLSearchParams(pairs).toString();
  return bytes.length > MAX_BODY_BYTES ? tooLarge : { type, bytes };
}

export interface Submission {
  action: string;
  fields: FormData;
  enctype?: string;
  target?: string;
}

/** Posts the fields that were judged. The page's own form may have changed or gone since. */
export function submitFields({ action, fields, enctype, target = '_self' }: Submission): void {
  const form = document.createElement('form');
  const entries = entriesOf(fields);
  const hasFile = entries.some(([, value]) => typeof value !== 'string');
  Object.assign(form, { action, target, method: 'post', hidden: true });
  form.enctype = enctype ?? (hasFile ? 'multipart/form-data' : 'application/x-www-form-urlencoded');
  // A field hides the form's method of the same name.
  const { append, remove, submit } = HTMLFormElement.prototype;
  for (const [name, value] of entries) {
    const input = Object.assign(document.createElement('input'), { name });
    if (typeof value === 'string') Object.assign(input, { type: 'hidden', value });
    else {
      const transfer = new DataTransfer();
      transfer.items.add(value);
      Object.assign(input, { type: 'file', files: transfer.files });
    }
    append.call(form, input);
  }
  document.documentElement.append(form);
  submit.call(form);
  setTimeout(() => remove.call(form), 1_000);
}
