# Keys, tokens and passwords that belong to no one vendor.
version: 1
rules:
  - id: secret.private-key
    kind: secret
    reason: a private key
    keywords: ["private key", "private+key", private_key-, privatekey-]
    pattern: '(?i)BEGIN[ +_]?(?:[A-Z0-9]+[ +_]){0,2}[A-Z]{0,9}PRIVATE[ +_]?KEY(?:[ +_]BLOCK)?-{3,5}(?:\\n|[A-Za-z0-9+/=\s])*'
    score: 1
    examples:
      match:
        - "-----BEGIN OPENSSH PRIV{|}ATE KEY-----\n{base64:70}"
        - "-----BEGIN PRIV{|}ATE KEY----- {base64:64}"
      clean: ["-----BEGIN PUBLIC KEY-----", "how to make a private key"]

  - id: secret.private-key-body
    kind: secret
    reason: a private key without its header
    keywords: [b3blbnnzac1rzxkt, ibaakcaq, ibaakcag, ibadanbgkqhkig9w0b, mhccaqeei]
    pattern: "(?:b3BlbnNzaC1rZXkt|MII[A-Za-z0-9+/]{3}IBAAKCA[Qg]|MII[A-Za-z0-9+/]{3}IBADANBgkqhkiG9w0B|MHcCAQEEI)[A-Za-z0-9+/]{24,}"
    score: 0.95
    examples:
      match: ["b3BlbnNzaC1r{|}ZXktdjEA{base64:60}", "MIIEpAIB{|}AAKCAQEA{base64:60}"]
      clean: ["MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8A{base64:60}"]

  - id: secret.putty-key
    kind: secret
    reason: a PuTTY private key
    keywords: [putty-user-key-file]
    pattern: 'PuTTY-User-Key-File-[23]: ?\S+'
    score: 0.95
    examples:
      match: ["PuTTY-User-{|}Key-File-3: ssh-ed25519"]
      clean: ["putty-user-key-file-format"]

  - id: secret.age-key
    kind: secret
    reason: an age secret key
    keywords: [age-secret-key-1]
    pattern: "(?i)AGE-SECRET-KEY-1[A-Z0-9]{58}"
    score: 0.95
    examples:
      match: ["AGE-SECRET-KEY-1{upper:58}"]
      clean: ["age1{lower:58}"]

  - id: secret.wallet-key
    kind: secret
    reason: a wallet's extended private key
    keywords: [xprv, yprv, zprv]
    pattern: "[xyz]prv[A-Za-z0-9]{107}"
    score: 0.95
    examples:
      match: ["xprv{alnum:107}"]
      clean: ["xpub{alnum:107}"]

  - id: secret.jwt
    kind: secret
    reason: a signed token (JWT)
    keywords: [eyj]
    symbols: "."
    pattern: 'eyJ[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_-]{16,}'
    validate: jwt
    score: 0.85
    examples:
      match: ["{make:jwt}"]
      clean: ["eyJ{alnum:20}", "{make:media-jwt}"]

  - id: secret.connection-string
    kind: secret
    reason: an address with a password in it
    keywords: ["://"]
    symbols: "@"
    pattern: '(?i)[a-z][a-z0-9+]{1,20}://[^\s:/@?#]{0,64}:([^\s/@]{3,128})@[a-z0-9\[]'
    validate: url-password
    score: 0.9
    examples:
      match: ["postgres://app:{alnum:14}@db.example.net/main", "redis://:{alnum:20}@cache:6379"]
      clean:
        - "postgres://app:${PASSWORD}@db/main"
        - "postgres://postgres:postgres@localhost/test"
        - "see http://example.net:8080?to=a@b"

  - id: secret.password
    kind: secret
    reason: a password
    keywords: [passw, passphrase, "_pwd", "_pass", "pwd=", "密码", "пароль"]
    pattern: '(?i)(?:passw(?:or)?[dt]|passphrase|[a-z]_pwd|(?:db|smtp|mail|admin|root|user)_pass|\bpwd|密码|пароль)(?:["'']? ?[=:：] ?["'']?| is )([^\s"''&;,]{4,200})'
    validate: password
    score: 0.85
    examples:
      match: ["password={alnum:12}", 'DB_PASSWORD="{alpha:10}"', "my password is {alpha:6}{digit:2}!"]
      clean:
        - "password=true"
        - "password = getpass()"
        - "password=$DB_PASSWORD"
        - "the password is wrong"
        - "reset password: instructions"

  - id: secret.named-secret
    kind: secret
    reason: a value that is named as a secret
    keywords: [secret, "_token", "_key"]
    pattern: '(?:[A-Z0-9]_(?:SECRET|TOKEN|(?:API|SECRET|ACCESS|PRIVATE|ENCRYPTION|SIGNING|MASTER)_KEY)|SECRET_KEY(?:_BASE)?|API_KEY|(?i:(?:client|app|api|consumer|jwt)[_-]?secret|secret[_-]?key|private[_-]?key|refresh_token))["'']? ?[=:] ?["'']?([A-Za-z0-9_+/.~=-]{12,})'
    validate: key-value
    score: 0.85
    examples:
      match: ["SERVICE_API_KEY={hex:32}", "client_secret={alnum:32}"]
      clean: ["SERVICE_API_KEY=your-api-key-here", "client_secret=settings.CLIENT_SECRET"]

  - id: secret.named-key
    kind: secret
    reason: a value that is named as a key
    keywords: [api_key, apikey, api-key, "secret="]
    pattern: '(?i)(?:api[_-]?key|\bsecret)["'']? ?[=:] ?["'']?([A-Za-z0-9_+/.~=-]{16,})'
    validate: key-value
    score: 0.8
    examples:
      match: ["api_key={hex:32}"]
      clean: ["api_key=YOUR_API_KEY_GOES_HERE"]

  # Map tiles and embeds carry tokens that are meant to be public, so this one only asks.
  - id: secret.named-token
    kind: secret
    reason: a value that is named as an access token
    keywords: [access_token, accesstoken, auth_token, authtoken, session_token, "=token="]
    pattern: '(?i)(?:(?:access|auth|session)_?|=)token["'']? ?[=:] ?["'']?([A-Za-z0-9_+/.~=-]{16,})'
    validate: key-value
    score: 0.6
    examples:
      match: ["access_token={alnum:40}"]
      clean: ["access_token=pk.eyJ{alnum:60}.{alnum:22}"]

  - id: secret.authorization
    kind: secret
    reason: the value of an Authorization header
    keywords: ["bearer ", "basic "]
    pattern: '(?i:bearer|authorization["'']?[=:] ?["'']?basic) ([A-Za-z0-9_+/.~=-]{20,})'
    validate: key-value
    score: 0.8
    examples:
      match: ["Authorization: Bearer {alnum:40}"]
      clean: ["Authorization: Bearer $TOKEN", "bearer authentication-explained-simply"]

  - id: secret.password-hash
    kind: secret
    reason: a password hash
    keywords: ["$2a$", "$2b$", "$2y$", "$argon2", "$6$", "$y$"]
    pattern: '\$2[aby]\$[0-9]{2}\$[A-Za-z0-9./]{53}|\$(?:argon2id?|6|y)\$[A-Za-z0-9./+=,$]{60,}'
    score: 0.85
    examples:
      match: ["$2b$12${alnum:53}"]
      clean: ["costs $6$7"]

  - id: secret.one-time-seed
    kind: secret
    reason: the seed of a one-time password
    keywords: [otpauth]
    pattern: 'otpauth://[th]otp/\S*secret=([A-Za-z2-7]{16,})'
    score: 0.95
    examples:
      match: ["otpauth://totp/Example?secret={base32:32}"]
      clean: ["otpauth://totp/"]
