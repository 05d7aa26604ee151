import * as v from 'valibot';
import { returns, route } from './route';

export type GateStatus =
  | { state: 'unpaired' }
  /**
   * `unreachable`: nothing answers on the port. `refused`: something does, but it did not prove to be the
   * gate that was paired. `no-consent`: the person has withdrawn Firefox's permission to send it data.
   * `older`, `newer`: the gate is of another release, whose messages differ.
   */
  | {
      state: 'connected' | 'connecting' | 'unreachable' | 'refused' | 'no-consent' | 'older' | 'newer';
      port: number;
    };

/** A gate is paired, and Sluice has failed to reach it. */
export function isGateDown(state: GateStatus['state']): boolean {
  return state !== 'unpaired' && state !== 'connected' && state !== 'connecting';
}

export const getGateStatus = route('ui', 'gate-status', v.object({}), returns<GateStatus>());

/** Replies once both sides have proved themselves. */
export const pairGate = route('ui', 'gate-pair', v.object({ code: v.string() }));

/** Replies with whether the gate was told. If not, it keeps the pairing and any lockdown. */
export const unpairGate = route('ui', 'gate-unpair', v.object({}), returns<boolean>());
