/// <reference path="./rule-reader.d.ts" />
import { RULE_READER } from 'virtual:sluice-rule-reader';
import type { RuleFile } from '../../engine/engine-api';
import { rememberFile } from '../../engine/rules/known-files';
import type { RuleFileData } from '../../engine/rules/rule-schema';

const VERSION = 1;

/** What reading and checking the rules came to. It is derived from their texts, and worth nothing without them. */
export interface RuleSnapshot {
  /** Each text that a wake would otherwise parse. */
  texts: { content: string; data: RuleFileData }[];
  /** The files that passed together, each by its place in `texts`. */
  files: { name: string; text: number }[];
  rulesHash: string;
}

interface Sealed {
  version: typeof VERSION;
  json: string;
  /** Covers the code that read the rules too, so another build's record is as void as a damaged one. */
  seal: string;
}

async function sealOf(json: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(json));
  return `${RULE_READER} ${btoa(String.fromCharCode(...new Uint8Array(digest)))}`;
}

/** Undefined if JSON would change a value, as it would YAML's `.inf`. */
export async function sealSnapshot(snapshot: RuleSnapshot): Promise<Sealed | undefined> {
  let isFaithful = true;
  const json = JSON.stringify(snapshot, function (this: Record<string, unknown>, key, value) {
    const isOdd =
      typeof value === 'number' ? !Number.isFinite(value) : value !== this[key] || value instanceof Set;
    if (isOdd || ArrayBuffer.isView(value)) isFaithful = false;
    return value;
  });
  return isFaithful ? { version: VERSION, json, seal: await sealOf(json) } : undefined;
}

/** Undefined unless this build sealed the record and it is whole. Its texts then need no parsing. */
export async function openSnapshot(record: unknown): Promise<RuleSnapshot | undefined> {
  const { version, json, seal } = (record ?? {}) as Partial<Sealed>;
  if (version !== VERSION || typeof json !== 'string' || seal !== (await sealOf(json))) return undefined;
  const snapshot: RuleSnapshot = JSON.parse(json);
  for (const { content, data } of snapshot.texts) rememberFile(content, data);
  return snapshot;
}

/** The hash of the rules, if exactly these files passed. */
export function checkedAs(
  snapshot: RuleSnapshot | undefined,
  files: readonly RuleFile[],
): string | undefined {
  const isSame =
    snapshot?.files.length === files.length &&
    snapshot.files.every(
      ({ name, text }, index) =>
        name === files[index]?.name && snapshot.texts[text]?.content === files[index].content,
    );
  return isSame ? snapshot.rulesHash : undefined;
}
