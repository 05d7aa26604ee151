# Cloud, hosting and data platforms.
version: 1
rules:
  - id: secret.aws-access-key
    kind: secret
    reason: an AWS access key
    keywords: [akia]
    pattern: '(AKIA[A-Z0-9]{16}|\bakia[a-z0-9]{16}\b)'
    validate: aws-key-id
    score: 0.95
    examples:
      match: ["AKIA{base32:16}", "https://akia{lower:15}7.example.net/"]
      clean: ["AKIA{base32:8}", "SLOVAKIATRAVELGUIDEBOOKS"]

  - id: secret.aws-temporary-key
    kind: secret
    reason: a temporary AWS access key
    keywords: [asia, abia]
    pattern: "(?:^|[^A-Za-z0-9])((?:ASIA|ABIA)[A-Z0-9]{16})(?:$|[^A-Z0-9])"
    validate: aws-key-id
    score: 0.95
    examples:
      match: ["ASIA{base32:15}7"]
      clean: ["ASIAPACIFICPROGRAMME"]

  - id: secret.aws-secret-key
    kind: secret
    reason: an AWS secret key
    keywords: [secret_access, secretaccess, secret-access, aws_secret, "secret access"]
    pattern: '(?i)(?:secret[_ -]?access[_ -]?key|aws_secret\w*)["'' ]*[=:]["'' ]*([A-Za-z0-9+/ ]{40})'
    score: 0.95
    examples:
      match: ["aws_secret_access_key = {base64:40}"]
      clean: ["aws_secret_access_key = $KEY"]

  - id: secret.aws-bedrock-key
    kind: secret
    reason: an Amazon Bedrock key
    keywords: [abskqmvk, bedrock-api-key-]
    pattern: "ABSKQmVk[A-Za-z0-9+/]{60,}|bedrock-api-key-YmVk[A-Za-z0-9+/]{40,}"
    score: 0.95
    examples:
      match: ["ABSK{|}QmVk{base64:100}"]
      clean: ["bedrock-api-key-setup"]

  - id: secret.google-api-key
    kind: secret
    reason: a Google API key
    keywords: [aiza]
    pattern: "AIza[A-Za-z0-9_-]{35}|aizasy[a-z0-9_-]{33}"
    score: 0.95
    examples:
      match: ["AIzaSy{base64url:33}"]
      clean: ["AIzaSy{base64url:10}"]

  - id: secret.google-oauth-secret
    kind: secret
    reason: a Google OAuth client secret
    keywords: [gocspx-]
    pattern: "(?i)GOCSPX-[A-Za-z0-9_-]{28}"
    score: 0.95
    examples:
      match: ["GOCSPX-{base64url:28}"]
      clean: ["GOCSPX-short"]

  - id: secret.google-access-token
    kind: secret
    reason: a Google access token
    keywords: [ya29.]
    pattern: 'ya29\.[A-Za-z0-9_.-]{40,}'
    score: 0.95
    examples:
      match: ["ya29.{base64url:120}"]
      clean: ["maya29.png"]

  - id: secret.google-refresh-token
    kind: secret
    reason: a Google refresh token
    keywords: ["1//0"]
    pattern: "(?:^|[^A-Za-z0-9])(1//0[A-Za-z0-9_-]{40,})"
    validate: not-words
    score: 0.95
    examples:
      match: ["1//0{alnum:90}"]
      clean: ["v1//0/index"]

  - id: secret.google-service-account
    kind: secret
    reason: a Google service account key
    keywords: [private_key_id]
    pattern: 'private_key_id["'' ]*[=:]["'' ]*([0-9a-f]{40})'
    score: 0.95
    examples:
      match: ['"private_key_id": "{hex:40}"']
      clean: ['"private_key_id": ""']

  - id: secret.azure-storage-key
    kind: secret
    reason: an Azure storage or service bus key
    keywords: ["accountkey=", "sharedaccesskey="]
    pattern: "(?i)(?:Account|SharedAccess)Key=([A-Za-z0-9+/ ]{40,}={0,2})"
    score: 0.95
    examples:
      match: ["AccountName=a;AccountKey={base64:86}=="]
      clean: ["AccountKey=<key>"]

  - id: secret.azure-client-secret
    kind: secret
    reason: a Microsoft Entra client secret
    keywords: ["7q~", "8q~"]
    pattern: "[A-Za-z0-9_.~-]{3}[78]Q~[A-Za-z0-9_.~-]{31,34}"
    score: 0.95
    examples:
      match: ["{alnum:3}8Q~{alnum:34}"]
      clean: ["abc8Q~d"]

  - id: secret.azure-key
    kind: secret
    reason: an Azure service key
    keywords: [jqqj99]
    pattern: "[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{26}"
    score: 0.95
    examples:
      match: ["{alnum:52}JQQJ99{alnum:26}"]
      clean: ["JQQJ99"]

  - id: secret.alibaba-key
    kind: secret
    reason: an Alibaba Cloud access key
    keywords: [ltai]
    pattern: '(?:^|[^A-Za-z0-9])(LTAI[A-Za-z0-9]{12,20})\b'
    validate: not-words
    score: 0.95
    examples:
      match: ["LTAI5t{alnum:18}"]
      clean: ["LTAI"]

  - id: secret.tencent-key
    kind: secret
    reason: a Tencent Cloud secret id
    keywords: [akid]
    pattern: "(?:^|[^A-Za-z0-9])(AKID[A-Za-z0-9]{32})"
    validate: not-words
    score: 0.95
    examples:
      match: ["AKID{alnum:32}"]
      clean: ["AKIDO"]

  - id: secret.digitalocean-token
    kind: secret
    reason: a DigitalOcean token
    keywords: [dop_v1_, doo_v1_, dor_v1_]
    pattern: "do[por]_v1_[0-9a-f]{64}"
    score: 0.95
    examples:
      match: ["dop_v1_{hex:64}"]
      clean: ["dop_v1_{hex:8}"]

  - id: secret.cloudflare-token
    kind: secret
    reason: a Cloudflare token
    keywords: [cfut_, cfat_, cfk_]
    pattern: "(?:^|[^A-Za-z0-9])(cf(?:ut|at|k)_[A-Za-z0-9]{40,})"
    score: 0.95
    examples:
      match: ["cfut_{alnum:48}"]
      clean: ["cfut_token"]

  - id: secret.heroku-key
    kind: secret
    reason: a Heroku key
    keywords: [hrku-]
    pattern: "HRKU-[A-Za-z0-9_-]{36,}"
    score: 0.95
    examples:
      match: ["HRKU-AA{base64url:58}"]
      clean: ["HRKU-key"]

  - id: secret.fly-token
    kind: secret
    reason: a Fly.io token
    keywords: [fm2_, fo1_]
    pattern: "(?:^|[^A-Za-z0-9])(fm2_[A-Za-z0-9+/]{80,}|fo1_[A-Za-z0-9_-]{43})"
    score: 0.95
    examples:
      match: ["fm2_{base64:120}"]
      clean: ["fm2_radio"]

  - id: secret.netlify-token
    kind: secret
    reason: a Netlify token
    keywords: [nfp_]
    pattern: "nfp_[A-Za-z0-9]{36}"
    score: 0.95
    examples:
      match: ["nfp_{alnum:36}"]
      clean: ["nfp_report"]

  - id: secret.vercel-token
    kind: secret
    reason: a Vercel token
    keywords: [vcp_, vck_, vercel_blob_rw_]
    pattern: "(?:^|[^A-Za-z0-9])(vc[pk]_[A-Za-z0-9]{40,}|vercel_blob_rw_[A-Za-z0-9]{12,}_[A-Za-z0-9]{24,})"
    score: 0.95
    examples:
      match: ["vcp_{alnum:56}"]
      clean: ["vcp_exam"]

  - id: secret.render-key
    kind: secret
    reason: a Render key
    keywords: [rnd_]
    pattern: '(?:^|[^A-Za-z0-9])(rnd_[A-Za-z0-9]{28})\b'
    validate: not-words
    score: 0.95
    examples:
      match: ["rnd_{alnum:28}"]
      clean: ["rnd_seed"]

  - id: secret.supabase-key
    kind: secret
    reason: a Supabase secret key
    keywords: [sbp_, sb_secret_]
    pattern: "sbp_[0-9a-f]{40}|sb_secret_[A-Za-z0-9_-]{30,}"
    score: 0.95
    examples:
      match: ["sbp_{hex:40}", "sb_secret_{alnum:31}"]
      clean: ["sb_publishable_{alnum:31}"]

  - id: secret.planetscale-token
    kind: secret
    reason: a PlanetScale credential
    keywords: [pscale_]
    pattern: "pscale_(?:tkn|pw|oauth)_[A-Za-z0-9_.-]{32,}"
    score: 0.95
    examples:
      match: ["pscale_tkn_{alnum:43}"]
      clean: ["pscale_tkn_"]

  - id: secret.neon-key
    kind: secret
    reason: a Neon key
    keywords: [napi_]
    pattern: "(?:^|[^A-Za-z0-9])(napi_[a-z0-9]{60,})"
    score: 0.95
    examples:
      match: ["napi_{lower:64}"]
      clean: ["napi_create_object"]

  - id: secret.databricks-token
    kind: secret
    reason: a Databricks token
    keywords: [dapi]
    pattern: "(?:^|[^A-Za-z0-9])(dapi[0-9a-f]{32})"
    score: 0.95
    examples:
      match: ["dapi{hex:32}"]
      clean: ["dapi-staining"]

  - id: secret.vault-token
    kind: secret
    reason: a HashiCorp Vault token
    keywords: [hvs., hvb., hvr.]
    pattern: 'hv[sbr]\.[A-Za-z0-9_-]{24,}'
    validate: not-words
    score: 0.95
    examples:
      match: ["hvs.{alnum:90}"]
      clean: ["hvs.example.net"]

  - id: secret.terraform-token
    kind: secret
    reason: a Terraform Cloud token
    keywords: [".atlasv1."]
    pattern: '[A-Za-z0-9]{14}\.atlasv1\.[A-Za-z0-9_-]{60,}'
    score: 0.95
    examples:
      match: ["{alnum:14}.atlasv1.{alnum:67}"]
      clean: ["app.atlasv1.docs"]

  - id: secret.pulumi-token
    kind: secret
    reason: a Pulumi token
    keywords: [pul-]
    pattern: "pul-[0-9a-f]{40}"
    score: 0.95
    examples:
      match: ["pul-{hex:40}"]
      clean: ["pul-e-khumri"]

  - id: secret.doppler-token
    kind: secret
    reason: a Doppler token
    keywords: [dp.pt., dp.st., dp.sa., dp.ct.]
    pattern: 'dp\.(?:pt|st|sa|ct)\.(?:[a-z0-9_-]{2,35}\.)?[A-Za-z0-9]{40,44}'
    score: 0.95
    examples:
      match: ["dp.st.dev.{alnum:43}"]
      clean: ["dp.st.example"]

  - id: secret.tailscale-key
    kind: secret
    reason: a Tailscale key
    keywords: [tskey-]
    pattern: "tskey-[a-z]+-[A-Za-z0-9]{8,}-[A-Za-z0-9]{20,}"
    score: 0.95
    examples:
      match: ["tskey-auth-{alnum:12}-{alnum:32}"]
      clean: ["tskey-auth-guide"]

  - id: secret.grafana-token
    kind: secret
    reason: a Grafana token
    keywords: [glsa_, glc_]
    pattern: "glsa_[A-Za-z0-9]{32}_[0-9a-f]{8}|glc_eyJ[A-Za-z0-9+/]{32,}"
    score: 0.95
    examples:
      match: ["glsa_{alnum:32}_{hex:8}"]
      clean: ["glsa_2020"]

  - id: secret.sentry-token
    kind: secret
    reason: a Sentry token
    keywords: [sntrys_, sntryu_]
    pattern: "sntrys_eyJ[A-Za-z0-9+/=_]{60,}|sntryu_[0-9a-f]{64}"
    score: 0.95
    examples:
      match: ["sntryu_{hex:64}"]
      clean: ["sntrys_token"]

  - id: secret.new-relic-key
    kind: secret
    reason: a New Relic key
    keywords: [nrak-, nrii-]
    pattern: "NRAK-[A-Z0-9]{27}|NRII-[A-Za-z0-9_-]{32}"
    score: 0.95
    examples:
      match: ["NRAK-{upper:27}"]
      clean: ["NRAK-KEY"]

  - id: secret.dynatrace-token
    kind: secret
    reason: a Dynatrace token
    keywords: [dt0c01.]
    pattern: 'dt0c01\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{64}'
    score: 0.95
    examples:
      match: ["dt0c01.{upper:24}.{upper:64}"]
      clean: ["dt0c01.sample"]

  - id: secret.mapbox-secret
    kind: secret
    reason: a secret Mapbox token
    keywords: [sk.eyj]
    pattern: 'sk\.eyJ[A-Za-z0-9_-]{30,}\.[A-Za-z0-9_-]{20,}'
    score: 0.95
    examples:
      match: ["sk.eyJ{alnum:60}.{alnum:22}"]
      clean: ["pk.eyJ{alnum:60}.{alnum:22}"]
