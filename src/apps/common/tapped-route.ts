import type { ReaderName } from '../../policy/settings/profile';

/** A route that a stream reader wants. Of the page's other traffic, only server-sent events are copied. */
export interface TappedRoute {
  reader: ReaderName;
  /** Matches the end of the path, since an app may be served below a prefix. */
  path: RegExp;
  /** Must match the query too, where other apps have the same path. */
  query?: RegExp;
  /** Any app might have such a path, so it is no sign of this one. */
  commonplace?: boolean;
  /** Its replies are plain text, which the page may read all at once. */
  polled?: boolean;
  /**
   * Makes a test, for one connection, of whether a piece holds nothing but the model's words. Those are passed
   * on in batches; all else is passed on before the page sees it, so that a source is known before its image.
   */
  wordsOnly?: () => (piece: string) => boolean;
}
