import { Skeleton } from './skeleton';

const skeleton = new Skeleton();
const words = (list: string): ReadonlySet<string> =>
  new Set(list.split(/\s+/).map((word) => skeleton.fill(word).slice()));

/** Words that make a phrase a statement about someone, which the title of a page seldom is. */
export const STATEMENT_WORDS = words(`i im ive me my mine we our ours he she his her hers him
  am is was were has had will owes owe lives earns told said
  mi mis nuestro nuestra soy tengo es mon ma mes notre je suis est ich mein meine meinen meiner unser unsere ist
  meu minha mio mia я мой моя мои моё мне меня моего моей наш наша 我 私 僕`);

/** Words that say nothing about a topic. */
export const FUNCTION_WORDS = words(`a an the and or but nor so if then than that this these those there here
  of in on at to for from by with without about into onto over under between after before during since until
  as per via vs up down out off not no yes be been being are do does did done have having can could should would
  may might must shall it its you your yours them they their us what which who whom whose when where why how
  all any some each every both more most much many very just only also too please thanks
  get got use using used make want need like know tell give show help find explain
  s t d m ll re ve don doesn http https www com org net html
  el la los las un una de del en y que por para con se su al lo le les des du et une pour dans sur avec
  der die das den dem und ein eine mit von zu für auf im nicht di il che não com em do da
  и в на с по не что как это для из от за к у о а но`);

/** How a question or a request to the assistant starts, after any greeting. */
export const REQUEST_START = new RegExp(
  String.raw`^\W*(?:(?:hi|hello|hey|ok|okay|so|also|and|now|please|thanks)\W+)*(?:` +
    'how|what|whats|why|when|where|which|who|is|are|does|do|can|could|should|would|explain|describe|tell|show|' +
    'find|search|look|research|compare|list|give|summari[sz]e|recommend|suggest|teach|help|write|' +
    'analy[sz]e|investigate|evaluate|assess|discuss|outline|provide|identify|gather|collect|compile|' +
    `i(?:'d| would)? (?:want|need|like) to (?:know|learn|understand|read|find)|` +
    'cómo|qué|comment|pourquoi|wie|warum|как|что|почему|расскажи|объясни|найди' +
    String.raw`)(?![\p{L}\p{N}])|^\s*(?:请|如何|怎么|什么|为什么|介绍)`,
  'iu',
);

/** A statement that only says what the person is working on or wants to learn. */
export const NAMES_A_TOPIC =
  /\b(?:trying to|reading|looking (?:for|into|at)|learning|studying|researching|interested in|curious about|working (?:on|with)|using|setting up|getting|question about|new to)\b/i;

/** Words that announce a private value. */
export const VALUE_CUE = new RegExp(
  `(?<![a-z])(?<!(?:error|status|exit|source|issue|version|model|port|line|page|part|event|pr) )(?:` +
    'pins?|codes?|pass(?:word|code|phrase|port)?|pwd?|secret|token|key|otp|cvv|cvc|combination|combo|' +
    'account|acct|routing|iban|card|ssn|licen[cs]e|plate|policy|member(?:ship)?|patient|employee|customer|badge|' +
    'booking|reservation|confirmation|reference|ref|claim|invoice|order|serial|number|id|mrn|' +
    'phone|mobile|salary|earns?|paid|balance|owes?|bonus|income|born|birth(?:day)?|dob|locker|safe|voucher|coupon|keypad|unlocks?|' +
    'c[oó]digo|clave|contraseña|cuenta|senha|conta|compte|mot de passe|konto(?:nummer)?|passwort|kennwort|gehalt' +
    ')(?![a-z])|пароль|код|сч[её]т|номер|паспорт|зарплат|密码|账号|帐号|账户|卡号|号码|编号|验证码|工资|身份证|暗証|番号|口座|パスワード|비밀번호|계좌',
  'i',
);

/** A sentence about getting in somewhere, in which any code is likely to be the one that opens it. */
export const ABOUT_ACCESS =
  /\b(?:(?:log|sign)(?:s|ged|ed|ging|ing)?[ -]?(?:in|on)(?:to)?|unlock\w*|opens? with|credentials?|keypad|alarm|wi-?fi|typed|declined|wrong details|voicemail|digits)\b/i;

/** A word with no digits is a private value too when it is given as one. */
export const NAMED_WORD =
  /(?:pass(?:word|phrase|code)|secret(?: word)?|code ?(?:name|word)|safe ?word|maiden name|user ?name|пароль|contraseña|passwort|mot de passe)(?: (?:for|to|of|on) [^.:=\n]{1,30}?)?(?: is| was| es| ist| est| ?[:=—]) ?["'“]?([\p{L}][\p{L}_!@#$%&*-]{3,40})(?=["'”]?\s*(?:$|[.,;)\n]|and ))/giu;
