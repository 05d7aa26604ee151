# Model providers and the services that agents call.
version: 1
rules:
  - id: secret.openai-key
    kind: secret
    reason: an OpenAI key
    keywords: [sk-proj-, sk-svcacct-, sk-admin-, t3blbkfj]
    pattern: "sk-(?:proj|svcacct|admin)-[A-Za-z0-9_-]{20,}|sk-[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20}"
    validate: not-words
    score: 0.95
    examples:
      match: ["sk-proj-{base64url:120}", "sk-{alnum:20}T3Blbk{|}FJ{alnum:20}"]
      clean: ["task-admin-guide-for-new-team-members"]

  - id: secret.anthropic-key
    kind: secret
    reason: an Anthropic key
    keywords: [sk-ant-]
    pattern: "sk-ant-[A-Za-z0-9_-]{24,}"
    validate: not-words
    score: 0.95
    examples:
      match: ["sk-ant-api03-{base64url:93}AA"]
      clean: ["ask-ant-keepers-about-their-colonies"]

  - id: secret.openrouter-key
    kind: secret
    reason: an OpenRouter key
    keywords: [sk-or-v1-]
    pattern: "sk-or-v1-[A-Za-z0-9]{48,}"
    score: 0.95
    examples:
      match: ["sk-or-v1-{hex:64}"]
      clean: ["sk-or-v1-example"]

  - id: secret.sk-key
    kind: secret
    reason: an API key of the kind that OpenAI, DeepSeek and Moonshot issue
    keywords: [sk-]
    pattern: "(?:^|[^A-Za-z0-9])(sk-[A-Za-z0-9]{20,})"
    validate: not-words
    score: 0.9
    examples:
      match: ["sk-{hex:32}", "sk-{alnum:48}"]
      clean: ["task-{hex:32}", "sk-learn-tutorial"]

  - id: secret.groq-key
    kind: secret
    reason: a Groq key
    keywords: [gsk_]
    pattern: "gsk_[A-Za-z0-9]{48,}"
    score: 0.95
    examples:
      match: ["gsk_{alnum:52}"]
      clean: ["gsk_annual_report"]

  - id: secret.xai-key
    kind: secret
    reason: an xAI key
    keywords: [xai-]
    pattern: "xai-[A-Za-z0-9]{60,}"
    score: 0.95
    examples:
      match: ["xai-{alnum:80}"]
      clean: ["xai-explainable-models"]

  - id: secret.perplexity-key
    kind: secret
    reason: a Perplexity key
    keywords: [pplx-]
    pattern: "pplx-[A-Za-z0-9]{40,}"
    score: 0.95
    examples:
      match: ["pplx-{alnum:48}"]
      clean: ["pplx-70b-online"]

  - id: secret.huggingface-token
    kind: secret
    reason: a Hugging Face token
    keywords: [hf_, api_org_]
    pattern: "(?:^|[^A-Za-z0-9])((?:hf_|api_org_)[A-Za-z0-9]{34,})"
    validate: not-words
    score: 0.95
    examples:
      match: ["hf_{alpha:34}"]
      clean: ["hf_hub_download"]

  - id: secret.replicate-token
    kind: secret
    reason: a Replicate token
    keywords: [r8_]
    pattern: "(?:^|[^A-Za-z0-9])(r8_[A-Za-z0-9]{37,})"
    score: 0.95
    examples:
      match: ["r8_{alnum:37}"]
      clean: ["audi_r8_spyder"]

  - id: secret.nvidia-key
    kind: secret
    reason: an NVIDIA key
    keywords: [nvapi-]
    pattern: "nvapi-[A-Za-z0-9_-]{60,}"
    validate: not-words
    score: 0.95
    examples:
      match: ["nvapi-{base64url:64}"]
      clean: ["nvapi-reference"]

  - id: secret.cerebras-key
    kind: secret
    reason: a Cerebras key
    keywords: [csk-]
    pattern: "(?:^|[^A-Za-z0-9])(csk-[a-z0-9]{48})"
    score: 0.95
    examples:
      match: ["csk-{lower:48}"]
      clean: ["csk-vs-mi"]

  - id: secret.together-key
    kind: secret
    reason: a Together AI key
    keywords: [tgp_v1_]
    pattern: "tgp_v1_[A-Za-z0-9_-]{43}"
    score: 0.95
    examples:
      match: ["tgp_v1_{base64url:43}"]
      clean: ["tgp_v1_key"]

  - id: secret.fireworks-key
    kind: secret
    reason: a Fireworks key
    keywords: [fw_]
    pattern: '(?:^|[^A-Za-z0-9])(fw_[A-Za-z0-9]{22,24})\b'
    validate: not-words
    score: 0.85
    examples:
      match: ["fw_3Z{alnum:22}"]
      clean: ["fw_update_notes"]

  - id: secret.langsmith-key
    kind: secret
    reason: a LangSmith key
    keywords: [lsv2_]
    pattern: "lsv2_(?:pt|sk)_[0-9a-f]{32}_[0-9a-f]{10}"
    score: 0.95
    examples:
      match: ["lsv2_pt_{hex:32}_{hex:10}"]
      clean: ["lsv2_pt_key"]

  - id: secret.langfuse-key
    kind: secret
    reason: a Langfuse secret key
    keywords: [sk-lf-]
    pattern: "sk-lf-[0-9a-f-]{36}"
    score: 0.95
    examples:
      match: ["sk-lf-{uuid}"]
      clean: ["pk-lf-{uuid}"]

  - id: secret.pinecone-key
    kind: secret
    reason: a Pinecone key
    keywords: [pcsk_]
    pattern: "pcsk_[A-Za-z0-9]{5,7}_[A-Za-z0-9]{50,}"
    score: 0.95
    examples:
      match: ["pcsk_{alnum:6}_{alnum:63}"]
      clean: ["pcsk_9_inhibitors"]

  - id: secret.tavily-key
    kind: secret
    reason: a Tavily key
    keywords: [tvly-]
    pattern: "tvly-(?:dev-|prod-)?[A-Za-z0-9]{28,}"
    score: 0.95
    examples:
      match: ["tvly-dev-{alnum:32}"]
      clean: ["tvly-YOUR_API_KEY"]

  - id: secret.firecrawl-key
    kind: secret
    reason: a Firecrawl key
    keywords: [fc-]
    pattern: '(?:^|[^A-Za-z0-9])(fc-[0-9a-f]{32})\b'
    score: 0.85
    examples:
      match: ["fc-{hex:32}"]
      clean: ["fc-barcelona"]

  - id: secret.jina-key
    kind: secret
    reason: a Jina key
    keywords: [jina_]
    pattern: "jina_[0-9a-f]{32}[A-Za-z0-9_-]{28}"
    score: 0.95
    examples:
      match: ["jina_{hex:32}{alnum:28}"]
      clean: ["jina_embeddings"]

  - id: secret.elevenlabs-key
    kind: secret
    reason: an ElevenLabs key
    keywords: [sk_]
    pattern: "(?:^|[^A-Za-z0-9])(sk_[0-9a-f]{48})"
    score: 0.9
    examples:
      match: ["sk_{hex:48}"]
      clean: ["task_{hex:48}"]

  - id: secret.e2b-key
    kind: secret
    reason: an E2B key
    keywords: [e2b_]
    pattern: "(?:^|[^A-Za-z0-9])(e2b_[0-9a-f]{40})"
    score: 0.95
    examples:
      match: ["e2b_{hex:40}"]
      clean: ["e2b_code_interpreter"]

  - id: secret.wandb-key
    kind: secret
    reason: a Weights & Biases key
    keywords: [wandb_v1_]
    pattern: "wandb_v1_[A-Za-z0-9_]{70,}"
    score: 0.95
    examples:
      match: ["wandb_v1_{alnum:77}"]
      clean: ["wandb_v1_run"]

  - id: secret.apify-token
    kind: secret
    reason: an Apify token
    keywords: [apify_api_]
    pattern: "apify_api_[A-Za-z0-9]{36}"
    score: 0.95
    examples:
      match: ["apify_api_{alnum:36}"]
      clean: ["apify_api_client"]

  - id: secret.zhipu-key
    kind: secret
    reason: a Zhipu AI key
    symbols: "."
    detector: zhipu-key
    score: 0.9
    examples:
      match: ["7{hex:31}.Qm7{alnum:13}"]
      clean: ["7{hex:31}.{hex:16}", "7{hex:31}.png"]

  - id: secret.dashscope-key
    kind: secret
    reason: an Alibaba Model Studio key
    keywords: [sk-ws-, sk-sp-]
    pattern: "(?:^|[^A-Za-z0-9])(sk-(?:ws|sp)-[A-Za-z0-9._-]{24,})"
    validate: not-words
    score: 0.95
    examples:
      match: ["sk-ws-{alnum:4}.{alnum:5}.{alnum:30}", "sk-sp-{hex:32}"]
      clean: ["task-ws-handler-for-the-new-dashboard"]

  - id: secret.kimi-key
    kind: secret
    reason: a Kimi or MiniMax key
    keywords: [sk-kimi-, sk-api-, sk-cp-]
    pattern: "(?:^|[^A-Za-z0-9])(sk-(?:kimi|api|cp)-[A-Za-z0-9_-]{32,})"
    validate: not-words
    score: 0.95
    examples:
      match: ["sk-kimi-{alnum:64}", "sk-api-{base64url:100}"]
      clean: ["sk-api-reference-for-the-second-major-version"]

  - id: secret.qianfan-key
    kind: secret
    reason: a Baidu Qianfan key
    keywords: [bce-v3/altak]
    pattern: "bce-v3/ALTAK-?[A-Za-z0-9]{16,}/[0-9a-f]{32,}"
    score: 0.95
    examples:
      match: ["bce-v3/ALTAK-{alnum:21}/{hex:40}"]
      clean: ["bce-v3/ALTAK-example"]
