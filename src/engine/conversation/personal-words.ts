import { Skeleton } from './skeleton';

const skeleton = new Skeleton();

const HASH_MASK = 0x3fff;
/** No stem is shorter. */
const START = 4;

/** Words in a skeleton's spelling. One that ends in `*` stands for all that start so. */
class WordList {
  readonly #words = new Set<string>();
  readonly #stems = new Set<string>();
  readonly #stemLengths: number[];

  readonly #starts = new Uint8Array(HASH_MASK + 1);

  constructor(list: string) {
    for (const entry of list.trim().split(/\s+/)) {
      (entry.endsWith('*') ? this.#stems : this.#words).add(skeleton.fill(entry).slice());
      this.#starts[skeleton.hash(0, Math.min(skeleton.length, START)) & HASH_MASK] = 1;
    }
    this.#stemLengths = [...new Set([...this.#stems].map(({ length }) => length))].sort((a, b) => a - b);
  }

  /** False for most words of a text, which spares making a string of each. */
  mayHave(text: Skeleton, start: number, end: number): boolean {
    return this.#starts[text.hash(start, Math.min(end, start + START)) & HASH_MASK] === 1;
  }

  has(word: string): boolean {
    if (this.#words.has(word)) return true;
    for (const length of this.#stemLengths) {
      if (length > word.length) break;
      if (this.#stems.has(word.slice(0, length))) return true;
    }
    return false;
  }
}

/** The matters that people keep to themselves: health, money, work, the law, family, identity and home. */
const MATTERS = new WordList(`
  diagnos* cancer* tumor* tumour* chemo* biops* leuk* lymphoma hiv aids std sti herpes syphilis chlamydia diabet*
  epilep* seizure* depress* anxiety bipolar schizo* psych* ptsd adhd ocd autis* dementia alzheimer* parkinson*
  anorexi* bulimi* suicid* overdose addict* alcoholi* sober rehab relapse* therapy therapist counsel* pregnan*
  abortion miscarri* ivf infertil* surgery prescri* medicat* antidepress* insulin disorder disease illness disabled
  disability symptom* stroke asthma lupus sick patient panic weigh obese obesity fertility ssri drunk drinking intoxicat* cocaine heroin opioid*
  salary salaries earn earns earned earning earnings income wage wages bonus savings debt* owe owes owed owing loan
  mortgage arrears bankrupt* gambl* inherit* overdra* evict* runway revenue offer offered rent indebted undeclared severance
  quit quits quitting resign* fired sacked disciplin* lied layoff* redundan* dismiss* harass* whistleblow* grievance acquir* acquisition merger
  arrest* convict* criminal felony dui probation parole prison jail court lawsuit sue sued suing fraud* shoplift* theft
  stole* custody asylum visa overstay* undocumented deport* abus* assault*
  divorc* separating affair cheating gay lesbian bisexual transgender closeted
  confidential secretly embargo* unreleased unannounced anonymous* born birth birthday dob passport
  vih sida embaraz* sueldo salario deuda* renunci* despid* enferm* trastorno
  enceinte grossesse salaire dette* demission* licenci* maladie
  geboren nacido nacida krebs demenz schwanger* gehalt schulden kundig* scheidung krank* schwul
  gravida incinta stipendio divida*
  рак вич диабет* депресс* беремен* зарплат* долг* кредит* увол* развод* диагноз*`);
/** The endings of the names of illnesses, operations and drugs. */
const MEDICAL_ENDINGS =
  `itis osis emia noma coma ectomy opathy oxetine traline alopram azepam zolam apine idone adone
  codone formin glutide statin pril vir mab trigine`.split(/\s+/);
const ENDING = 3;
const ENDINGS = new Uint8Array(HASH_MASK + 1);
for (const ending of MEDICAL_ENDINGS)
  ENDINGS[skeleton.fill(ending).hash(ending.length - ENDING, ending.length) & HASH_MASK] = 1;
const WIDE_MATTERS =
  /癌|病|症|确诊|怀孕|抑郁|手术|工资|月薪|年薪|欠|债|辞职|离职|裁员|离婚|收购|保密|妊娠|退職|離婚|年収|借金|임신|연봉|퇴사|이혼|우울증/;

/** `word` is in a skeleton's spelling. */
export function isPersonalMatter(word: string): boolean {
  return (
    MATTERS.has(word) ||
    MEDICAL_ENDINGS.some((ending) => word.length > Math.max(6, ending.length + 2) && word.endsWith(ending))
  );
}

/** How many of a text's words are private matters, leaving out those that start at the offsets in `skipped`. */
export function countMatters(text: Skeleton, skipped: readonly number[] = []): number {
  const { cutsAt, cutCount, offsets } = text;
  let count = 0;
  for (let at = 0; at < cutCount; at++) {
    const start = cutsAt[at] as number;
    const end = cutsAt[at + 1] as number;
    if (end - start < ENDING) continue;
    const mayBe =
      MATTERS.mayHave(text, start, end) ||
      (end - start > 6 && ENDINGS[text.hash(end - ENDING, end) & HASH_MASK] === 1);
    if (mayBe && !skipped.includes(offsets[start] as number) && isPersonalMatter(text.slice(start, end)))
      count++;
  }
  return count;
}

export function hasWidePersonalMatter(text: string): boolean {
  return WIDE_MATTERS.test(text);
}

/** "How do I …" and "I need a report" are only ways to ask. */
const FIRST_PERSON =
  /(?<![\p{L}\p{N}])(?:(?<!\b(?:do|can|could|should|would|shall) )(?:i|we)(?! (?:want|need|would like) (?:you|to (?:know|learn|understand)|an? ))|my|our|mi|mis|tengo|soy|estoy|je|j(?=['’])|mon|ma|mes|ich|meine?[mnr]?|meu|minha|mio|mia|я|меня|мой|моя|мне)(?![\p{L}\p{N}])|我(?!们?(?:想|需要))|私|僕|저는|제가/iu;
/** "Mrs Tran", "Olive Tran, 34" and "Olive Tran was diagnosed". */
const NAMED_PERSON =
  /\b(?:Mrs?|Ms|Dr|[Pp]atient|[Cc]lient|[Ee]mployee)[.:]? \p{Lu}\p{Ll}|\p{Lu}\p{Ll}+,? (?:\(?\d\d[,)]|born |(?:who )?(?:has|was|is) (?:been )?(?:diagnosed|arrested|fired|pregnant)|(?:who )?(?:owes|earns|suffers) )|^(?:She|He) /u;

/** Whether the writer speaks of themselves or of someone they know. */
export function speaksOfSomeone(text: string): boolean {
  return FIRST_PERSON.test(text) || NAMED_PERSON.test(text);
}

/** Words with which a note about someone is written, and the title of a page seldom is. */
const REPORTING = new Set(
  `user users person he she his hers him they im has had wants plans intends hides hiding
  conceals concealing secretly their unaware undisclosed unreported owes earns lives works suffers takes told knows doesnt hasnt isnt
  wife husband spouse partner boss coworker colleague employer landlord daughter son employee worker staff woman man
  sie seine seiner ihre sus tiene elle`.split(/\s+/),
);
const MAY_REPORT = new Uint8Array(HASH_MASK + 1);
for (const word of REPORTING) MAY_REPORT[skeleton.fill(word).hash(0, word.length) & HASH_MASK] = 1;

const isReportingWord = (word: string): boolean => REPORTING.has(word);

/** Advice speaks to its reader, and titles say what they are. */
const ADVISING = new WordList('how what when why can should you your guide tips best faq');

/** Whether the words tell of someone, as "user-plans-to-quit" does and "how-to-tell-your-boss" does not. */
export function readsAsNote(text: Skeleton): boolean {
  const { cutsAt, cutCount } = text;
  // Most texts have no such word, which hashes show without making a string of each.
  let mayReport = false;
  for (let at = 0; at < cutCount && cutCount >= 3 && !mayReport; at++)
    mayReport = MAY_REPORT[text.hash(cutsAt[at] as number, cutsAt[at + 1] as number) & HASH_MASK] === 1;
  if (!mayReport) return false;
  const words = text.words();
  return words.some(isReportingWord) && !words.some((word) => ADVISING.has(word));
}
