import * as v from 'valibot';
import browser from 'webextension-polyfill';
import { canonicalJson } from '../../policy/audit/audit-chain';
import { messageOf } from '../../policy/explain-issues';
import { failClosed, type ManagedPolicy, NO_POLICY, parseManagedPolicy } from '../../policy/settings/managed';
import { readValidState, writeState } from '../storage/state-database';

const RECORD = 'last-policy';
const RecordSchema = v.object({ version: v.literal(1), fields: v.record(v.string(), v.unknown()) });
const PATIENCE_MS = 50;

const listeners: (() => void)[] = [];
let hasAnswered = false;

/**
 * Never rejects. A policy that cannot be read comes back with a `problem`, and at its strictest.
 *
 * For about five seconds after its start Chromium does not answer, policy or not, and every request would wait
 * that long. The policy last seen stands in meanwhile, and the listeners hear if it turns out to differ.
 *
 * The policy's rules are read only once `ruleCache` is there.
 */
export async function readManagedPolicy(ruleCache?: Promise<void>): Promise<ManagedPolicy> {
  const current = askBrowser(ruleCache);
  if (hasAnswered) return current;
  const prompt = await Promise.race([
    current,
    new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS)),
  ]);
  if (prompt) return prompt;
  await ruleCache;
  if (hasAnswered) return current;
  const standIn = parseManagedPolicy(await lastSeen());
  void current.then((policy) => {
    if (canonicalJson(policy) !== canonicalJson(standIn)) for (const listener of listeners) listener();
  });
  return standIn;
}

/** Call this synchronously at start, so that a change wakes the worker. Firefox reads policy only at its start. */
export function onManagedPolicyChanged(listener: () => void): void {
  listeners.push(listener);
  browser.storage.onChanged.addListener((_changes, area) => {
    if (area === 'managed') listener();
  });
}

async function askBrowser(ruleCache?: Promise<void>): Promise<ManagedPolicy> {
  try {
    const fields = await browser.storage.managed.get().catch((error: unknown) => {
      // Where Chromium answers with an empty object, Firefox rejects.
      if (/manifest not found/i.test(messageOf(error))) return {};
      throw error;
    });
    remember(fields).catch(console.error);
    hasAnswered = true;
    await ruleCache;
    return parseManagedPolicy(fields);
  } catch (error) {
    hasAnswered = true;
    return failClosed(NO_POLICY, messageOf(error));
  }
}

async function lastSeen(): Promise<Record<string, unknown>> {
  return (await readValidState(RECORD, RecordSchema))?.fields ?? {};
}

async function remember(fields: Record<string, unknown>): Promise<void> {
  if (canonicalJson(fields) !== canonicalJson(await lastSeen()))
    await writeState(RECORD, { version: 1, fields });
}
