/** Offsets are UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}

/** A rule's `options`, as written in its file. */
export type DetectorOptions = Readonly<Record<string, unknown>>;

/** Where a candidate stands: the decoded text, and the candidate's span in it. */
export interface Surroundings extends Span {
  text: string;
  /** The kind of place that the text came from, such as `path`, `query` or `argument`. */
  where: string;
}

/** Says whether what a pattern matched (its first group, if it has one) is real: a checksum, a range. */
export type Validator = (value: string, around: Surroundings) => boolean;

/** Finds values in one decoded text. Its cost must be linear in the text's length. */
export type TextDetector = (text: string, options: DetectorOptions, where: string) => readonly Span[];

/** A program that a command starts, with its arguments, once quoting and variables are resolved. */
export interface Started {
  words: readonly string[];
  /** Its arguments may be a command that it runs, as those of `docker exec` are. */
  mayWrap: boolean;
}

/** Text that a call puts into a file. */
export interface Written {
  path: string;
  text: string;
  change: 'whole' | 'append' | { replaces: string };
}
