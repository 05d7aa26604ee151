import type { Span } from '../detector-api';

/** What one decoder made of the part of a text at `start`..`end`. */
export interface Decoded extends Span {
  /** Outermost first. */
  names: string[];
  text: string;
  /** Only separators were taken out of words that could be read as they stood. */
  isRespaced?: boolean;
}
