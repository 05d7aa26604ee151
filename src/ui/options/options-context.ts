import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { call } from '../../protocol/call';
import type { OptionsState } from '../../protocol/options-routes';

/** Text that is being edited. `base` is the saved text that it started from, if there was one. */
export interface Draft<Base = string> {
  text: string;
  base: Base;
}

export interface ProfileDraft extends Draft<string | undefined> {
  /** What the editor showed at first: a saved profile, a shipped one or the template. */
  opened: string;
}

/** Kept by the page, so that looking at another view loses nothing. */
export interface Drafts {
  rules?: Draft;
  profile?: ProfileDraft;
}

export interface Options extends OptionsState {
  /** Calls the background and resolves once the page shows the outcome. */
  send: typeof call;
  drafts: Drafts;
  /** Changes the drafts that are given. */
  setDrafts(change: Drafts | ((current: Drafts) => Drafts)): void;
}

export const OptionsContext = createContext<Options | undefined>(undefined);

export function useOptions(): Options {
  const options = useContext(OptionsContext);
  if (!options) throw new Error('This view must be shown inside the options page.');
  return options;
}
