import * as v from 'valibot';
import { FINDING_KINDS, VERDICTS } from '../engine/evidence';
import { DefinitionReviewSchema } from '../policy/tools/definition-review';
import { GateCallSchema } from '../policy/tools/gate-call';
import { BASES } from '../policy/verdict/decision';

export const LINK_PATH = '/v1/link';
/** Short enough to keep a browser from putting the extension's background to sleep, which takes 30 s. */
export const PING_MS = 10_000;

const id = v.string();
const verdict = v.picklist(VERDICTS);
const basis = v.picklist(BASES);

const FindingSchema = v.object({
  rule: v.string(),
  kind: v.picklist(FINDING_KINDS),
  storedReason: v.optional(v.string()),
  reason: v.string(),
  score: v.number(),
  place: v.string(),
  decodings: v.array(v.string()),
  excerpt: v.string(),
});

const FoundRuleSchema = v.pick(FindingSchema, ['rule', 'kind', 'score']);
export type FoundRule = v.InferOutput<typeof FoundRuleSchema>;
const rules = v.optional(v.array(FoundRuleSchema));

const ViewSchema = v.object({
  place: v.string(),
  decodings: v.array(v.string()),
  text: v.string(),
  marks: v.array(v.object({ start: v.number(), end: v.number(), rule: v.string() })),
});

/** What the gate holds against a call, which the extension cannot see for itself or may not waive. */
const GateDecisionSchema = v.object({
  verdict,
  basis,
  score: v.number(),
  findings: v.array(FindingSchema),
  views: v.array(ViewSchema),
  error: v.optional(v.string()),
});
export type GateDecision = v.InferOutput<typeof GateDecisionSchema>;

/** Each call goes: `judge`, `judged`, perhaps `hold` and `answer`, and always `settled`. */
export const FromGateSchema = v.variant('type', [
  /** `credential` is sent once, in answer to a pairing code. */
  v.object({ type: v.literal('welcome'), credential: v.optional(v.string()) }),
  v.object({ type: v.literal('ping') }),
  /** All that stand, in place of those sent before. */
  v.object({ type: v.literal('reviews'), reviews: v.array(DefinitionReviewSchema) }),
  v.object({
    type: v.literal('judge'),
    id,
    call: GateCallSchema,
    objection: v.optional(GateDecisionSchema),
    /** The gate has an adjudicator, and wants the call redacted for it. */
    redact: v.boolean(),
  }),
  v.object({ type: v.literal('hold'), id, waitMs: v.number(), note: v.optional(v.string()) }),
  v.object({
    type: v.literal('settled'),
    id,
    allowed: v.boolean(),
    basis,
    note: v.optional(v.string()),
    error: v.optional(v.string()),
  }),
]);
export type FromGate = v.InferOutput<typeof FromGateSchema>;

/** No message carries conversation text, nor more of the evidence than its rules' names. */
export const FromBrowserSchema = v.variant('type', [
  /** Says nothing; being able to seal it is the proof. */
  v.object({ type: v.literal('prove') }),
  /** Sent on connecting, on a change, and in answer to a ping. */
  v.object({ type: v.literal('state'), lockdown: v.boolean() }),
  v.object({
    type: v.literal('judged'),
    id,
    verdict,
    basis,
    destination: v.string(),
    redacted: v.optional(v.string()),
    rules,
    /** It was judged with the text of its own conversation. */
    followed: v.optional(v.boolean()),
  }),
  v.object({ type: v.literal('answer'), id, allowed: v.boolean(), basis, rules }),
  v.object({ type: v.literal('reviewed'), review: id, accepted: v.boolean() }),
  v.object({ type: v.literal('unpair') }),
]);
export type FromBrowser = v.InferOutput<typeof FromBrowserSchema>;

/** Crockford's base 32: no I, L, O or U. */
const CODE_LETTERS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
/** 80 bits, since a program that squats on the port gets one sealed message to test guesses against. */
const CODE_LENGTH = 16;

export interface PairingCode {
  port: number;
  secret: string;
}

export function newPairingSecret(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(CODE_LENGTH));
  return Array.from(bytes, (byte) => CODE_LETTERS[byte % CODE_LETTERS.length]).join('');
}

export function formatPairingCode({ port, secret }: PairingCode): string {
  return [port, ...(secret.match(/.{4}/g) ?? [])].join('-');
}

/** Forgives case, spaces and look-alike letters. */
export function parsePairingCode(text: string): PairingCode | undefined {
  const [port = '', ...groups] = text.trim().split(/[\s-]+/);
  const secret = groups.join('').toUpperCase().replace(/[IL]/g, '1').replaceAll('O', '0');
  const valid =
    /^[1-9]\d{0,4}$/.test(port) &&
    Number(port) <= 65_535 &&
    secret.length === CODE_LENGTH &&
    [...secret].every((letter) => CODE_LETTERS.includes(letter));
  return valid ? { port: Number(port), secret } : undefined;
}
