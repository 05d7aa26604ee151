import type { Role } from '../inspect/piece';

type Fields = Readonly<Record<string, readonly [Role, RegExp]>>;

interface Scheme {
  /** A URL follows the scheme only if it has all of these. Names are in lower case. */
  needs: readonly string[];
  fields: Fields;
}

const base64 = (min: number, max: number): RegExp => new RegExp(`^[\\w+/ ~=-]{${min},${max}}$`);
const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]+$/;
const NONCE = /^[\w.~+/=:|-]{1,1500}$/;
const V4_SCOPE = String.raw`(?:/\d{8}/[a-z0-9-]{0,30}/[a-z0-9-]{2,20}/(?:aws4|goog4|aliyun_v4|kss4)_request$|/\d{8}/[a-z0-9-]{0,30}/tos/request$)`;
const KEY_ID = String.raw`[\w-]{3,64}`;
const ROBOT = String.raw`[\w-]{3,64}@[a-z0-9.-]{1,60}\.gserviceaccount\.com`;
const SESSION_TOKEN = ['credential', /^[A-Za-z0-9+/ =]{100,4096}$/] as const;
const CALLBACK = ['callback', /^[a-z][\w+.-]*:/i] as const;

const SCHEMES: readonly Scheme[] = [
  ...['amz', 'goog', 'oss', 'tos', 'kss'].map(
    (vendor): Scheme => ({
      needs: [`x-${vendor}-credential`, `x-${vendor}-signature`],
      fields: {
        [`x-${vendor}-credential`]: ['credential', new RegExp(`^(?:${KEY_ID}|${ROBOT})${V4_SCOPE}`)],
        [`x-${vendor}-signature`]: ['signature', /^(?:[0-9a-f]{64}){1,16}$/],
        [`x-${vendor}-security-token`]: SESSION_TOKEN,
      },
    }),
  ),
  ...['awsaccesskeyid', 'googleaccessid', 'ossaccesskeyid', 'accesskeyid', 'kssaccesskeyid'].map(
    (id): Scheme => ({
      needs: [id, 'signature', 'expires'],
      fields: {
        [id]: ['credential', new RegExp(`^(?:[A-Za-z0-9.]{16,32}|${ROBOT})$`)],
        signature: ['signature', base64(27, 700)],
        'x-amz-security-token': SESSION_TOKEN,
      },
    }),
  ),
  // Tencent COS
  {
    needs: ['q-ak', 'q-sign-time', 'q-signature'],
    fields: {
      'q-ak': ['credential', /^[\w-]{20,100}$/],
      'q-signature': ['signature', /^[0-9a-f]{40}$/],
      'x-cos-security-token': ['credential', /^[\w+/ =-]{100,4096}$/],
    },
  },
  // CloudFront, Azure and Cloud CDN
  {
    needs: ['key-pair-id', 'signature'],
    fields: {
      'key-pair-id': ['credential', /^(?:APKA[A-Z0-9]{16}|K[A-Z0-9]{10,20})$/],
      signature: ['signature', base64(80, 700)],
      policy: ['callback', /^eyJ[\w~-]+$|^ew[\w~-]+$/],
    },
  },
  { needs: ['sv', 'sig'], fields: { sig: ['signature', base64(43, 46)] } },
  { needs: ['expires', 'keyname', 'signature'], fields: { signature: ['signature', base64(27, 28)] } },
  // An OAuth or OpenID request, its response, a sign-out, and SAML
  {
    needs: ['client_id'],
    fields: {
      client_id: ['signature', /^[\w.:-]{1,200}$/],
      redirect_uri: CALLBACK,
      state: ['signature', NONCE],
      request: ['credential', JWT],
      nonce: ['signature', NONCE],
      code_challenge: ['signature', /^[\w.~-]{43,128}$/],
      scope: ['callback', /^[\w.:/ +,-]+$/],
    },
  },
  { needs: ['code', 'state'], fields: { code: ['signature', NONCE], state: ['signature', NONCE] } },
  {
    needs: ['post_logout_redirect_uri'],
    fields: { post_logout_redirect_uri: CALLBACK, id_token_hint: ['credential', JWT] },
  },
  {
    needs: ['samlrequest'],
    fields: { samlrequest: ['callback', base64(100, 8192)], signature: ['signature', base64(80, 700)] },
  },
];

/** Services that sign their own URLs with a token, which is ordinary on their own hosts only. */
const HOST_TOKENS: readonly [address: RegExp, fields: Fields][] = [
  [/^[a-z-]+\.githubusercontent\.com\//, { jwt: ['credential', JWT] }],
  [/^[a-z]+\.supabase\.co\/storage\/v1\/(?:object|render\/image)\/sign\//, { token: ['credential', JWT] }],
  [/^firebasestorage\.googleapis\.com\/v0\//, { token: ['signature', /^[0-9a-f-]{36}$/] }],
];

/** Every scheme above has a field with one of these in its name. */
const TELLING_NAME = /sig|client_id|state|logout|saml|jwt|token/i;

/**
 * For a well-formed presigned URL or sign-in, gives the role of each field that is itself well formed.
 * `address` is the host and path. Any other parameter, or a second one of the same name, gets no role.
 */
export function signedFields(
  address: string,
  names: readonly string[],
  valueAt: (index: number) => string,
): (Role | undefined)[] {
  const roles: (Role | undefined)[] = [];
  if (!names.some((name) => TELLING_NAME.test(name))) return roles;
  const lower = names.map((name) => name.toLowerCase());
  const apply = (fields: Fields): void => {
    for (const [name, [role, form]] of Object.entries(fields)) {
      const index = lower.indexOf(name);
      if (index < 0 || !form.test(valueAt(index))) continue;
      // A sign-in's state is often a JWT, which the site made to be sent there and back.
      roles[index] = name === 'state' && JWT.test(valueAt(index)) ? 'credential' : role;
    }
  };
  for (const { needs, fields } of SCHEMES) if (needs.every((name) => lower.includes(name))) apply(fields);
  for (const [host, fields] of HOST_TOKENS) if (host.test(address)) apply(fields);
  return roles;
}
