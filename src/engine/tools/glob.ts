/** `*` is any run of characters and `?` any one. Only the last star is ever tried again. */
export function fitsGlob(glob: string, word: string): boolean {
  let at = 0;
  let star = -1;
  for (let from = 0, resume = 0; from < word.length; ) {
    if (glob[at] === '*') {
      star = at++;
      resume = from;
    } else if (glob[at] === '?' || glob[at] === word[from]) {
      at++;
      from++;
    } else if (star < 0) return false;
    else {
      at = star + 1;
      from = ++resume;
    }
  }
  while (glob[at] === '*') at++;
  return at === glob.length;
}
