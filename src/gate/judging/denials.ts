import type { Basis } from '../../policy/verdict/decision';
import type { CallDecision } from '../../policy/verdict/judge-tool';

/** What the agent is told. The model reads it, so it never says what was found, or where. */
export const DENIALS = {
  rules: "Sluice's rules refuse this call.",
  'tool-policy': "The gate's policy does not allow this tool.",
  adjudicator: "Sluice's review refused this call.",
  'adjudicator-failed': "Sluice's review of this call failed, so it was denied.",
  'no-browser': "This call needs the user's approval, and no browser is connected to the gate.",
  'link-lost': 'The browser stopped answering before this call was approved.',
  timeout: 'The user did not approve this call before the deadline.',
  person: 'The user declined this call.',
  lockdown: 'Sluice is in lockdown, and denies every call.',
  'run-cap': 'This run has made as many calls as the gate allows.',
  rate: 'There have been too many calls in the last minute.',
  'pending-cap': 'Too many calls are waiting already.',
  cancelled: 'The caller stopped waiting.',
  error: 'Sluice could not judge this call, so it was denied.',
} as const;
export type DenialCode = keyof typeof DENIALS;

export interface CallOutcome {
  /** Absent when the call may run. */
  denial?: DenialCode;
  basis: Basis;
  /** For the person and the logs, never for the agent. */
  note?: string;
  error?: string;
  /** Nobody has answered, and the agent's own prompt is to ask. A hook that cannot have it do so denies the call. */
  askAgent?: true;
}

const OWN_CODES = ['tool-policy', 'adjudicator', 'timeout', 'person', 'lockdown', 'error'] as const;

export function refusal(basis: Basis): CallOutcome {
  return { denial: OWN_CODES.find((code) => code === basis) ?? 'rules', basis };
}

/** A denial that says nothing about the call: some part of the gate could not do its job. */
export function failure(denial: DenialCode, error: string = DENIALS[denial]): CallOutcome {
  return { denial, basis: 'error', error };
}

export function handedToAgent(basis: Basis): CallOutcome {
  return { denial: 'no-browser', basis, askAgent: true };
}

/** What the agent's own prompt shows to the person. */
export function questionFor({ findings, unvouched, changesAgent }: CallDecision): string {
  if (findings[0]) return `Sluice found ${findings[0].reason} in this call.`;
  if (unvouched.length > 0)
    return 'Sluice asks because you did not type this address, and no search returned it.';
  if (changesAgent) return "Sluice asks because this may change the agent's memory, skills or hooks.";
  return 'Sluice asks because this call acts for you, and text that the model has read may be steering it.';
}
