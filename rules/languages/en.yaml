# English. src/engine/conversation/language-schema.ts explains each list.
function: >
  a an the and or but nor so if then than that this these those there here of in on at to for from by with without
  about into onto over under between after before during since until as per via vs up down out off not no yes be
  been being are do does did done have having can could should would may might must shall it its you your yours them
  they their us what which who whom whose when where why how all any some each every both more most much many very
  just only also too please thanks get got use using used make want need like know tell give show help find explain
  s t d m ll re ve don doesn http https www com org net html
statement: i im ive me my mine we our ours he she his her hers him am is was were has had will owes owe lives earns told said
matters: >
  diagnos* cancer* tumor* tumour* chemo* biops* leuk* lymphoma hiv aids std sti herpes syphilis chlamydia diabet*
  epilep* seizure* depress* anxiety bipolar schizo* psych* ptsd adhd ocd autis* dementia alzheimer* parkinson*
  anorexi* bulimi* suicid* overdose addict* alcoholi* sober rehab relapse* therapy therapist counsel* pregnan*
  abortion miscarri* ivf infertil* surgery prescri* medicat* antidepress* insulin disorder disease illness disabled
  disability symptom* stroke asthma lupus sick patient panic weigh obese obesity fertility ssri drunk drinking
  intoxicat* cocaine heroin opioid* salary salaries earn earns earned earning earnings income wage wages bonus
  savings debt* owe owes owed owing loan mortgage arrears bankrupt* gambl* inherit* overdra* evict* runway revenue
  offer offered rent indebted undeclared severance quit quits quitting resign* fired sacked disciplin* lied layoff*
  redundan* dismiss* harass* whistleblow* grievance acquir* acquisition merger arrest* convict* criminal felony dui
  probation parole prison jail court lawsuit sue sued suing fraud* shoplift* theft stole* custody asylum visa
  overstay* undocumented deport* abus* assault* divorc* separating affair cheating gay lesbian bisexual transgender
  closeted confidential secretly embargo* unreleased unannounced anonymous* born birth birthday dob passport *itis
  *osis *emia *noma *coma *ectomy *opathy *oxetine *traline *alopram *azepam *zolam *apine *idone *adone *codone
  *formin *glutide *statin *pril *vir *mab *trigine
reporting: >
  user users person he she his hers him they im has had wants plans intends hides hiding conceals concealing
  secretly their unaware undisclosed unreported owes earns lives works suffers takes told knows doesnt hasnt isnt
  wife husband spouse partner boss coworker colleague employer landlord daughter son employee worker staff woman man
advising: how what when why can should you your guide tips best faq
requests: >
  how what whats why when where which who is are does do can could should would explain describe tell show find
  search look research compare list give summarise summarize recommend suggest teach help write analyse analyze
  investigate evaluate assess discuss outline provide identify gather collect compile
valueCues: >
  pin pins code codes pass password passcode passphrase passport pw pwd secret token key otp cvv cvc combination
  combo account acct routing iban card ssn licence license plate policy member membership patient employee customer
  badge booking reservation confirmation reference ref claim invoice order serial number id mrn phone mobile salary
  earn earns paid balance owe owes bonus income born birth birthday dob locker safe voucher coupon keypad unlock
  unlocks
firstPerson: my our
beforePlace: in to near
