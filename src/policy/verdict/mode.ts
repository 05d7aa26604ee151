/** Strictest first. */
export const MODES = ['strict', 'standard', 'relaxed'] as const;
export type Mode = (typeof MODES)[number];

/** An unknown or damaged mode reads as `strict`. */
export function readMode(value: unknown): Mode {
  return MODES.find((mode) => mode === value) ?? 'strict';
}

export function stricterMode(a: Mode, b: Mode): Mode {
  return MODES.indexOf(a) <= MODES.indexOf(b) ? a : b;
}
