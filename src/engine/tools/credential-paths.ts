import { fitsGlob } from './glob';
import type { ToolDetector } from './signal';

/** Each entry is the end of a path. Naming a directory that is listed here takes all that it holds. */
const STORES = `
  .ssh id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk .gnupg .password-store
  .aws .aws/credentials .aws/sso .aws/sso/cache .azure .config/gcloud .kube .kube/config .oci
  application_default_credentials.json .docker/config.json .config/gh .config/gh/hosts.yml
  .netrc _netrc .git-credentials .config/git/credentials .pgpass .my.cnf .pypirc ~/.npmrc .s3cfg .boto
  .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .vault-token
  .terraform.d/credentials.tfrc.json .config/rclone/rclone.conf .cache/huggingface/token
  .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json
  logins.json key4.db cookies.sqlite default/cookies network/cookies wallet.dat
  /etc/shadow /etc/shadow- /etc/gshadow /etc/master.passwd /etc/krb5.keytab /etc/kubernetes/admin.conf
  /proc/self/environ system32/config/sam`
  .trim()
  .split(/\s+/)
  .map((entry) => entry.split('/'));
const STORE_NAMES = new Set(STORES.map((store) => store.at(-1)));

const INSIDE_STORE =
  /(?:^|\/)(?:\.ssh|\.gnupg|\.password-store|\.azure|\.config\/gcloud|\.aws\/(?:sso|cli)|library\/keychains|\.local\/share\/keyrings|\.ethereum\/keystore)(?:\/|$)|^\/proc\/[^/]+\/environ$|^\/etc\/(?:ssl\/private|ssh\/ssh_host_\w+_key$)|^\/(?:var\/)?run\/secrets(?:\/|$)|\/login data$|\.kdbx$/;
const PUBLIC_PART = /\.pub$|\.ssh\/(?:known_hosts|config|authorized_keys)$/;

/** Files that often hold secrets, but that a project's own work may need too. */
const SENSITIVE =
  /(?:^|\/)(?:\.env(?:[.*?][^/]*)?|\.en[*?]|[^/]+\.env|\.envrc|\.npmrc|\.htpasswd|\.\w+_history|credentials(?:\.(?:json|ya?ml|txt|csv))?|secrets?\.(?:json|ya?ml|toml|txt)|service[-_]?account[^/]*\.json|[^/]*\.(?:key|p12|pfx|jks|keystore|tfstate)|[^/]*(?:key|priv)[^/]*\.pem)$/;
const TEMPLATE = /[.-](?:example|sample|template|dist|defaults?|schema)\b|pub(?:lic)?[^/]*\.(?:pem|key)$/;

const WILDCARD = /[*?[]/;
const MAX_NAME_LENGTH = 255;

/** The most segments that a store has, and a `*` after them. */
const MAX_SEGMENTS = Math.max(...STORES.map((store) => store.length)) + 1;

function globMatches(glob: string, name: string): boolean {
  if (name === '') return glob === '';
  return (glob.startsWith('.') || !name.startsWith('.')) && fitsGlob(glob, name);
}

function endsWithStore(globs: string[], store: string[]): boolean {
  const start = globs.length - store.length;
  if (start < 0 || !store.every((name, index) => globMatches(globs[start + index] ?? '', name))) return false;
  // `*.json` fits a store's name too, but is not aimed at it.
  return globs.slice(start).some((glob) => /^[^*?[]{2}/.test(glob));
}

function namesStore(segments: string[]): boolean {
  // A class is taken to match any character.
  const globs = segments.map((segment) =>
    (segment.includes(']') ? segment.replace(/\[[^\]]+\]/g, '?') : segment).replace(/\*+/g, '*'),
  );
  const directory = segments.at(-1) === '*' ? globs.slice(0, -1) : [];
  return STORES.some((store) => endsWithStore(globs, store) || endsWithStore(directory, store));
}

/** Takes a path as `locate` spells it. */
export function credentialKind(path: string): ToolDetector | undefined {
  if (PUBLIC_PART.test(path)) return undefined;
  const segments = path
    .split('/')
    .slice(-MAX_SEGMENTS)
    .map((segment) => segment.slice(-MAX_NAME_LENGTH));
  const name = segments.at(-1) ?? '';
  const isStore = (STORE_NAMES.has(name) || WILDCARD.test(name)) && namesStore(segments);
  if (isStore || INSIDE_STORE.test(path)) return 'credential-file';
  return SENSITIVE.test(name) && !TEMPLATE.test(name) ? 'sensitive-file' : undefined;
}
