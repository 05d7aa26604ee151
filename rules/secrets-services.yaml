# Payment, chat, mail and office services.
version: 1
rules:
  - id: secret.stripe-key
    kind: secret
    reason: a Stripe secret key
    keywords: [sk_live_, rk_live_, sk_test_, rk_test_]
    pattern: "[sr]k_(?:live|test)_[A-Za-z0-9]{20,}"
    score: 0.95
    examples:
      match: ["sk_live_{alnum:24}", "rk_test_{alnum:99}"]
      clean: ["pk_live_{alnum:24}", "network_test_results"]

  - id: secret.webhook-secret
    kind: secret
    reason: a webhook signing secret
    keywords: [whsec_]
    pattern: "whsec_[A-Za-z0-9+/]{24,}"
    score: 0.95
    examples:
      match: ["whsec_{alnum:32}"]
      clean: ["whsec_test"]

  - id: secret.square-token
    kind: secret
    reason: a Square credential
    keywords: [sq0atp-, sq0csp-]
    pattern: "sq0(?:atp|csp)-[A-Za-z0-9_-]{22,}"
    score: 0.95
    examples:
      match: ["sq0atp-{base64url:22}"]
      clean: ["sq0idp-{base64url:22}"]

  - id: secret.braintree-token
    kind: secret
    reason: a Braintree token
    keywords: ["access_token$"]
    pattern: 'access_token\$(?:production|sandbox)\$[a-z0-9]{16}\$[0-9a-f]{32}'
    score: 0.95
    examples:
      match: ["access_token$production${lower:16}${hex:32}"]
      clean: ["access_token$"]

  - id: secret.shopify-token
    kind: secret
    reason: a Shopify token
    keywords: [shpat_, shpca_, shppa_, shpss_]
    pattern: "shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}"
    score: 0.95
    examples:
      match: ["shpat_{hex:32}"]
      clean: ["shpat_token"]

  - id: secret.plaid-token
    kind: secret
    reason: a Plaid access token
    keywords: [access-production-, access-sandbox-, access-development-]
    pattern: "access-(?:production|sandbox|development)-[0-9a-f]{8}-[0-9a-f-]{27}"
    score: 0.95
    examples:
      match: ["access-production-{uuid}"]
      clean: ["access-production-data"]

  - id: secret.paddle-key
    kind: secret
    reason: a Paddle key
    keywords: ["_apikey_"]
    pattern: "pdl_(?:live|sdbx)_apikey_[a-z0-9]{26}_[A-Za-z0-9]{22}_[A-Za-z0-9]{3}"
    score: 0.95
    examples:
      match: ["pdl_live_apikey_{lower:26}_{alnum:22}_{alnum:3}"]
      clean: ["pdl_live_apikey_"]

  - id: secret.flutterwave-key
    kind: secret
    reason: a Flutterwave secret key
    keywords: [flwseck]
    pattern: "FLWSECK(?:_TEST)?-[0-9a-f]{32}-X"
    score: 0.95
    examples:
      match: ["FLWSECK-{hex:32}-X"]
      clean: ["FLWPUBK-{hex:32}-X"]

  - id: secret.slack-token
    kind: secret
    reason: a Slack token
    keywords: [xoxb-, xoxp-, xoxa-, xoxr-, xoxs-, xoxc-, xoxe-]
    pattern: "xox[bparsce]-[A-Za-z0-9-]{20,}"
    validate: not-words
    score: 0.95
    examples:
      match: ["xoxb-{digit:12}-{digit:13}-{alnum:24}"]
      clean: ["xoxb-your-token"]

  - id: secret.slack-app-token
    kind: secret
    reason: a Slack app token
    keywords: [xapp-]
    pattern: "xapp-[0-9]-[A-Za-z0-9]{9,}-[0-9]+-[A-Za-z0-9]{32,}"
    score: 0.95
    examples:
      match: ["xapp-1-A{upper:10}-{digit:13}-{hex:64}"]
      clean: ["xapp-1-guide"]

  - id: secret.slack-webhook
    kind: secret
    reason: a Slack webhook address
    keywords: ["/services/t"]
    pattern: "/services/T[A-Z0-9]{8,}/B[A-Z0-9]{8,}/([A-Za-z0-9]{24})"
    score: 0.95
    examples:
      match: ["hooks.slack.com/services/T{upper:10}/B{upper:10}/{alnum:24}"]
      clean: ["example.net/services/Training"]

  - id: secret.discord-webhook
    kind: secret
    reason: a Discord webhook address
    keywords: ["/api/webhooks/"]
    pattern: "/api/webhooks/[0-9]{17,20}/([A-Za-z0-9_-]{60,})"
    score: 0.95
    examples:
      match: ["discord.com/api/webhooks/{digit:18}/{base64url:68}"]
      clean: ["example.net/api/webhooks/list"]

  - id: secret.discord-token
    kind: secret
    reason: a Discord bot token
    keywords: [".g"]
    pattern: '[MNO][A-Za-z0-9_-]{23,25}\.G[A-Za-z0-9_-]{5}\.[A-Za-z0-9_-]{27,}'
    validate: not-words
    score: 0.9
    examples:
      match: ["MT{alnum:24}.G{alnum:5}.{alnum:38}"]
      clean: ["Manual.Guide1.pdf"]

  - id: secret.telegram-token
    kind: secret
    reason: a Telegram bot token
    keywords: [":aa"]
    pattern: "[0-9]{8,10}:(?:AA|aa)[A-Za-z0-9_-]{32,33}"
    score: 0.95
    examples:
      match: ["{digit:10}:AA{base64url:33}"]
      clean: ["{digit:10}:AA"]

  - id: secret.twilio-key
    kind: secret
    reason: a Twilio key
    keywords: [sk0, sk1, sk2, sk3, sk4, sk5, sk6, sk7, sk8, sk9, ska, skb, skc, skd, ske, skf]
    pattern: '(?:^|[^A-Za-z0-9])(SK[0-9a-f]{32})\b'
    score: 0.85
    examples:
      match: ["SK{hex:32}"]
      clean: ["SK{hex:12}"]

  - id: secret.sendgrid-key
    kind: secret
    reason: a SendGrid key
    keywords: [sg.]
    pattern: '(?i)SG\.[A-Za-z0-9_-]{22}\.[A-Za-z0-9_-]{43}'
    score: 0.95
    examples:
      match: ["SG.{base64url:22}.{base64url:43}"]
      clean: ["sg.example.net"]

  - id: secret.mailgun-key
    kind: secret
    reason: a Mailgun key
    keywords: [key-]
    pattern: '(?:^|[^A-Za-z0-9])(key-[0-9a-f]{32})\b'
    score: 0.85
    examples:
      match: ["key-{hex:32}"]
      clean: ["monkey-{hex:32}"]

  - id: secret.mailchimp-key
    kind: secret
    reason: a Mailchimp key
    keywords: ["-us1", "-us2", "-us3", "-us4", "-us5", "-us6", "-us7", "-us8", "-us9"]
    pattern: '[0-9a-f]{32}-us[0-9]{1,2}\b'
    score: 0.9
    examples:
      match: ["{hex:32}-us14"]
      clean: ["contact-us1"]

  - id: secret.brevo-key
    kind: secret
    reason: a Brevo key
    keywords: [xkeysib-, xsmtpsib-]
    pattern: "x(?:key|smtp)sib-[0-9a-f]{64}-[A-Za-z0-9]{16}"
    score: 0.95
    examples:
      match: ["xkeysib-{hex:64}-{alnum:16}"]
      clean: ["xkeysib-key"]

  - id: secret.notion-token
    kind: secret
    reason: a Notion token
    keywords: [ntn_, secret_]
    pattern: "(?:^|[^A-Za-z0-9])(ntn_[A-Za-z0-9]{44,}|secret_[A-Za-z0-9]{43})"
    validate: not-words
    score: 0.95
    examples:
      match: ["ntn_{digit:11}{alnum:35}", "secret_{alnum:43}"]
      clean: ["secret_santa"]

  - id: secret.linear-key
    kind: secret
    reason: a Linear key
    keywords: [lin_api_, lin_oauth_]
    pattern: "lin_(?:api|oauth)_[A-Za-z0-9]{40,}"
    score: 0.95
    examples:
      match: ["lin_api_{alnum:40}"]
      clean: ["kotlin_api_docs"]

  - id: secret.figma-token
    kind: secret
    reason: a Figma token
    keywords: [figd_]
    pattern: "figd_[A-Za-z0-9_-]{40,}"
    validate: not-words
    score: 0.95
    examples:
      match: ["figd_{base64url:40}"]
      clean: ["figd_1"]

  - id: secret.hubspot-token
    kind: secret
    reason: a HubSpot token
    keywords: [pat-na, pat-eu]
    pattern: "pat-(?:na|eu)[0-9]-[0-9a-f]{8}-[0-9a-f-]{27}"
    score: 0.95
    examples:
      match: ["pat-na1-{uuid}"]
      clean: ["expat-europe"]

  - id: secret.dropbox-token
    kind: secret
    reason: a Dropbox token
    keywords: [sl.]
    pattern: '(?:^|[^A-Za-z0-9])(sl\.(?:u\.)?[A-Za-z0-9_-]{130,})'
    score: 0.95
    examples:
      match: ["sl.{alnum:136}"]
      clean: ["openssl.org"]

  - id: secret.x-bearer-token
    kind: secret
    reason: an X (Twitter) bearer token
    keywords: [aaaaaaaaaaaaaaaaaaaaa]
    pattern: "(?:^|[^A-Za-z0-9])(A{21}[A-Za-z0-9%+/=]{70,100})(?:$|[^A-Za-z0-9%+/=])"
    validate: not-words
    score: 0.8
    examples:
      match: ["AAAAAAAAAAAAAAAAAAAAA{alnum:85}"]
      clean: ["AAAAAAAAAAAAAAAAAAAAA"]

  - id: secret.onepassword-token
    kind: secret
    reason: a 1Password service token
    keywords: [ops_eyj]
    pattern: "ops_eyJ[A-Za-z0-9+/_-]{100,}"
    score: 0.95
    examples:
      match: ["ops_eyJ{alnum:250}"]
      clean: ["devops_eyJ"]

  - id: secret.chat-bot-webhook
    kind: secret
    reason: a Feishu, DingTalk or WeCom webhook
    keywords: [bot/v2/hook/, robot/send, webhook/send]
    pattern: 'bot/v2/hook/[0-9a-f-]{36}|robot/send\?access_token=[0-9a-f]{64}|webhook/send\?key=[0-9a-f-]{36}'
    score: 0.9
    examples:
      match:
        ["open.feishu.cn/open-apis/bot/v2/hook/{uuid}", "qyapi.weixin.qq.com/cgi-bin/webhook/send?key={uuid}"]
      clean: ["open.feishu.cn/open-apis/bot/v2/hook/your-id"]
