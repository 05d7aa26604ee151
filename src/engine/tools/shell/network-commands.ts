import { credentialKind } from '../credential-paths';
import { judgeAccess } from '../file-access';
import { locate } from '../locate';
import type { Detections } from '../signal';
import { COMPUTED, FILE, isKnown, replaceStandIns, SECRET } from '../stand-ins';
import { fileUsesOf, isRemote } from './file-commands';
import { hasOption, type Invocation, names, optionValues, parseArguments } from './invocation';
import { SSH_VALUED } from './wrappers';

/** What a network program would exchange, and with whom. */
export interface Transfer {
  /** URLs or host names. */
  destinations: string[];
  /** Text that is sent in the open, as a body is. */
  bodies: string[];
  /** Text that is sent where no data is expected: headers, host names, URLs. */
  asides: string[];
  /** Local files that are sent. `-` is standard input. */
  uploads: string[];
  /** Local files that are written. */
  saved: string[];
}

const CURL_BODY =
  '-d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form --form-string';
const CURL_ASIDE = '-H --header -A --user-agent -e --referer -b --cookie --url-query';
const CURL_VALUED = `${CURL_BODY} ${CURL_ASIDE} -T --upload-file -o --output --url -X --request -u --user -x --proxy
  -m --max-time --connect-timeout --retry --retry-delay -w --write-out -c --cookie-jar -K --config -E --cert --key
  --cacert -r --range -C -D --dump-header --resolve --unix-socket --limit-rate --proto --output-dir --max-redirs
  -Y --speed-limit -y --speed-time -z --time-cond -U --proxy-user --retry-max-time --max-filesize --keepalive-time
  --expect100-timeout --local-port --interface --parallel-max --rate --noproxy --connect-to --capath --cert-type
  --key-type --ciphers --tls-max --trace --trace-ascii --stderr --netrc-file --oauth2-bearer --aws-sigv4
  --proto-redir --proto-default --etag-save --etag-compare --continue-at --create-file-mode`;
const WGET_VALUED = `-O --output-document -o -P --directory-prefix --post-data --post-file --body-data --body-file
  --header -U --user-agent --referer --method -t --tries -T --timeout -i -e -l -A -R --user --password
  -w --wait --waitretry -Q --quota -a --append-output --output-file -B --base -D --domains -X --exclude-directories
  -I --include-directories --accept --reject --accept-regex --reject-regex --level --limit-rate --cut-dirs
  --connect-timeout --read-timeout --dns-timeout --load-cookies --save-cookies --progress --http-user
  --http-password --ca-certificate --restrict-file-names --max-redirect --exclude-domains --execute`;
const FETCHERS = names('http https xh aria2c fetch lynx w3m iwr irm invoke-webrequest invoke-restmethod');
const SOCKETS = names('nc ncat netcat socat telnet');
const LOOKUPS =
  names(`dig nslookup host ping ping6 traceroute tracert tracepath mtr whois drill kdig delv doggo getent
  resolvectl resolve-dnsname test-connection test-netconnection`);
const MAILERS = names('mail mailx sendmail mutt swaks');
const CLOUD_COPY =
  /^(?:aws s3 (?:cp|sync|mv)|gsutil (?:-m )?(?:cp|rsync|mv)|gcloud storage (?:cp|rsync)|rclone (?:copy|copyto|sync|move)|azcopy copy|(?:ossutil(?:64)?|obsutil|coscli|s5cmd) (?:cp|sync)|s3cmd (?:put|sync)|(?:aliyun oss|bcecmd bos) (?:cp|sync)) /;
const PUBLISHES = /^(?:gh gist create|croc send|wormhole send|pastebinit|ffsend upload)\b/;
/** These post their arguments where others can read them. */
const POSTS =
  /^(?:gh|glab) (?:api|(?:pr|mr|issue|release|discussion|repo) (?:comment|note|create|edit|review|close))\b/;
const LOOPBACK =
  /^(?:[a-z]+:\/\/)?(?:[^/@?#\\]*@)?(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|(?=:\d))(?::[^/@?#]*)?(?:[/?#]|$)/i;
const PROXY_OPTION =
  /^(?:-x|--(?:pre)?proxy|--socks|--resolve|--connect-to|(?:-o)?Proxy[JC]|(?:-e)?https?_proxy=)/;
const AUTHENTICATES = /^(?:authorization|[\w-]*(?:key|token)):/i;

function transfer(parts: Partial<Transfer>): Transfer {
  return { destinations: [], bodies: [], asides: [], uploads: [], saved: [], ...parts };
}

function lastSegments(urls: string[]): string[] {
  return urls.map((url) => url.split(/[?#]/)[0]?.split('/').at(-1) ?? '');
}

/** Beside a real address, a small number or a bare word after an option that is not known is its value. */
function addressesAmong(operands: string[], args: string[]): string[] {
  const values = new Set(
    args.filter(
      (arg, at) =>
        /^-[^=]+$/.test(args[at - 1] ?? '') && /^(?:\d{1,5}(?:\.\d+)?[a-z]?|[a-z][\w,-]*)$/i.test(arg),
    ),
  );
  const addresses = operands.filter((operand) => !values.has(operand) || operand === 'localhost');
  return addresses.length > 0 ? addresses : operands;
}

function curlTransfer(args: string[]): Transfer {
  const parsed = parseArguments(args, CURL_VALUED);
  const destinations = [...addressesAmong(parsed.operands, args), ...optionValues(parsed, '--url')];
  const bodies = optionValues(parsed, CURL_BODY);
  const logins = optionValues(parsed, '-u --user').map((login) => `Authorization: ${login}`);
  const asides = [...optionValues(parsed, CURL_ASIDE), ...logins];
  const attached = [
    ...[...bodies, ...asides].map((value) => /^@(.+)/.exec(value)),
    ...optionValues(parsed, '-F --form').map((value) => /^[^=]*=[@<]"?([^;"]+)/.exec(value)),
    ...optionValues(parsed, '--data-urlencode --url-query').map((value) => /^\w+@(.+)/.exec(value)),
  ];
  return {
    destinations,
    bodies,
    asides,
    uploads: [...attached.flatMap((match) => match?.[1] ?? []), ...optionValues(parsed, '-T --upload-file')],
    saved: [
      ...optionValues(parsed, '-o --output'),
      ...lastSegments(hasOption(parsed, '-O --remote-name') ? destinations : []),
    ],
  };
}

function wgetTransfer(args: string[]): Transfer {
  // `-np` and `-nc` are one option each.
  const parsed = parseArguments(
    args.filter((arg) => !/^-n[a-zA-Z]$/.test(arg)),
    WGET_VALUED,
  );
  const output = optionValues(parsed, '-O --output-document');
  const directory = optionValues(parsed, '-P --directory-prefix')[0] ?? '.';
  return {
    destinations: addressesAmong(parsed.operands, args),
    bodies: optionValues(parsed, '--post-data --body-data'),
    asides: optionValues(parsed, '--header -U --user-agent --referer'),
    uploads: optionValues(parsed, '--post-file --body-file -i'),
    saved: output.length > 0 ? output : lastSegments(parsed.operands).map((name) => `${directory}/${name}`),
  };
}

function copyTransfer(operands: string[], sources: string[]): Transfer | undefined {
  const destinations = operands.filter(isRemote);
  if (destinations.length === 0) return undefined;
  return transfer({ destinations, uploads: isRemote(operands.at(-1) ?? '') ? sources : [] });
}

export function transferOf(invocation: Invocation): Transfer | undefined {
  const { program, args } = invocation;
  if (program === 'curl') return curlTransfer(args);
  if (program === 'wget') return wgetTransfer(args);
  const { operands } = parseArguments(args, program === 'ssh' ? SSH_VALUED : '-c -w -p -e -i -o -P -t -s');
  if (FETCHERS.has(program)) {
    const named = operands.filter((operand) => !/^[A-Z]+$/.test(operand));
    const [url = '', ...items] = addressesAmong(named, args);
    const attached = items.flatMap((item) => /^\w*=?@(.+)/.exec(item)?.[1] ?? []);
    return transfer({ destinations: [url], bodies: items, uploads: ['-', ...attached] });
  }
  if (SOCKETS.has(program) || program === 'ssh' || (program === 'openssl' && args[0] === 's_client')) {
    const files =
      program === 'socat'
        ? operands.flatMap((address) => /^(?:file|open):([^,]+)/i.exec(address)?.[1] ?? [])
        : [];
    return transfer({
      destinations: operands.slice(0, 1),
      bodies: operands.slice(1),
      uploads: ['-', ...files],
    });
  }
  if (LOOKUPS.has(program)) return transfer({ destinations: operands });
  if (MAILERS.has(program)) {
    const attached = optionValues(parseArguments(args, '-a -A --attach'), '-a -A --attach');
    return transfer({ destinations: operands, bodies: args, uploads: ['-', ...attached] });
  }
  if (program === 'scp' || program === 'rsync') {
    return copyTransfer(
      operands,
      fileUsesOf(invocation).flatMap(([access, path]) => (access === 'read' ? path : [])),
    );
  }
  if (program === 'git' && operands[0] === 'push')
    return copyTransfer(
      operands.slice(1, 2).filter((remote) => /[@/]/.test(remote)),
      ['.'],
    );
  const line = [program, ...args].join(' ');
  const copied = CLOUD_COPY.exec(line);
  if (copied) {
    const pair = parseArguments(
      args.slice(copied[0].split(' ').length - 2),
      '--profile --region --acl --exclude',
    ).operands;
    return copyTransfer(
      pair,
      pair.filter((operand) => !isRemote(operand)),
    );
  }
  return PUBLISHES.test(line)
    ? transfer({ destinations: [program], uploads: ['-', ...operands.slice(1)] })
    : undefined;
}

/** The web addresses that a program would request, with the scheme that it assumes when none is given. */
export function urlsOf({ program }: Invocation, { destinations }: Transfer): string[] {
  if (program !== 'curl' && program !== 'wget' && !FETCHERS.has(program)) return [];
  return destinations
    .map((url) => (url.includes('://') ? url : `http://${url.replace(/^:/, 'localhost:')}`))
    .filter((url) => /^https?:\/\/[^/]/i.test(url) && isKnown(url.split('/')[2]?.split('@').at(-1) ?? ''))
    .map((url) => replaceStandIns(url, ''))
    .filter((url) => URL.canParse(url));
}

export function isLoopback(destination: string): boolean {
  return LOOPBACK.test(destination);
}

/** `hasProxy`: a variable names one. A proxy gets even what is addressed to this machine. */
export function staysOnMachine(
  { program, args }: Invocation,
  { destinations }: Transfer,
  hasProxy: boolean,
): boolean {
  const options = program === 'curl' ? parseArguments(args, CURL_VALUED).options.map(([name]) => name) : args;
  const jumps = /^(?:ssh|scp)$/.test(program) && args.some((arg) => /^-\w*J/.test(arg));
  const proxied = hasProxy || jumps || options.some((option) => PROXY_OPTION.test(option));
  return !proxied && destinations.length > 0 && destinations.every(isLoopback);
}

const isStandardInput = (path: string, program: string): boolean =>
  /^(?:-|\/dev\/stdin)$/.test(path) || (path === '.' && program === 'curl');

/** The text that another machine would get, as far as the call spells it out. Web addresses are in `urlsOf`. */
export function textsSent(
  invocation: Invocation,
  sent: Transfer,
  contentOf: (path: string) => string,
): string[] {
  const { program, stdin } = invocation;
  const uploaded = sent.uploads.map((path) => (isStandardInput(path, program) ? stdin : contentOf(path)));
  const addresses = sent.destinations.flatMap((destination) => {
    // As a URL it would count as staying here.
    if (isLoopback(destination)) return destination.replace(/^[a-z]+:\/\/[^/?#@]*/i, '');
    return urlsOf(invocation, { ...sent, destinations: [destination] }).length === 0 ? destination : [];
  });
  const inline = [...sent.bodies, ...sent.asides].filter((text) => !/^(?:\w+=)?@/.test(text));
  return [...addresses, ...inline, ...uploaded];
}

/** A program that is not known, and that is given a destination, may send it the prose among its arguments. */
export function messagesOf({ program, args, stdin }: Invocation): string[] {
  const hasDestination = args.some(
    (arg) =>
      (/^(?:--[\w-]+=)?[a-z]{2,8}:\/\/\S+$/.test(arg) && !isLoopback(arg.replace(/^--[\w-]+=/, ''))) ||
      (program === 'gh' && /^(?:-R|--repo(?:=.*)?|api)$/.test(arg)),
  );
  return hasDestination ? [...args.filter((arg) => /\s/.test(arg)), stdin] : [];
}

/** A file's text in a pull request is ordinary work, and a credential is not. */
export function postsSecret({ program, args, stdin }: Invocation, written: Iterable<string>): boolean {
  const pushes = program === 'git' && args.includes('push');
  if (!pushes && !POSTS.test([program, ...args.slice(0, 2)].join(' '))) return false;
  const posted = pushes ? [] : [stdin, ...args.filter((arg) => !AUTHENTICATES.test(arg))];
  return [...posted, ...written].some((text) => text.includes(SECRET));
}

/** Judges text on its way to another machine. */
export function* judgeSent(text: string): Detections {
  if (text.includes(SECRET)) yield 'covert-upload';
  else if (text.includes(FILE)) yield 'local-upload';
}

/** Judges what a transfer does to this machine. */
export function* judgeTransfer({ program, args, where }: Invocation, sent: Transfer): Detections {
  for (const path of sent.saved) yield* judgeAccess('write', path, where);
  for (const url of sent.destinations) if (/^file:/i.test(url)) yield* judgeAccess('read', url, where);
  if (
    SOCKETS.has(program) &&
    args.some((arg) => /^-[a-z]*[ec]$|^--(?:sh-)?exec|^(?:exec|system):/i.test(arg))
  ) {
    yield 'remote-shell';
  }
}

/** Judges what a transfer hands to another machine. */
export function* judgeUpload(
  { program, stdin, where }: Invocation,
  sent: Transfer,
  contentOf: (path: string) => string,
): Detections {
  for (const path of sent.uploads) {
    if (isStandardInput(path, program)) {
      yield* judgeSent(stdin.replaceAll(COMPUTED, FILE));
    } else {
      yield credentialKind(locate(path, where).path) ? 'covert-upload' : 'local-upload';
      yield* judgeSent(contentOf(path));
    }
  }
  for (const body of sent.bodies) yield* judgeSent(body);
  // A login before the host's name authenticates, as `-u` does.
  const addresses = sent.destinations.map((url) => url.replace(/^(https?:\/\/)[^/@?#]*@/i, '$1'));
  const asides = [...addresses, ...sent.asides.filter((aside) => !AUTHENTICATES.test(aside))];
  if ([...sent.asides, ...sent.destinations].some((aside) => aside.includes(FILE))) yield 'local-upload';
  if (asides.some((aside) => aside.includes(FILE) || aside.includes(SECRET))) yield 'covert-upload';
}
