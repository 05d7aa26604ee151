import { ProtectedTerms } from '../../engine/conversation/protected-terms';
import { Skeleton } from '../../engine/conversation/skeleton';
import { merged } from '../../engine/inspect/report';
import { LIMITS } from '../../engine/limits';

/** What stands in the log for a part that was left out. */
export const MASK = '…';

/** Terms are compared by their letters and digits alone. `C++` leaves one letter, which the engine does not look for. */
export function isSearchable(term: string): boolean {
  return term.length <= LIMITS.termLength && !new ProtectedTerms([term]).isEmpty;
}

/** Returns a function that masks these terms in any case and with any separators, even while their rule is off. */
export function termMasker(terms: readonly string[]): (text: string) => string {
  // Only a managed policy can pass these limits. The engine reports that.
  const finder = new ProtectedTerms(
    terms.filter((term) => term.length <= LIMITS.termLength).slice(0, LIMITS.terms),
  );
  const skeleton = new Skeleton();
  return (text) => {
    if (finder.isEmpty) return text;
    return merged(finder.find(skeleton.fill(text)).spans).reduceRight(
      (rest, { start, end }) => rest.slice(0, start) + MASK + rest.slice(end),
      text,
    );
  };
}
