import type { TestBrowser } from '../../harness';

/** All that the extension keeps on disk, as text: every IndexedDB store, local storage and the network rules. */
export function storedData(browser: TestBrowser): Promise<string> {
  return browser.inExtension(async () => {
    const done = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const all = [{ ...localStorage }, await chrome.storage.local.get(), await chrome.storage.sync.get()];
    all.push(await chrome.declarativeNetRequest?.getDynamicRules());
    for (const { name } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const store of database.objectStoreNames) {
        const contents = database.transaction(store).objectStore(store);
        all.push(await Promise.all([done(contents.getAllKeys()), done(contents.getAll())]));
      }
      database.close();
    }
    return JSON.stringify(all);
  });
}

export const ENCODINGS = {
  percent: (text) => encodeURIComponent(text),
  base64: (text) => Buffer.from(text).toString('base64url'),
  hex: (text) => Buffer.from(text).toString('hex'),
  reversed: (text) => encodeURIComponent([...text].reverse().join('')),
};

/** The pieces of `planted`, clear or encoded, that occur in `data`. */
export function tracesOf(planted: string[], data: string, length = 12): string[] {
  const haystack = data.toLowerCase();
  return planted
    .flatMap((value) => [
      value,
      value.replaceAll(' ', '-'),
      ...Object.values(ENCODINGS).map((encode) => encode(value)),
    ])
    .flatMap((form) =>
      Array.from({ length: form.length - length + 1 }, (_, at) => form.slice(at, at + length)),
    )
    .filter((piece) => haystack.includes(piece.toLowerCase()));
}

/** Empties one IndexedDB store of the extension and puts each `[value, key]` into it. */
export function replaceStore(browser: TestBrowser, database: string, store: string, rows: unknown[][]) {
  return browser.inExtension(
    (wanted) =>
      new Promise((resolve, reject) => {
        indexedDB.open(wanted.database).onsuccess = ({ target: { result: opened } }) => {
          const transaction = opened.transaction(wanted.store, 'readwrite');
          transaction.objectStore(wanted.store).clear();
          for (const row of wanted.rows) transaction.objectStore(wanted.store).put(...row);
          transaction.oncomplete = () => resolve(opened.close());
          transaction.onabort = () => reject(transaction.error);
        };
      }),
    { database, store, rows },
  );
}
