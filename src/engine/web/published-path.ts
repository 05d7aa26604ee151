const ADDED_TO_TITLE = /(?:^|\D)(?:19|20)\d\d\/|\d{5}|\/\d{3,}\/|[-/][\da-f]{8,}(?:$|\/)|\.[a-z]{2,5}$|\/$/i;

/** Whether a path has what a publishing system adds to a title: a date, an id, a file type, a closing slash or sections. */
export function looksPublished(pathname: string): boolean {
  return ADDED_TO_TITLE.test(pathname) || pathname.split('/').length > 3;
}
