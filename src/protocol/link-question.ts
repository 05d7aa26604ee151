/** What the confirmation at a link shows. The page can read it, and finds nothing there that it does not hold. */
export interface LinkQuestion {
  /** Of the waiting item. */
  id: string;
  host: string;
  /** The rest of the address, decoded for reading. Words from the conversation are marked. */
  rest: { text: string; isMarked: boolean }[];
  frontPage?: string;
}

/** With `other`, the person wants the answers of Sluice's own window. */
export const LINK_CHOICES = ['open', 'cancel', 'other'] as const;
export type LinkChoice = (typeof LINK_CHOICES)[number];
