import { names } from './shell/invocation';
import type { ToolSignal } from './signal';

/** An excerpt is stored, so it keeps these words of a command and nothing that could be private. */
const PUBLIC_WORDS =
  names(`rm -r -f -rf -fr -R find -delete -exec xargs dd shred mv cp cat tee tar chmod chown sudo su
  curl wget nc ssh scp rsync dig sh bash zsh -c -e eval source python python3 node perl base64 -d docker run
  --privileged git reset --hard clean push --force crontab env | > >> < / ~ * .. .env CREATE DELETE DETACH DROP
  INSERT MATCH MERGE SET TABLE TRUNCATE UPDATE`);
const EXCERPT_WORDS = 12;

export function excerptOfSignal({ detector, text }: ToolSignal): string {
  // Here the text is the parser's complaint, which quotes a token at most.
  if (detector === 'unparseable-command') return text.replace(/'[^']{7,}'|\$\w+/g, '…');
  const words = text.split(/\s+/, EXCERPT_WORDS).map((word) => (PUBLIC_WORDS.has(word) ? word : '…'));
  return words.join(' ').replace(/…(?: …)+/g, '…');
}
